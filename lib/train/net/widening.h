#pragma once

#include "train/net/float_network.h"

namespace subcat::train {

/// Gives every layer but the first half as many channels again. The old channels compute what they did, as
/// nothing reads the new ones yet.
FloatNetwork widened_by_half(const FloatNetwork& network);

}  // namespace subcat::train
