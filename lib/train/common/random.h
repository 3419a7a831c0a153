#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace subcat::train {

/// A generator of its own for each piece of work keeps results independent of the order that threads run in.
class Random : public std::minstd_rand {
 public:
  explicit Random(std::initializer_list<int64_t> keys) {
    std::seed_seq sequence(keys);
    seed(sequence);
  }

  float uniform(float low, float high) { return std::uniform_real_distribution<float>(low, high)(*this); }
  bool happens(float chance) { return uniform(0, 1) < chance; }
  /// From `first` to `last`, both included.
  int between(int first, int last) { return std::uniform_int_distribution<int>(first, last)(*this); }
};

}  // namespace subcat::train
