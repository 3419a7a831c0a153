#pragma once

#include <string_view>

#include "subcat/model.h"

namespace subcat {

/// Throws Error, which says that the model is invalid by this rule, unless the condition holds.
SUBCAT_API void require(bool condition, std::string_view rule);

/// For backends that score a mixture's templates on cells of these features.
void validate_templates(const Mixture& mixture, const FeatureTraits& features);

}  // namespace subcat
