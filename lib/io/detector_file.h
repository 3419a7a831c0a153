#pragma once

#include <string>
#include <string_view>

#include "subcat/model.h"

namespace subcat {

SUBCAT_API std::string encode_model(const Model& model);

/// Throws Error with the cause unless the bytes hold a valid model.
SUBCAT_API Model decode_model(std::string_view bytes);

}  // namespace subcat
