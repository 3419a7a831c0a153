#include "detect/net/layer_shape.h"

#include <fmt/core.h>

#include "detect/net/network.h"
#include "detect/validation.h"

namespace subcat::net {

int cell_size_of(std::span<const LayerShape> shapes, int map) {
  return map == 0 ? 2 : shapes[map - 1].stride * cell_size_of(shapes, shapes[map - 1].input);
}

std::vector<int> outputs_of(std::span<const LayerShape> shapes) {
  std::vector<int> outputs;
  for (int i = 0; i < std::ssize(shapes); ++i) {
    if (shapes[i].output) outputs.push_back(i);
  }
  return outputs.empty() ? std::vector{static_cast<int>(shapes.size()) - 1} : outputs;
}

void check_shapes(std::span<const LayerShape> shapes) {
  require(!shapes.empty() && shapes.size() <= kMaxLayers,
          fmt::format("a network has 1 to {} layers", kMaxLayers));
  for (int index = 0; index < std::ssize(shapes); ++index) {
    const auto [input, channels, size, stride, skip, depthwise, linear, output] = shapes[index];
    require(input >= std::min(index, 1) && input <= index, "a layer reads a map that is not there");
    const bool fits = depthwise ? (size == 3 || size == 5) && input > 0 &&
                                      shapes[input - 1].channels == channels && skip == LayerShape::kNoSkip
                                : size >= 1 && size <= 3;
    require(fits && channels > 0 && channels <= kMaxChannels && channels % kernels::kConvolutionBlock == 0 &&
                (stride == 1 || stride == 2),
            "a layer has an unsupported shape");
    const int cell_size = cell_size_of(shapes, index + 1);
    require(cell_size <= kCoarsestCell, "a layer has cells of an unsupported size");
    require(skip == LayerShape::kNoSkip ||
                (skip >= 1 && skip <= index && shapes[skip - 1].channels == channels &&
                 (cell_size_of(shapes, skip) == cell_size || cell_size_of(shapes, skip) == 2 * cell_size)),
            "a layer skips from a map that does not fit");
  }
  const std::vector<int> outputs = outputs_of(shapes);
  for (const int index : outputs) {
    const int cell_size = cell_size_of(shapes, index + 1);
    require(shapes[index].output ? cell_size >= 4 : cell_size == kCellSize,
            "a network ends in cells of another size");
    require(!shapes[index].linear && shapes[index].channels == shapes[outputs[0]].channels &&
                shapes[index].channels % kChannelGroup == 0,
            "outputs need ReLU, and equal channels, which are a multiple of 32");
  }
}

}  // namespace subcat::net
