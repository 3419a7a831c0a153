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
};

/// One line of JSON, without the line break, the same in every locale.
SUBCAT_API std::string to_json(const Record& record);

}  // namespace subcat
