#pragma once

#include "base/element.h"

namespace subcat::gst {

ElementClass calibrate_class();
ElementClass count_class();
ElementClass detect_class();
ElementClass hog_class();
ElementClass json_class();
ElementClass overlay_class();
ElementClass redact_class();
ElementClass scene_class();
ElementClass track_class();

}  // namespace subcat::gst
