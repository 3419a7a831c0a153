#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <span>

#include "features/pyramid_set.h"
#include "train/detect/corpus.h"
#include "train/progress.h"

namespace subcat::train {

inline constexpr size_t kPassBatch = 48;

/// Runs `look(picture, pyramids)` on many threads, and hands each result to `keep(picture, result)` in the
/// order of `pictures`, a batch at a time. Batches do not depend on the thread count, so neither do the
/// results.
template <typename Look, typename Keep>
void pass_over(const Corpus& corpus, std::span<const int> pictures, Progress& progress, const Look& look,
               const Keep& keep) {
  tbb::enumerable_thread_specific<PyramidSet> sets;
  for (size_t start = 0; start < pictures.size(); start += kPassBatch) {
    const std::span<const int> batch = pictures.subspan(start, std::min(kPassBatch, pictures.size() - start));
    std::vector<std::invoke_result_t<Look, int, PyramidSet&>> results(batch.size());
    tbb::parallel_for(size_t{0}, batch.size(), [&](size_t i) {
      const auto frame = corpus.frame(batch[i]);
      PyramidSet& pyramids = sets.local();
      pyramids.reset(frame->view());
      results[i] = look(batch[i], pyramids);
      progress.advance(1);
    });
    for (size_t i = 0; i < batch.size(); ++i) keep(batch[i], std::move(results[i]));
  }
}

}  // namespace subcat::train
