// The Hungarian method, by shortest augmenting paths.
#include "track/assignment.h"

#include <limits>

namespace subcat {
namespace {

// Needs at least as many columns as rows. Returns each column's row, or -1.
std::vector<int> cheapest_matching(const Eigen::MatrixXd& costs) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const int columns = static_cast<int>(costs.cols());
  const int start = columns;  // A spare column, from which each new row sets out.
  std::vector<double> row_price(costs.rows());
  std::vector<double> column_price(columns + 1);
  std::vector<int> owner(columns + 1, -1);
  for (int row = 0; row < costs.rows(); ++row) {
    std::vector<double> distance(columns + 1, kFar);
    std::vector<int> previous(columns + 1, start);
    std::vector<bool> reached(columns + 1);
    owner[start] = row;
    int at = start;
    while (owner[at] >= 0) {
      reached[at] = true;
      int nearest = -1;
      for (int c = 0; c < columns; ++c) {
        if (reached[c]) continue;
        const double reduced = costs(owner[at], c) - row_price[owner[at]] - column_price[c];
        if (reduced < distance[c]) std::tie(distance[c], previous[c]) = std::pair(reduced, at);
        if (nearest < 0 || distance[c] < distance[nearest]) nearest = c;
      }
      const double step = distance[nearest];
      for (int c = 0; c <= columns; ++c) {
        if (reached[c]) row_price[owner[c]] += step;
        (reached[c] ? column_price[c] : distance[c]) -= step;
      }
      at = nearest;
    }
    for (; at != start; at = previous[at]) owner[at] = owner[previous[at]];
  }
  owner.pop_back();
  return owner;
}

}  // namespace

std::vector<int> best_assignment(const Eigen::MatrixXd& gains) {
  const bool tall = gains.rows() > gains.cols();
  const Eigen::MatrixXd costs = -gains.cwiseMax(0.0);
  const std::vector<int> owners = cheapest_matching(tall ? Eigen::MatrixXd(costs.transpose()) : costs);
  std::vector<int> result(gains.rows(), -1);
  for (int i = 0; i < std::ssize(owners); ++i) {
    const auto [row, column] = tall ? std::pair(i, owners[i]) : std::pair(owners[i], i);
    if (owners[i] >= 0 && gains(row, column) > 0) result[row] = column;
  }
  return result;
}

}  // namespace subcat
