#pragma once

#include <deque>

#include "subcat/pyramid.h"

namespace subcat {

/// The pyramids of one frame, one for each kind of feature that is asked for. It keeps their memory from
/// frame to frame, and is for one thread.
class PyramidSet {
 public:
  void reset(const FrameView& frame) {
    frame_ = frame;
    shared_ = nullptr;
    for (Pyramid& pyramid : own_) pyramid.reset(frame);
  }

  /// Takes the frame of `shared`, and borrows it for its own kind of feature.
  void reset(const Pyramid& shared) {
    reset(shared.frame());
    shared_ = &shared;
  }

  const FrameView& frame() const { return frame_; }

  const Pyramid& of(const SharedExtractor& extractor) {
    if (shared_ && shared_->extractor() == extractor) return *shared_;
    for (const Pyramid& pyramid : own_) {
      if (pyramid.extractor() == extractor) return pyramid;
    }
    return own_.emplace_back(frame_, extractor);
  }

 private:
  FrameView frame_;
  const Pyramid* shared_ = nullptr;
  std::deque<Pyramid> own_;
};

}  // namespace subcat
