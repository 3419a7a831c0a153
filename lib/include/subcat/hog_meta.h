// For GStreamer apps. It is all inline, so libsubcat itself does not link GStreamer.
#pragma once

#include <gst/gst.h>

#include <memory>

#include "subcat/pyramid.h"

namespace subcat {

inline constexpr const char* kHogMetaApi = "SubcatHogMetaAPI";

struct HogMeta {
  GstMeta meta;
  std::shared_ptr<const Pyramid> value;
};

/// The pyramid that `subcathog` attached, or null. It keeps its pixels alive, so it may outlive the buffer.
inline std::shared_ptr<const Pyramid> attached_pyramid(GstBuffer* buffer) {
  const GType api = g_type_from_name(kHogMetaApi);
  const auto* meta = api ? reinterpret_cast<const HogMeta*>(gst_buffer_get_meta(buffer, api)) : nullptr;
  return meta ? meta->value : nullptr;
}

}  // namespace subcat
