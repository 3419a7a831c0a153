#pragma once

#include "features/net/network.h"
#include "train/detect/clustering.h"
#include "train/net/lesson.h"

namespace subcat::train {

/// The subcategory that each box starts in: within each label, equal groups from tall to wide, or k-means on
/// what `network` sees in the boxes.
Clusters first_clusters(const Dataset& dataset, const std::vector<std::string>& labels,
                        const PictureStore& store, const net::Network& network, int subcategories,
                        Initialization method, int seed);

}  // namespace subcat::train
