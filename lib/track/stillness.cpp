#include "subcat/stillness.h"

namespace subcat {
namespace {

constexpr float kLeastMove = 0.15F;  // Of the size along the way; three times a detector's error.
constexpr float kLeastApproach = 1.25F;
constexpr double kSecondsToPark = 1;

// How far both edges have gone the same way.
float shared_shift(float of_one_edge, float of_other_edge) {
  return std::max({std::min(of_one_edge, of_other_edge), -std::max(of_one_edge, of_other_edge), 0.F});
}

bool has_moved(const Box& from, const Box& to) {
  // Something that comes nearer, or goes away, changes both of its sides.
  const auto [less, more] = std::minmax({to.width / from.width, to.height / from.height});
  const bool approaches =
      (less > kLeastApproach || more < 1 / kLeastApproach) && more < kLeastApproach * less;
  return approaches ||
         shared_shift(to.x - from.x, to.right() - from.right()) >
             kLeastMove * std::max(from.width, to.width) ||
         shared_shift(to.y - from.y, to.bottom() - from.bottom()) >
             kLeastMove * std::max(from.height, to.height);
}

}  // namespace

void Stillness::update(const Box& box, double time) {
  constexpr float kFuller = 1.1F;  // Less is noise, by which the place would creep along with the object.
  seen_ = time;
  if (has_moved(place_, box)) {
    place_ = box;
    since_ = time;
    moved_ = true;
  } else if (box.area() > kFuller * place_.area()) {
    place_ = box;
  }
}

bool Stillness::is_parked() const { return seen_ - since_ >= kSecondsToPark; }

double Stillness::patience(double usual) const {
  constexpr double kFactorEachSecond = 2.5;
  constexpr double kLargestFactor = 40;
  return is_parked() ? usual * std::min(kFactorEachSecond * (seen_ - since_), kLargestFactor) : usual;
}

}  // namespace subcat
