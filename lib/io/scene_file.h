#pragma once

#include <string_view>

#include "subcat/scene_model.h"

namespace subcat {

SUBCAT_API std::string encode_model(const SceneModel& model);

/// Throws Error with the cause unless every value is one that the classifier can run safely.
SUBCAT_API SceneModel decode_scene_model(std::string_view bytes);

}  // namespace subcat
