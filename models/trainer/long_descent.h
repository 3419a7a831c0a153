#pragma once

#include <fmt/core.h>

#include <utility>

#include "io/files.h"
#include "io/tensor_file.h"
#include "train/net/descent.h"

namespace subcat::train {

/// Goes on from the file `state`, if there is one, to step `until`. `step` takes a step, and returns its
/// loss.
inline void descend_long(Descent& descent, const std::filesystem::path& state, int until,
                         const std::function<float()>& step) {
  constexpr int kStepsPerCheckpoint = 250;
  if (std::filesystem::exists(state)) descent.restore(read_file(state, kMaxModelBytes));
  for (float loss = 0; descent.steps() < until;) {
    loss += step();
    if (descent.steps() % kStepsPerCheckpoint != 0 && descent.steps() < until) continue;
    fmt::print(stderr, "step {}: loss {:.1f}\n", descent.steps(),
               std::exchange(loss, 0) / kStepsPerCheckpoint);
    write_file_atomically(state, descent.save());
  }
}

}  // namespace subcat::train
