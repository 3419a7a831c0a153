#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace subcat::gst {

/// One long-lived thread, so that the library's per-thread scratch memory is reused. It runs a job at a time,
/// and its destructor waits for that one.
class Worker {
 public:
  ~Worker() {
    if (!thread_.joinable()) return;
    hand_over([this] { stopping_ = true; });
    thread_.join();
  }

  /// The last job's future must be ready.
  template <typename Job>
  auto start(Job job) {
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
    auto future = task->get_future();
    hand_over([&] { next_ = [task] { (*task)(); }; });
    return future;
  }

 private:
  void hand_over(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_one();
  }

  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return stopping_ || next_; });
      if (stopping_) return;
      const std::function<void()> job = std::exchange(next_, nullptr);
      lock.unlock();
      job();
    }
  }

  std::mutex mutex_;  // Guards `next_` and `stopping_`.
  std::condition_variable changed_;
  std::function<void()> next_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace subcat::gst
