#pragma once

#include "detect/net/network.h"
#include "subcat/train.h"
#include "train/net/crop_sampler.h"

namespace subcat::train {

/// The subcategory that each box starts in: within each label, equal groups from tall to wide, or k-means on
/// what `network` sees in the boxes, if there is one.
Clusters first_clusters(const Dataset& dataset, const std::vector<std::string>& labels,
                        const PictureStore& store, const net::Network* network, int subcategories,
                        Initialization method, int seed);

}  // namespace subcat::train
