#pragma once

#include "detect/net/network.h"

namespace subcat {

/// How many numbers pool_maps gives.
int pooled_length(const net::Network& network);

/// Describes a picture by the finished map of each cell size, and by the last. Each channel
/// gives the square roots of its peak, its deviation, its mean, and its means in three horizontal bands.
void pool_maps(const net::Network& network, const RgbImage& picture, float* out);

}  // namespace subcat
