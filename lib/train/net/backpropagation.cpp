#include "train/net/backpropagation.h"
#include "kernels/depthwise_passes.h"

#include <omp.h>

#include <bit>
#include <cstring>
#include <dnnl.hpp>

namespace subcat::train {
namespace {

using dnnl::memory;
using Tag = memory::format_tag;
using Type = memory::data_type;

// What differs between oneDNN 2 and 3. `operation` is the arguments that describe a convolution.
#if DNNL_VERSION_MAJOR >= 3
memory::dims dims_of(const memory::desc& description) { return description.get_dims(); }
Type type_of(const memory& tensor) { return tensor.get_desc().get_data_type(); }
void append_relu(dnnl::post_ops& then) { then.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0); }

template <typename Convolution, typename Operation, typename... Hint>
auto plan(const dnnl::engine& cpu, const dnnl::primitive_attr& attributes, const Operation& operation,
          const Hint&... forward) {
  return std::apply(
      [&](const auto&... part) {
        return typename Convolution::primitive_desc(cpu, part..., forward..., attributes);
      },
      operation);
}
#else
memory::dims dims_of(const memory::desc& description) { return description.dims(); }
Type type_of(const memory& tensor) { return tensor.get_desc().data_type(); }
void append_relu(dnnl::post_ops& then) { then.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0); }

template <typename Convolution, typename Operation, typename... Hint>
auto plan(const dnnl::engine& cpu, const dnnl::primitive_attr& attributes, const Operation& operation,
          const Hint&... forward) {
  return typename Convolution::primitive_desc(std::make_from_tuple<typename Convolution::desc>(operation),
                                              attributes, cpu, forward...);
}
#endif

using kernels::Bfloat16;

float widened(float value) { return value; }
float widened(Bfloat16 value) { return std::bit_cast<float>(uint32_t{static_cast<uint16_t>(value)} << 16); }

template <typename T>
T narrowed(float value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    return static_cast<T>((std::bit_cast<uint32_t>(value) + 0x8000) >> 16);
  }
}

template <typename T>
std::span<T> values_of(const memory& tensor) {
  return {static_cast<T*>(tensor.get_data_handle()), tensor.get_desc().get_size() / sizeof(T)};
}

std::vector<float> floats_of(const memory& tensor) {
  if (type_of(tensor) == Type::f32) return {values_of<float>(tensor).begin(), values_of<float>(tensor).end()};
  std::vector<float> values(values_of<Bfloat16>(tensor).size());
  std::ranges::transform(values_of<Bfloat16>(tensor), values.begin(),
                         [](Bfloat16 value) { return widened(value); });
  return values;
}

template <typename T>
void add_to(std::span<T> sum, std::span<T> term) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = narrowed<T>(widened(sum[i]) + widened(term[i]));
}

// Calls `visit(cells, their cells in the other)` for all of `fine`. `other` has its resolution, or half of
// it.
template <typename T, typename Visit>
void pair_cells(const memory& fine, const memory& other, const Visit& visit) {
  const memory::dims size = dims_of(fine.get_desc());  // Crops, channels, rows, columns.
  const std::span<T> fine_values = values_of<T>(fine);
  const std::span<T> other_values = values_of<T>(other);
  if (fine_values.size() == other_values.size()) return visit(fine_values, other_values);
  for (int64_t y = 0; y < size[0] * size[2]; ++y) {
    for (int64_t x = 0; x < size[3]; ++x) {
      visit(fine_values.subspan((y * size[3] + x) * size[1], size[1]),
            other_values.subspan((y / 2 * (size[3] / 2) + x / 2) * size[1], size[1]));
    }
  }
}

bool has_bfloat16() {
  const auto wanted = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

}  // namespace

class Backpropagation::Engine {
 public:
  struct Layer {
    net::LayerShape shape;
    bool head = false;
    dnnl::convolution_forward forward;
    dnnl::convolution_backward_data to_input;  // Unset if nothing before it learns.
    dnnl::convolution_backward_weights to_weights;
    memory plain, bias, forward_weights, backward_weights;
    dnnl::reorder pack_forward, pack_backward, unpack_gradient;
    kernels::DepthwiseLayer depthwise;  // In place of oneDNN's, which is slow for windows of 5.
    bool tied = false;

