#pragma once

#include <map>
#include <span>

#include "gst/canvas.h"
#include "subcat/record.h"

namespace subcat::gst {

/// Where tracked objects have lately been.
class Trails {
 public:
  /// Keeps the last `seconds`.
  void update(std::span<const Detection> objects, double time, double seconds);
  std::vector<Point> of(int64_t track) const;

 private:
  struct Step {
    double time;
    Point place;
  };
  std::map<int64_t, std::vector<Step>> tracks_;
};

/// Starts a drawing of the record's boxes, labels, tracks, counts and scene.
void annotate(Canvas& canvas, const Record& record, const Trails& trails = {});
/// The same for a frame that a player turns or stretches, so that the text reads well there.
void annotate(Canvas& canvas, Record record, const Mapping& picture, const Trails& trails = {});

}  // namespace subcat::gst
