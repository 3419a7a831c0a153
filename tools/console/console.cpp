#include "console/console.h"

#include <fmt/core.h>
#include <glib.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>

#include "console/address.h"
#include "io/text.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::string minutes_and_seconds(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

class ProgressLine {
 public:
  ~ProgressLine() {
    if (terminal_) std::fputs(kClearLine, stderr);
  }

  void show(double done, const std::string& step) {
    const double now = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (step == step_ && now - shown_ < (terminal_ ? 0.25 : 10)) return;
    step_ = step;
    shown_ = now;
    const std::string left =
        done > 0.02 ? ", about " + minutes_and_seconds(now * (1 - done) / done) + " left" : "";
    fmt::print(stderr, "{}{:3.0f}% {:.50} ({} so far{}){}", terminal_ ? kClearLine : "", 100 * done, step,
               minutes_and_seconds(now), left, terminal_ ? "" : "\n");
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double shown_ = 0;
  std::string step_;
};

bool is_plain(const std::string& text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) {
    return g_ascii_isalnum(c) || std::string_view("./_-=").find(c) != std::string_view::npos;
  });
}

std::mutex warnings_mutex;  // Guards the next.
std::vector<Warning> warnings;

void warn(const char* prefix, const std::string& message, const std::string& cause) {
  constexpr size_t kMostKept = 1000;
  const Warning warning{without_secrets(message), without_secrets(cause)};
  std::fprintf(stderr, "%s%s\n", prefix, warning.message.c_str());
  const std::lock_guard lock(warnings_mutex);
  if (warnings.size() < kMostKept) warnings.push_back(warning);
}

}  // namespace

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout))
    throw Error(fmt::format("standard output: {}", g_strerror(errno)));
}

void print_line(const std::string& line) {
  std::fputs((line + '\n').c_str(), stdout);
  flush_output();
}

void report_error(const char* message) noexcept { warn("subcat: ", message, ""); }

void report(const Error& error) noexcept {
  warn("subcat: ", error.what(), error.cause() == error.what() ? "" : error.cause());
}

void report_skipped(const std::filesystem::path& file, const std::string& cause) {
  report(Error(file, cause + "; skipped"));
}

std::vector<Warning> warnings_so_far() {
  const std::lock_guard lock(warnings_mutex);
  return warnings;
}

void report_problems(const std::vector<train::Problem>& problems, size_t limit) {
  if (problems.empty()) return;
  fmt::print(stderr, "{} problem{} in the data:\n", problems.size(), problems.size() == 1 ? "" : "s");
  for (size_t i = 0; i < std::min(limit, problems.size()); ++i) warn("  ", problems[i].describe(), "");
  if (problems.size() > limit) warn("  ", fmt::format("and {} more", problems.size() - limit), "");
}

train::ProgressCallback show_progress() {
  return [line = std::make_shared<ProgressLine>()](double done, const std::string& step) {
    line->show(done, step);
  };
}

std::string shell_word(const std::string& text) {
  g_autofree char* quoted = g_shell_quote(text.c_str());
  return is_plain(text) ? text : quoted;
}

std::string launch_word(const std::string& property, const std::string& value) {
  if (is_plain(value)) return property + "=" + value;
  std::string escaped;
  for (const char c : value) escaped += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return shell_word(fmt::format("{}=\"{}\"", property, escaped));
}

size_t parse_memory(const std::string& text) {
  constexpr double kLeastMegabytes = 500;
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit = folded(trimmed(text.substr(digits)));
  const auto number = parse_number(text.substr(0, digits));
  const bool mega = unit == "m" || unit == "mb" || unit == "mib";
  const bool giga =
      unit == "g" || unit == "gb" || unit == "gib" || (unit.empty() && number && *number < kLeastMegabytes);
  const double megabytes = number.value_or(0) * (giga ? 1024 : 1);
  if (!(mega || giga) || megabytes < kLeastMegabytes || megabytes > 1e8) {
    throw Error(fmt::format("--memory {}: give a size of at least 500MB, such as 800MB or 4GB", text));
  }
  return static_cast<size_t>(megabytes * (1 << 20));
}

}  // namespace subcat::tool
