#pragma once

#include <gst/video/video.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "subcat/error.h"

namespace subcat::gst {

/// A GstMeta that holds a C++ value and is copied with its buffer. `Traits` gives `Value`, `kName`, `kTags`,
/// and `rescale(value, from, to)`, which adapts a copy to a scaled frame or returns false to drop it.
template <typename Traits>
class ValueMeta {
 public:
  using Value = typename Traits::Value;

  static Value& add(GstBuffer* buffer, Value value) {
    GstMeta* meta = gst_buffer_add_meta(buffer, info(), nullptr);
    if (!meta) throw Error("results cannot be attached to a buffer that is not writable");
    return value_of(meta) = std::move(value);
  }

  static std::vector<Value*> all(GstBuffer* buffer) {
    std::vector<Value*> values;
    gpointer state = nullptr;
    while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &state, info()->api))
      values.push_back(&value_of(meta));
    return values;
  }

  static Value* find(GstBuffer* buffer) {
    GstMeta* meta = gst_buffer_get_meta(buffer, info()->api);
    return meta ? &value_of(meta) : nullptr;
  }

  static void remove(GstBuffer* buffer) {
    if (GstMeta* meta = gst_buffer_get_meta(buffer, info()->api)) gst_buffer_remove_meta(buffer, meta);
  }

  static const GstMetaInfo* info() {
    static const GstMetaInfo* const registered = [] {
      auto tags = Traits::kTags;
      const GType api = gst_meta_api_type_register((std::string(Traits::kName) + "API").c_str(), tags.data());
      return gst_meta_register(api, Traits::kName, sizeof(Meta), construct, destroy, transform);
    }();
    return registered;
  }

 private:
  struct Meta {
    GstMeta meta;
    Value value;
  };

  static Value& value_of(GstMeta* meta) { return reinterpret_cast<Meta*>(meta)->value; }

  static gboolean construct(GstMeta* meta, gpointer /*parameters*/, GstBuffer* /*buffer*/) {
    std::construct_at(&value_of(meta));
    return TRUE;
  }

  static void destroy(GstMeta* meta, GstBuffer* /*buffer*/) { std::destroy_at(&value_of(meta)); }

  static gboolean transform(GstBuffer* to, GstMeta* meta, GstBuffer* /*from*/, GQuark type,
                            gpointer data) try {
    Value value = value_of(meta);
    if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
      const auto* scale = static_cast<const GstVideoMetaTransform*>(data);
      if (!Traits::rescale(value, *scale->in_info, *scale->out_info)) return FALSE;
    } else if (!GST_META_TRANSFORM_IS_COPY(type)) {
      return FALSE;
    }
    add(to, std::move(value));
    return TRUE;
  } catch (const std::exception&) {
    return FALSE;
  }
};

/// The tags that make elements which move pixels transform a meta or drop it.
inline constexpr std::array<const char*, 4> kGeometryTags = {
    GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};

}  // namespace subcat::gst
