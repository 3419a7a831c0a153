#pragma once

#include <algorithm>
#include <vector>

namespace subcat::train {

/// The value below which `share` of `values` lie. There must be at least one.
template <typename T>
T quantile(std::vector<T> values, double share) {
  const auto nth = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace subcat::train
