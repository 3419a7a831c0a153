#include "elements.h"
#include "meta/publishing.h"
#include "meta/pyramid_meta.h"

GST_DEBUG_CATEGORY(subcat_debug);

namespace {

gboolean init_plugin(GstPlugin* plugin) try {
  using namespace subcat::gst;
  GST_DEBUG_CATEGORY_INIT(subcat_debug, "subcat", 0, "Object detection and scene classification");
  register_public_meta();
  PyramidMeta::info();
  for (const auto describe : {calibrate_class, count_class, detect_class, hog_class, json_class,
                              overlay_class, redact_class, scene_class, track_class}) {
    if (!register_element(plugin, describe())) return FALSE;
  }
  return TRUE;
} catch (const std::exception&) {
  return FALSE;
}

}  // namespace

#define PACKAGE "subcat"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, subcat,
                  "Object detection and scene classification on a CPU", init_plugin, SUBCAT_VERSION, "LGPL",
                  PACKAGE, "Unknown package origin")
