#pragma once

#include "support/media_kind.h"

namespace subcat::tool {

struct Input {
  Path path;
  Path name;  ///< Relative to the folder that it was found in.
  MediaKind kind = MediaKind::kOther;
  bool in_folder = false;
};

/// Folders stand for the pictures and videos in and below them, sorted; what else they hold is named on
/// standard error. Throws Error for one that has none.
std::vector<Input> list_inputs(const Paths& paths);

void report_skipped(const std::string& file_and_cause);

}  // namespace subcat::tool
