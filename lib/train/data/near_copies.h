#pragma once

#include "train/data/dataset.h"

namespace subcat::train {

/// Adds a problem to `dataset` for each picture of `other`, another split, that is a copy or nearly a copy of
/// one of its own. Such pictures make a model look better than it is.
void note_near_copies(Dataset& dataset, const Dataset& other);

}  // namespace subcat::train
