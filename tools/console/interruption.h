#pragma once

#include <array>
#include <csignal>

namespace subcat::tool {

/// While one exists, Ctrl-C, SIGTERM and SIGHUP do not kill the process, so that it can close its files.
/// Another of them, a second or more after the first, does.
class InterruptionScope {
 public:
  InterruptionScope();
  ~InterruptionScope();
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> before_{};
};

/// Ends the job as an interruption does, but with exit status 1.
void stop_all();

bool interrupted();
/// What a shell reports for that signal: 130 for Ctrl-C.
int interrupted_status();

}  // namespace subcat::tool
