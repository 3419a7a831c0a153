#pragma once

#include <memory>
#include <optional>

#include "console/address.h"
#include "console/descriptor.h"
#include "video/media_kind.h"

namespace subcat::tool {

/// What is asked of a webcam; 0 where anything sensible will do.
struct CameraMode {
  int width = 0;
  int height = 0;
  double rate = 0;
};

/// A file, a pipe, a download or a camera.
struct Input {
  Path path;  ///< Of a URI, what may be shown.
  Path name;  ///< Relative to the folder that it was found in.
  MediaKind kind = MediaKind::kOther;
  bool in_folder = false;
  bool live = false;
  std::optional<Address> address;
  std::shared_ptr<const Descriptor> download;  ///< A picture from a web server.
  Path ca_file;
  CameraMode mode;
  std::optional<std::string> camera;
  Path output;  ///< Empty for none.

  /// Where its bytes are, unless it has an address.
  Path file() const { return download ? download->path() : path; }
};

}  // namespace subcat::tool
