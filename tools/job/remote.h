#pragma once

#include "video/input.h"

namespace subcat::tool {

/// Tells a camera from a file, for a URI or a device. A web server is asked which it gives, and a picture
/// there is downloaded. Nothing for the name of a local file or folder. Throws Error for a URI that cannot be
/// used.
std::optional<Input> as_remote(const std::string& argument, const Path& ca_file);

}  // namespace subcat::tool
