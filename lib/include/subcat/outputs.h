// Keeps an output from taking the place of a file that the user would miss.
#pragma once

#include <filesystem>

#include "subcat/export.h"

namespace subcat {

enum class OutputKind {
  kModel,
  kRecords,  ///< JSON Lines.
  kTracks,   ///< MOTChallenge's text.
  kPeriods,  ///< The CSV of counts.
  kPage,
  kCoco,
  kOther,
};

/// What a file holds, by its first bytes.
SUBCAT_API OutputKind kind_of_output(const std::filesystem::path& file);

/// Throws Error if `path` is a regular file that holds something of another kind.
SUBCAT_API void require_replaceable(const std::filesystem::path& path, OutputKind kind);

/// Whether it has records or periods of a camera, which cannot be made again, so that it may only be added
/// to.
SUBCAT_API bool holds_camera_history(const std::filesystem::path& file);

}  // namespace subcat
