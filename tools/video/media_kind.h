#pragma once

#include <glib.h>

#include <string>
#include <string_view>

#include "console/path.h"

namespace subcat::tool {

enum class MediaKind { kPicture, kVideo, kOther };

/// In lower case, with the dot.
std::string extension_of(const Path& path);

/// By its first bytes. Anything but a readable regular file is kOther.
MediaKind kind_of_content(const Path& path);

/// The same, but a file of unknown content goes by its name, so that a damaged one is reported as that.
MediaKind kind_of(const Path& path);

/// A regular file's bytes, which are read only as they are touched. Empty if it cannot be read.
class FileBytes {
 public:
  explicit FileBytes(const Path& path);
  ~FileBytes();
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;

  std::string_view view() const;
  /// GStreamer's name for its format, such as "video/quicktime"; empty if there is none.
  std::string media_type() const;

 private:
  GMappedFile* file_ = nullptr;
};

}  // namespace subcat::tool
