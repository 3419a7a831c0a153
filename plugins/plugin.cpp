#include "meta/publishing.h"
#include "meta/pyramid_meta.h"

GST_DEBUG_CATEGORY(subcat_debug);

GST_ELEMENT_REGISTER_DECLARE(subcatcalibrate)
GST_ELEMENT_REGISTER_DECLARE(subcatcount)
GST_ELEMENT_REGISTER_DECLARE(subcatdetect)
GST_ELEMENT_REGISTER_DECLARE(subcathog)
GST_ELEMENT_REGISTER_DECLARE(subcatjson)
GST_ELEMENT_REGISTER_DECLARE(subcatoverlay)
GST_ELEMENT_REGISTER_DECLARE(subcatredact)
GST_ELEMENT_REGISTER_DECLARE(subcatscene)
GST_ELEMENT_REGISTER_DECLARE(subcattrack)

namespace {

gboolean init_plugin(GstPlugin* plugin) try {
  using namespace subcat::gst;
  GST_DEBUG_CATEGORY_INIT(subcat_debug, "subcat", 0, "Object detection and scene classification");
  register_public_meta();
  PyramidMeta::info();
  return GST_ELEMENT_REGISTER(subcatcalibrate, plugin) && GST_ELEMENT_REGISTER(subcatcount, plugin) &&
         GST_ELEMENT_REGISTER(subcatdetect, plugin) && GST_ELEMENT_REGISTER(subcathog, plugin) &&
         GST_ELEMENT_REGISTER(subcatjson, plugin) && GST_ELEMENT_REGISTER(subcatoverlay, plugin) &&
         GST_ELEMENT_REGISTER(subcatredact, plugin) && GST_ELEMENT_REGISTER(subcatscene, plugin) &&
         GST_ELEMENT_REGISTER(subcattrack, plugin);
} catch (const std::exception&) {
  return FALSE;
}

}  // namespace

#define PACKAGE "subcat"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, subcat,
                  "Object detection and scene classification on a CPU", init_plugin, SUBCAT_VERSION, "LGPL",
                  PACKAGE, "Unknown package origin")