    // Adding the input is the same as 1 more in the middle of each channel's own weights, which costs
    // nothing.
    bool adds_input() const { return shape.skip == shape.input && shape.stride == 1; }
    bool adds_other() const { return shape.skip != net::LayerShape::kNoSkip && !adds_input(); }
  };
  struct Shard {
    std::vector<memory> maps, map_gradients;               // By map.
    std::vector<memory> weight_gradients, bias_gradients;  // By layer.
    memory scratch;
    memory spare;                   // As large as any map.
    std::vector<cv::Size> extents;  // By crop.
  };

  Engine(const FloatNetwork& network, const BatchShape& batch_shape, int frozen_layers, bool brain_floats)
      : batch(batch_shape), frozen(frozen_layers), half(brain_floats), shards(batch.shards) {
    const dnnl::stream stream = lone_stream();
    add_map(map_description(net::kFoldedChannels, batch.side / 2, type()), frozen < 0);
    for (const FloatLayer& layer : network) add(layer, batch.side / cell_size_of(network, count() + 1));
    for (Shard& shard : shards) {
      shard.spare = memory({{static_cast<int64_t>(map_bytes_)}, Type::u8, Tag::x}, cpu);
      shard.extents.resize(batch.crops_each);
      shard.scratch = memory({{static_cast<int64_t>(scratch_bytes_) + 1}, Type::u8, Tag::x}, cpu);
    }
  }

  // The work is shared out above oneDNN, whose own threads would make sums depend on their number.
  dnnl::stream lone_stream() const {
    omp_set_num_threads(1);
    return dnnl::stream(cpu);
  }
  // Where a row of pixels begins in map 0.
  int folded_row(int crop, int y) const {
    return (crop * batch.side + (y & ~1)) * batch.side * 4 + (y & 1) * 8;
  }
  bool has_tied_next(int layer) const { return layer + 1 < count() && layers[layer + 1].tied; }
  int count() const { return static_cast<int>(layers.size()); }

  template <typename T>
  void fold(Shard& shard, int crop, const cv::Mat& pixels) const {
    std::array<T, 256> value_of;
    for (int byte = 0; byte < 256; ++byte)
      value_of[byte] = narrowed<T>(static_cast<float>((byte >> 1) - net::kGreyByte) * net::kPixelUnit);
    shard.extents[crop] = pixels.size();
    if (pixels.size() != cv::Size(batch.side, batch.side))
      std::fill_n(&values_of<T>(shard.maps[0])[folded_row(crop, 0)], 4 * batch.side * batch.side, T{});
    for (int y = 0; y < pixels.rows; ++y) {
      const uint8_t* in = pixels.ptr(y);
      T* out = &values_of<T>(shard.maps[0])[folded_row(crop, y)];
      for (int x = 0; x < pixels.cols; ++x, in += 3) {
        const std::array<T, 4> pixel = {value_of[in[0]], value_of[in[1]], value_of[in[2]], T{}};
        std::memcpy(out + x / 2 * net::kFoldedChannels + x % 2 * 4, pixel.data(), sizeof(pixel));
      }
    }
  }

  // Networks learn from where a map ends, so those of a small crop must end as they do in detection.
  template <typename T>
  void clear_outside(const Shard& shard, const memory& map) const {
    const memory::dims size = dims_of(map.get_desc());
    const int cell_size = batch.side / static_cast<int>(size[3]);
    T* row = values_of<T>(map).data();
    for (const cv::Size extent : shard.extents) {
      for (int y = 0; y < size[2]; ++y, row += size[3] * size[1]) {
        const int kept =
            y < net::padded_cells(extent.height, cell_size) ? net::padded_cells(extent.width, cell_size) : 0;
        std::fill(row + kept * size[1], row + size[3] * size[1], T{});
      }
    }
  }

