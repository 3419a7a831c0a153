#pragma once

#include "detect/net/network.h"
#include "subcat/dataset.h"
#include "train/net/picture_store.h"

namespace subcat::train {

/// A sheet of backgrounds, `across` tiles a side, in RGB. Each grows from noise until the products of the
/// network's channels, averaged over the tile, are those averaged over crops of two random pictures. That is
/// the texture synthesis of Gatys, Ecker and Bethge (2015): the averages say what occurs, but not where.
cv::Mat synthesize_backgrounds(const net::Network& features, const std::vector<Picture>& pictures, int across,
                               int steps);

}  // namespace subcat::train
