#pragma once

#include <optional>

#include "support/media_kind.h"

namespace subcat::tool {

struct Input {
  Path path;
  Path name;  ///< Relative to the folder that it was found in.
  MediaKind kind = MediaKind::kOther;
  bool in_folder = false;
  std::optional<std::string> camera;
  Path output;  ///< Empty for none.
};

/// Folders stand for the pictures and videos in and below them, sorted; what else they hold is named on
/// standard error. Throws Error for one that has none.
std::vector<Input> list_inputs(const Paths& paths);

/// Text as a piece of a file's name: short, and with nothing that a path or a shell gives a meaning.
std::string safe_name(const std::string& text);

void report_skipped(const std::string& file_and_cause);

}  // namespace subcat::tool