  template <typename T>
  void forward(Shard& shard) const {
    const dnnl::stream stream = lone_stream();
    for (int i = 0; i < count(); ++i) {
      const Layer& layer = layers[i];
      if (layer.adds_other()) {
        pair_cells<T>(shard.maps[i + 1], shard.maps[layer.shape.skip],
                      [](auto fine, auto coarse) { std::copy(coarse.begin(), coarse.end(), fine.begin()); });
      }
      if (layer.shape.depthwise) {
        kernels::depthwise_forward(layer.depthwise, shard.maps[layer.shape.input].get_data_handle(),
                                   shard.maps[i + 1].get_data_handle());
      } else {
        layer.forward.execute(stream, {{DNNL_ARG_SRC, shard.maps[layer.shape.input]},
                                       {DNNL_ARG_WEIGHTS, layer.forward_weights},
                                       {DNNL_ARG_BIAS, layer.bias},
                                       {DNNL_ARG_DST, shard.maps[i + 1]},
                                       {DNNL_ARG_SCRATCHPAD, shard.scratch}});
      }
      if (!layer.head) clear_outside<T>(shard, shard.maps[i + 1]);
    }
  }

  template <typename T>
  void backward(Shard& shard) const {
    const dnnl::stream stream = lone_stream();
    std::vector<bool> begun(shard.maps.size());  // Whether a later layer has written the map's gradient.
    for (int i = count() - 1; i >= std::max(frozen, 0); --i) {
      const Layer& layer = layers[i];
      const memory& gradient = shard.map_gradients[i + 1];
      through_activation<T>(layer, shard.maps[i + 1], values_of<T>(gradient));
      if (layer.shape.linear) clear_outside<T>(shard, gradient);
      if (layer.adds_other() && layer.shape.skip > frozen) {
        const memory& target = shard.map_gradients[layer.shape.skip];
        if (!begun[layer.shape.skip]) std::ranges::fill(values_of<T>(target), T{});
        pair_cells<T>(gradient, target, [](auto fine, auto coarse) { add_to(coarse, fine); });
        begun[layer.shape.skip] = true;
      }
      const memory& target = shard.map_gradients[layer.shape.input];
      const bool adds = target && begun[layer.shape.input];
      const memory term = adds ? memory(target.get_desc(), cpu, shard.spare.get_data_handle()) : target;
      find_gradients(stream, shard, i, term);
      if (adds) add_to(values_of<T>(target), values_of<T>(term));
      begun[layer.shape.input] = true;
    }
  }

  // `to_input` is unset if nothing before the layer learns.
  void find_gradients(const dnnl::stream& stream, Shard& shard, int index, const memory& to_input) const {
    const Layer& layer = layers[index];
    const memory& gradient = shard.map_gradients[index + 1];
    if (layer.shape.depthwise) {
      return kernels::depthwise_backward(
          layer.depthwise, shard.maps[layer.shape.input].get_data_handle(),
          {gradient.get_data_handle(), to_input ? to_input.get_data_handle() : nullptr,
           values_of<float>(shard.weight_gradients[index]).data(),
           values_of<float>(shard.bias_gradients[index]).data()});
    }
    layer.to_weights.execute(stream, {{DNNL_ARG_SRC, shard.maps[layer.shape.input]},
                                      {DNNL_ARG_DIFF_DST, gradient},
                                      {DNNL_ARG_DIFF_WEIGHTS, shard.weight_gradients[index]},
                                      {DNNL_ARG_DIFF_BIAS, shard.bias_gradients[index]},
                                      {DNNL_ARG_SCRATCHPAD, shard.scratch}});
    if (!to_input) return;
    layer.to_input.execute(stream, {{DNNL_ARG_DIFF_DST, gradient},
                                    {DNNL_ARG_WEIGHTS, layer.backward_weights},
                                    {DNNL_ARG_DIFF_SRC, to_input},
                                    {DNNL_ARG_SCRATCHPAD, shard.scratch}});
  }

  const dnnl::engine cpu{dnnl::engine::kind::cpu, 0};
  const BatchShape batch;
  const int frozen;
  const bool half;
  std::vector<Layer> layers;
  std::vector<Shard> shards;

 private:
  Type type() const { return half ? Type::bf16 : Type::f32; }

  memory::desc map_description(int channels, int side, Type of) const {
    return {{batch.crops_each, channels, side, side}, of, Tag::nhwc};
  }

  template <typename T>
  static void through_activation(const Layer& layer, const memory& output, std::span<T> gradient) {
    if (layer.head) {
      std::ranges::transform(values_of<float>(output), gradient.begin(), narrowed<T>);
    } else if (!layer.shape.linear) {
      const std::span<T> values = values_of<T>(output);
      for (size_t i = 0; i < values.size(); ++i) gradient[i] = values[i] == T{} ? T{} : gradient[i];
    }
  }

