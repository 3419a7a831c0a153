#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "features/pyramid_set.h"
#include "subcat/model.h"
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

/// The pictures as `model` needs them, for one pass.
inline Corpus corpus_for(const Model& model, const Dataset& dataset) {
  float smallest = 1;
  for (const Mixture& mixture : model.mixtures) smallest = std::min(smallest, mixture.min_height_factor);
  return {dataset, smallest, 0, 0, model.needs_color()};
}

/// Calls `keep(label index, result)` with what `find(mixture, picture index, pyramid)` gives for each of
/// `labels` in each picture.
template <typename Find, typename Keep>
void scan_all(const Model& model, const std::vector<int>& labels, const Corpus& corpus, Progress& progress,
              const Find& find, const Keep& keep) {
  std::vector<int> pictures(corpus.size());
  std::iota(pictures.begin(), pictures.end(), 0);
  const auto look = [&](int picture, PyramidSet& pyramids) {
    std::vector<std::invoke_result_t<Find, const Mixture&, int, const Pyramid&>> found;
    found.reserve(labels.size());
    for (const int label : labels) {
      const Mixture& mixture = model.mixtures[label];
      found.push_back(find(mixture, picture, pyramids.of(mixture.extractor)));
    }
    return found;
  };
  pass_over(corpus, pictures, progress, look, [&](int /*picture*/, auto found) {
    for (size_t i = 0; i < labels.size(); ++i) keep(labels[i], std::move(found[i]));
  });
}

}  // namespace subcat::train
