#pragma once

#include "train/data/dataset.h"

namespace subcat::train {

/// The classes of the whole data set at `path`, of which `dataset` is one split, so that each split gets the
/// same. Those that the source numbers keep their numbers and order, and the rest follow by name.
std::vector<Class> classes_of_all_splits(const std::filesystem::path& path, const Dataset& dataset);

}  // namespace subcat::train