  void add_map(const memory::desc& description, bool learns) {
    map_bytes_ = std::max(map_bytes_, description.get_size());
    for (Shard& shard : shards) {
      shard.maps.emplace_back(description, cpu);
      shard.map_gradients.push_back(learns ? memory({dims_of(description), type(), Tag::nhwc}, cpu)
                                           : memory());
    }
  }

  template <typename Description>
  Description with_scratch(const Description& description) {
    scratch_bytes_ = std::max(scratch_bytes_, description.scratchpad_desc().get_size());
    return description;
  }

  void add(const FloatLayer& source, int side) {
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;
    const net::LayerShape& shape = source.shape;
    const bool learns = count() >= frozen;
    Layer& layer = layers.emplace_back(Layer{shape, source.head});
    const memory::desc input = shards[0].maps[shape.input].get_desc();
    const memory::desc output = map_description(shape.channels, side, source.head ? Type::f32 : type());
    const memory::desc output_gradient = map_description(shape.channels, side, type());
    const memory::dims sizes = {shape.channels, shape.depthwise ? 1 : source.inputs, shape.size, shape.size};
    const memory::desc weights(sizes, type(), Tag::any);
    const memory::desc bias({shape.channels}, Type::f32, Tag::x);
    const memory::dims strides(2, shape.stride);
    const memory::dims before(2, shape.size / 2);
    const memory::dims after(2, shape.size - shape.stride - shape.size / 2);
    add_map(output, learns);
    layer.tied = source.tied;
    layer.plain = memory({sizes, Type::f32, Tag::ohwi}, cpu);
    layer.bias = memory(bias, cpu);
    for (Shard& shard : shards) {
      shard.weight_gradients.push_back(shape.depthwise ? memory(layer.plain.get_desc(), cpu) : memory());
      shard.bias_gradients.emplace_back(bias, cpu);
    }
    if (shape.depthwise) {
      layer.depthwise = {batch.crops_each,
                         side * shape.stride,
                         shape.channels,
                         shape.size,
                         shape.stride,
                         !shape.linear,
                         half,
                         values_of<float>(layer.plain).data(),
                         values_of<float>(layer.bias).data()};
      layer.unpack_gradient = dnnl::reorder(shards[0].weight_gradients.back(), layer.plain);
      return;
    }

    dnnl::primitive_attr shared;  // By the shards, so each brings its own scratch memory.
    shared.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    dnnl::primitive_attr fused;
    fused.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    dnnl::post_ops then;
    if (layer.adds_other()) then.append_sum();
    if (!source.head && !shape.linear) append_relu(then);
    fused.set_post_ops(then);
    const auto forward =
        plan<dnnl::convolution_forward>(cpu, fused,
                                        std::tuple(dnnl::prop_kind::forward_training, kDirect, input, weights,
                                                   bias, output, strides, before, after));
    layer.forward = with_scratch(forward);
    layer.forward_weights = memory(forward.weights_desc(), cpu);
    layer.pack_forward = dnnl::reorder(layer.plain, layer.forward_weights);
    if (!learns) return;

    const auto to_weights = plan<dnnl::convolution_backward_weights>(
        cpu, shared,
        std::tuple(kDirect, input, memory::desc(sizes, Type::f32, Tag::any), bias, output_gradient, strides,
                   before, after),
        forward);
    layer.to_weights = with_scratch(to_weights);
    for (Shard& shard : shards) shard.weight_gradients.back() = memory(to_weights.diff_weights_desc(), cpu);
    layer.unpack_gradient = dnnl::reorder(shards[0].weight_gradients.back(), layer.plain);
    if (shape.input <= frozen) return;

    const auto to_input = plan<dnnl::convolution_backward_data>(
        cpu, shared, std::tuple(kDirect, input, weights, output_gradient, strides, before, after), forward);
    layer.to_input = with_scratch(to_input);
    layer.backward_weights = memory(to_input.weights_desc(), cpu);
    layer.pack_backward = dnnl::reorder(layer.plain, layer.backward_weights);
  }

