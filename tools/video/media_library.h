#pragma once

#include "io/files.h"
#include "media/media.h"

namespace subcat::tool {

inline const media::Library& media_library() {
  static const auto* loaded =
      static_cast<const media::Library*>(load_module("libsubcat-media.so.0", "subcat_media"));
  return *loaded;
}

}  // namespace subcat::tool
