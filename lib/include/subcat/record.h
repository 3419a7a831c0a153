#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "subcat/counter.h"
#include "subcat/detection.h"

namespace subcat {

/// What is known about one frame. Members without a value are left out of the JSON, except `pts`.
struct Record {
  std::optional<std::string> source;
  int64_t frame = 0;
  std::optional<double> pts;  ///< In seconds.
  int width = 0;
  int height = 0;
  bool analyzed = false;
  std::optional<double> analyzed_pts;  ///< Set if the result describes an earlier frame.
  std::optional<std::vector<Detection>> objects;
  std::optional<Scene> scene;
  std::optional<Counts> counts;
  std::optional<std::string> camera;
  std::optional<std::string> time;  ///< By the clock, in ISO 8601.
};

/// One line of JSON, without the line break, the same in every locale.
SUBCAT_API std::string to_json(const Record& record);
/// An event in the frame of `record`.
SUBCAT_API std::string to_json(const CountEvent& event, const Record& record);
/// The totals, under a record's keys.
SUBCAT_API std::string to_json(const Counts& counts, const std::optional<std::string>& camera = {});

/// "cross", "enter" or "leave".
SUBCAT_API const char* name_of(CountEvent::Kind kind);

}  // namespace subcat