  size_t scratch_bytes_ = 0;
  size_t map_bytes_ = 0;
};

Backpropagation::Backpropagation(const FloatNetwork& network, const BatchShape& batch, int frozen,
                                 Precision precision)
    : engine_(std::make_unique<Engine>(network, batch, frozen,
                                       precision == Precision::kFastest && has_bfloat16())) {
  for (int i = 0; i < std::ssize(network); ++i) {
    if (!network[i].tied) set_weights(i, network[i]);
  }
}

Backpropagation::~Backpropagation() = default;

void Backpropagation::set_weights(int layer, const FloatLayer& weights) {
  Engine::Layer& own = engine_->layers[layer];
  const std::span<float> plain = values_of<float>(own.plain);
  std::ranges::copy(weights.weights, plain.begin());
  std::ranges::copy(weights.bias, values_of<float>(own.bias).begin());
  if (own.adds_input()) {
    for (int c = 0; c < own.shape.channels; ++c)
      plain[c * weights.fan_in() + own.shape.size / 2 * (own.shape.size + 1) * weights.inputs + c] += 1;
  }
  if (engine_->has_tied_next(layer)) set_weights(layer + 1, weights);
  if (own.shape.depthwise) return;
  const dnnl::stream stream = engine_->lone_stream();
  own.pack_forward.execute(stream, own.plain, own.forward_weights);
  if (own.to_input) own.pack_backward.execute(stream, own.plain, own.backward_weights);
}

void Backpropagation::set_crop(int shard, int crop, const cv::Mat& pixels) {
  Engine::Shard& own = engine_->shards[shard];
  engine_->half ? engine_->fold<Bfloat16>(own, crop, pixels) : engine_->fold<float>(own, crop, pixels);
}

void Backpropagation::forward(int shard) {
  Engine::Shard& own = engine_->shards[shard];
  engine_->half ? engine_->forward<Bfloat16>(own) : engine_->forward<float>(own);
}

std::span<float> Backpropagation::head_output(int shard, int crop, int layer) {
  const std::span<float> all = values_of<float>(engine_->shards[shard].maps[layer + 1]);
  const size_t each = all.size() / engine_->batch.crops_each;
  return all.subspan(crop * each, each);
}

void Backpropagation::backward(int shard) {
  Engine::Shard& own = engine_->shards[shard];
  engine_->half ? engine_->backward<Bfloat16>(own) : engine_->backward<float>(own);
}

void Backpropagation::take_gradient(int layer, FloatLayer& gradient) {
  Engine::Shard& first = engine_->shards.front();
  for (const Engine::Shard& other : std::span(engine_->shards).subspan(1)) {
    add_to(values_of<float>(first.weight_gradients[layer]), values_of<float>(other.weight_gradients[layer]));
    add_to(values_of<float>(first.bias_gradients[layer]), values_of<float>(other.bias_gradients[layer]));
  }
  const Engine::Layer& own = engine_->layers[layer];
  memory plain(own.plain.get_desc(), engine_->cpu, gradient.weights.data());
  own.unpack_gradient.execute(engine_->lone_stream(), first.weight_gradients[layer], plain);
  std::ranges::copy(values_of<float>(first.bias_gradients[layer]), gradient.bias.begin());
  if (!engine_->has_tied_next(layer)) return;
  FloatLayer more = gradient;
  take_gradient(layer + 1, more);
  add_to<float>(gradient.weights, more.weights);
  add_to<float>(gradient.bias, more.bias);
}

cv::Mat Backpropagation::pixel_gradient(int shard, int crop) const {
  const int side = engine_->batch.side;
  const std::vector<float> folded = floats_of(engine_->shards[shard].map_gradients[0]);
  cv::Mat pixels(side, side, CV_32FC3);
  for (int y = 0; y < side; ++y) {
    const float* row = &folded[engine_->folded_row(crop, y)];
    for (int x = 0; x < side; ++x)
      std::copy_n(row + x / 2 * net::kFoldedChannels + x % 2 * 4, 3, pixels.ptr<float>(y, x));
  }
  return pixels;
}

std::vector<float> Backpropagation::layer_output(int shard, int layer) const {
  return floats_of(engine_->shards[shard].maps[layer + 1]);
}

}  // namespace subcat::train
