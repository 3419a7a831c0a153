#include "console/interruption.h"

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>

namespace subcat::tool {
namespace {

std::atomic<bool> stopped;
std::atomic<int> caught_signal;
std::atomic<int64_t> caught_at;  // In milliseconds.

void note_signal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const int64_t now = int64_t{time.tv_sec} * 1000 + time.tv_nsec / 1'000'000;
  int64_t first = 0;
  // A signal to a whole process group can arrive twice at once.
  if (!caught_at.compare_exchange_strong(first, now) && now - first >= 1000) _exit(interrupted_status());
  caught_signal = number;
}

}  // namespace

InterruptionScope::InterruptionScope() {
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &before_[i]);
    const bool under_nohup = kSignals[i] == SIGHUP && before_[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kSignals[i], &action, nullptr);
  }
}

InterruptionScope::~InterruptionScope() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &before_[i], nullptr);
}

void stop_all() { stopped = true; }

bool interrupted() { return caught_signal != 0 || stopped; }

int interrupted_status() { return caught_signal != 0 ? 128 + caught_signal : 1; }

}  // namespace subcat::tool
