#include "subcat/outputs.h"

#include <fmt/core.h>
#include <glib.h>

#include <array>
#include <fstream>

#include "subcat/error.h"

namespace subcat {
namespace {

struct OutputSignature {
  const char* name;
  const char* pattern;
};

// In the order of OutputKind. A model begins with the 8-byte length of its JSON.
constexpr std::array<OutputSignature, 7> kOutputSignatures = {{
    {"a model", R"(^.{4}\x00{4}\{")"},
    {"a log of records", R"re(^\{ ?"(source|frame|event|camera|lines)":)re"},
    {"a list of tracks", R"(^\d+,\d+,[-\d.,e]*,-1,-1,-1\r?\n)"},
    {"a table of counts", R"(^(\xEF\xBB\xBF)?start,end,source,kind,)"},
    {"a page", "(?i)^<!doctype html"},
    {"a file of COCO labels", R"re(^\s*\{\s*"(info|licenses|categories|images|annotations)"\s*:)re"},
    {"a file of another kind", ""},
}};

bool holds_pattern(const char* pattern, std::string_view bytes) {
  g_autoptr(GRegex) regex =
      g_regex_new(pattern, static_cast<GRegexCompileFlags>(G_REGEX_RAW | G_REGEX_DOTALL), {}, nullptr);
  return g_regex_match_full(regex, bytes.data(), std::ssize(bytes), 0, {}, nullptr, nullptr) != FALSE;
}

bool holds_bytes(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && file_size(path, ignored) > 0;
}

}  // namespace

OutputKind kind_of_output(const std::filesystem::path& file) {
  std::array<char, 256> head{};
  const std::streamsize size =
      holds_bytes(file) ? std::ifstream(file, std::ios::binary).read(head.data(), head.size()).gcount() : 0;
  size_t kind = 0;
  while (kind + 1 < kOutputSignatures.size() &&
         !holds_pattern(kOutputSignatures.at(kind).pattern, {head.data(), static_cast<size_t>(size)}))
    ++kind;
  return static_cast<OutputKind>(kind);
}

void require_replaceable(const std::filesystem::path& path, OutputKind kind) {
  const OutputKind present = kind_of_output(path);
  if (!holds_bytes(path) || present == kind) return;
  const auto name = [](OutputKind of) { return kOutputSignatures.at(static_cast<size_t>(of)).name; };
  throw Error(path, fmt::format("is {}, so it is not replaced by {}. Name another output, or remove it",
                                name(present), kind == OutputKind::kOther ? "this one" : name(kind)));
}

bool holds_camera_history(const std::filesystem::path& file) {
  if (!holds_bytes(file)) return false;
  // Only a camera's records have the time of day, and only its periods begin with a date.
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('{') ? line.find(R"(,"time":")") != std::string::npos
                              : line.find_first_not_of("0123456789") == 4 && line[4] == '-')
      return true;
  }
  return false;
}

}  // namespace subcat
