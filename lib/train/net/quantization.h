// Between the floats that are trained and the bytes that are shipped.
#pragma once

#include "detect/net/network.h"
#include "subcat/model.h"
#include "train/net/detection_loss.h"
#include "train/net/sgd.h"

namespace subcat::train {

/// The layers that are no heads. Each channel's unit is set by its values on crops of `source`.
std::vector<net::Layer> quantize_layers(const FloatNetwork& network, const BatchShape& batch,
                                        const ExampleSource& source);

/// The templates of one label, from the last head of the network that became `features`; unnamed and
/// uncalibrated. Before regression, a box on the finest map is `native_height` pixels a side.
Mixture quantize_mixture(const FloatNetwork& network, const DetectionLoss& layout, int label,
                         const std::shared_ptr<const net::Network>& features, float native_height);

/// Gives `calibrated` the network and templates of `tuned`, a later state of itself.
void take_weights(const Model& tuned, Model& calibrated);

FloatNetwork dequantize_layers(const net::Network& features);

/// Appends a head to a network that began as that of `base`, and may have grown wider. Templates start from
/// a label of the same name there, or else from what it knows of any object. A `base` without
/// labels gives random ones.
void add_templates(FloatNetwork& network, const Model& base, const std::vector<std::string>& labels,
                   const DetectionLoss& layout);

}  // namespace subcat::train
