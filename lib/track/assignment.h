#pragma once

#include <Eigen/Core>
#include <vector>

#include "subcat/export.h"

namespace subcat {

/// Pairs rows with columns so that the sum of their `gains` is largest; only positive gains are worth taking.
/// Returns each row's column, or -1.
SUBCAT_API std::vector<int> best_assignment(const Eigen::MatrixXd& gains);

}  // namespace subcat
