#pragma once

#include "subcat/box.h"
#include "subcat/export.h"

namespace subcat {

/// Tells an object that moves from one that stays in place while its box grows or shrinks, as it does when
/// something passes in front. Times are in seconds.
class SUBCAT_API Stillness {
 public:
  Stillness(const Box& box, double time) : place_(box), since_(time), seen_(time) {}

  /// Takes each later sighting.
  void update(const Box& box, double time);

  /// The largest box that it has had where it is now.
  const Box& place() const { return place_; }
  bool has_moved_since(double time) const { return moved_ && since_ >= time; }
  /// Whether it has stood long enough to be taken for hidden, and not gone, when it is missed.
  bool is_parked() const;
  /// How long to wait for it: `usual` if it moves, and up to 40 times that, the longer it has stood.
  double patience(double usual) const;

 private:
  Box place_;
  double since_;
  double seen_;
  bool moved_ = false;
};

}  // namespace subcat
