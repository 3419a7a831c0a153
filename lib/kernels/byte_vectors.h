#pragma once

#include <cstdint>
#include <span>

namespace subcat::kernels {

/// Lengths are equal, and a multiple of 32.
float dot_bytes(std::span<const float> weights, std::span<const uint8_t> bytes);

/// weights += factor * bytes.
void add_bytes(std::span<float> weights, float factor, std::span<const uint8_t> bytes);

}  // namespace subcat::kernels
