#pragma once

#include <functional>
#include <string>

namespace subcat::train {

/// Receives the share of the work that is done, and the present step. Calls never overlap.
using ProgressCallback = std::function<void(double done, const std::string& step)>;

}  // namespace subcat::train
