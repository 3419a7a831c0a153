// The sizes of templates and the places of parts.
#pragma once

#include "train/hog/positives.h"

namespace subcat::train {

/// An untrained root for objects shaped and sized like `members`, covering at most `max_cells` cells.
Subcategory plan_root(const std::vector<Box>& members, int max_cells);

/// Adds a fine template that is all zero.
void add_fine_template(Subcategory& subcategory);

/// Replaces the fine template by `count` parts, cut from where its positive weights have most energy.
void cut_parts(Subcategory& subcategory, int count);

}  // namespace subcat::train
