// The container of every model: the safetensors layout, with a version and a checksum. See docs/models.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "subcat/export.h"

namespace subcat {

inline constexpr size_t kMaxModelBytes = size_t{512} << 20;

inline constexpr const char* kDetectorKind = "detector";
inline constexpr const char* kSceneKind = "scene";

struct Tensor {
  std::string type;  ///< "I8" or "F32".
  std::vector<int64_t> shape;
  std::string bytes;
};

struct SUBCAT_API TensorFile {
  /// A file says the least version that holds it, so that older releases still open what they can.
  static constexpr int kVersionWithNetworks = 2;
  static constexpr int kVersionWithBackbones = 3;  ///< Depthwise and linear layers, and several outputs.

  std::string kind;         ///< What the model does: "detector" or "scene".
  std::string description;  ///< JSON: all that is not a tensor.
  std::map<std::string, Tensor> tensors;
  int version = 1;

  std::string serialize() const;
  /// Throws Error with the cause if the bytes are not a whole, undamaged file of the kind wanted.
  /// An empty `wanted_kind` accepts any.
  static TensorFile parse(std::string_view bytes, std::string_view wanted_kind);

  /// Throws Error if the tensor is missing or has another type or number of dimensions.
  const Tensor& tensor(const std::string& name, std::string_view type, size_t dimensions) const;
};

}  // namespace subcat
