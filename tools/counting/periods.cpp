#include "counting/periods.h"

#include <fmt/core.h>
#include <numeric>

#include "console/clock.h"
#include "io/text.h"

namespace subcat::tool {
namespace {

// A spreadsheet would run "=A1", and read "007" or "3-4" as a number or a date, whatever the quotes.
std::string as_cell(const std::string& text) {
  const std::string word = folded(trimmed(text));
  const bool unsafe = !word.empty() && (std::string_view("=+-@").find(word[0]) != std::string_view::npos ||
                                        word.find_first_not_of("0123456789 .,:/%$e-") == std::string::npos ||
                                        word == "true" || word == "false");
  std::string cell = unsafe && word != "e" ? "\"'" : "\"";
  for (const char c : text) cell += c == '"' ? "\"\"" : g_ascii_iscntrl(c) ? " " : std::string(1, c);
  g_autofree char* valid = g_utf8_make_valid(cell.c_str(), -1);
  return valid + std::string("\"");
}

int64_t zone_offset(int64_t clock) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(clock);
  return g_date_time_get_utc_offset(time) / G_USEC_PER_SEC;
}

}  // namespace

double parse_period(const std::string& text) {
  static const std::map<std::string, double> units = {
      {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto unit = units.find(folded(trimmed(text.substr(digits))));
  const double seconds =
      unit == units.end() ? 0 : unit->second * parse_number(text.substr(0, digits)).value_or(0);
  if (seconds < 1 || seconds > 366 * 86400 || seconds != std::round(seconds))
    throw Error(fmt::format("--every {}: give whole seconds with a unit, such as 30s, 15m, 1h or 1d", text));
  return seconds;
}

std::pair<int64_t, int64_t> local_period(int64_t clock, int64_t seconds) {
  constexpr int64_t kHour = 3600;
  // An hour that comes twice makes its own periods, unless they are longer than it.
  const auto period_of = [&](int64_t time) {
    return std::pair((time + zone_offset(time)) / seconds, seconds <= kHour ? zone_offset(time) : 0);
  };
  // By bisection, the first second that is outside in one direction.
  const auto edge = [&](int64_t outside) {
    for (int64_t inside = clock; std::abs(outside - inside) > 1;) {
      const int64_t middle = std::midpoint(inside, outside);
      (period_of(middle) == period_of(clock) ? inside : outside) = middle;
    }
    return outside;
  };
  return {edge(clock - seconds - 3 * kHour) + 1, edge(clock + seconds + 3 * kHour)};
}

// Excel takes a file for UTF-8 only if it begins with this mark.
const char* Periods::heading() {
  return "\xEF\xBB\xBFstart,end,source,kind,name,label,forward,backward,entered,left,mean_dwell_seconds,most_"
         "inside,seconds_watched\n";
}

std::string Periods::describe(double time) const {
  const long whole = std::lround(time);
  return live_ ? local_time(std::round(time), "%F %T%:z")
               : fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

void Periods::write(double end) {
  std::string rows;
  for (const auto& [key, tally] : tallies_) {
    const std::string figures =
        key.zone
            ? fmt::format(
                  ",,{},{},{},{}", tally.entered, tally.left,
                  tally.left > 0 ? fmt::format("{:.1f}", tally.dwell / static_cast<double>(tally.left)) : "",
                  tally.most)
            : fmt::format("{},{},,,,", tally.forward, tally.backward);
    rows += fmt::format("{},{},{},{},{},{},{},{:.0f}\n", describe(start_.value_or(0)), describe(end),
                        as_cell(source_), key.zone ? "zone" : "line", as_cell(key.name), as_cell(key.label),
                        figures, watched_);
  }
  file_->revise(written_, rows);
  written_ = rows;
  written_at_ = clock_seconds();
}

void Periods::finish(double end) {
  write(end);
  written_.clear();
  for (auto& entry : tallies_) entry.second = {};
  watched_ = 0;
}

void Periods::keep_up() {
  constexpr double kSecondsApart = 2;
  if (std::abs(clock_seconds() - written_at_) >= kSecondsApart)
    write(std::clamp(std::ceil(last_), *start_, end_));
}

void Periods::move_to(double time) {
  // The clock may also have been set back.
  if (start_ && time >= *start_ - seconds_ && time < end_) return;
  if (start_) finish(end_);
  written_at_ = clock_seconds();
  start_ = std::floor(time / seconds_) * seconds_;
  end_ = *start_ + seconds_;
  if (live_)
    std::tie(start_, end_) = local_period(static_cast<int64_t>(time), static_cast<int64_t>(seconds_));
}

void Periods::update(const JobFrame& frame, const Counts& counts) {
  constexpr double kLongestFrame = 2;
  if (frame.is_first()) flush();
  live_ = frame.clock.has_value();
  source_ = frame.record.camera.value_or(frame.record.source.value_or(""));
  const double time = frame.clock.value_or(frame.time);
  if (start_ && time > last_ && time - last_ < kLongestFrame) watched_ += time - last_;
  move_to(last_ = time);
  for (const LineCount& line : counts.lines) {
    for (const auto& entry : line.labels) tallies_[{false, line.shape.name, entry.first}];
  }
  for (const ZoneCount& zone : counts.zones) {
    for (const auto& [label, inside] : zone.labels) {
      int& most = tallies_[{true, zone.shape.name, label}].most;
      most = std::max(most, inside);
    }
  }
  for (const CountEvent& event : counts.events) {
    using enum CountEvent::Kind;
    Tally& tally = tallies_[{event.kind == kEnter || event.kind == kLeave, event.place, event.label}];
    ++(event.kind == kForward    ? tally.forward
       : event.kind == kBackward ? tally.backward
       : event.kind == kEnter    ? tally.entered
                                 : tally.left);
    tally.dwell += event.dwell;
  }
  keep_up();
}

void Periods::pass_time(double clock) {
  if (!start_) return;
  move_to(clock);
  keep_up();
}

void Periods::flush() {
  if (start_) finish(std::clamp(std::ceil(last_), *start_, end_));
  start_.reset();
}

}  // namespace subcat::tool
