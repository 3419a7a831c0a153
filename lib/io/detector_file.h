#pragma once

#include <string>
#include <string_view>

#include "subcat/model.h"

namespace subcat {

std::string encode_model(const Model& model);

/// Throws Error with the cause unless every value is one that the detector can run safely.
Model decode_model(std::string_view bytes);

}  // namespace subcat
