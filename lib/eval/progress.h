#pragma once

#include <mutex>
#include <string>

#include "subcat/progress.h"

namespace subcat::train {

/// Counts work in any unit that is roughly proportional to time. Thread-safe.
class Progress {
 public:
  Progress(double total, ProgressCallback callback) : total_(total), callback_(std::move(callback)) {}

  void begin(std::string step) {
    const std::lock_guard lock(mutex_);
    step_ = std::move(step);
    report();
  }

  void advance(double work) {
    const std::lock_guard lock(mutex_);
    done_ += work;
    report();
  }

  /// For work beyond the first plan.
  void extend(double work) { skip(-work); }

  /// For planned work that need not be done, which would otherwise make the rest look fast.
  void skip(double work) {
    const std::lock_guard lock(mutex_);
    total_ -= work;
  }

 private:
  void report() const {
    if (callback_) callback_(done_ < total_ ? done_ / total_ : 1, step_);
  }

  std::mutex mutex_;  // Guards all members.
  double total_;
  double done_ = 0;
  std::string step_;
  ProgressCallback callback_;
};

}  // namespace subcat::train
