// Between the floats that are trained and the bytes that are shipped.
#pragma once

#include "features/net/network.h"
#include "subcat/model.h"
#include "train/net/descent.h"
#include "train/net/objective.h"

namespace subcat::train {

/// The layers that are no heads. Each channel's unit is set by its values on crops of `source`.
std::vector<net::Layer> quantize_layers(const FloatNetwork& network, const BatchShape& batch,
                                        const ExampleSource& source);

/// Subcategory `index` of a head that reads `features`. Before regression, its box is `object_cells` a side.
Subcategory quantize_template(const FloatLayer& head, int index, const net::Network& features,
                              float object_cells);

/// The reverse of each.
FloatNetwork dequantize_layers(const net::Network& features);
void dequantize_template(const Subcategory& subcategory, const net::Network& features, FloatLayer& head,
                         int index);

}  // namespace subcat::train
