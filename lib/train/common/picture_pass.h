#pragma once

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <tbb/task_arena.h>
#include <numeric>
#include <span>

#include "detect/scanners.h"
#include "eval/calibration_fit.h"
#include "eval/progress.h"
#include "features/pyramid_set.h"
#include "subcat/model.h"
#include "train/common/corpus.h"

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

/// A candidate, with the features under its root if they were asked for.
struct Scanned : Candidate {
  std::vector<uint8_t> window;
};

/// Calls `keep(label index, result)` with what `find(mixture, picture, its candidates)` gives for each of
/// `labels` in each picture.
template <typename Find, typename Keep>
void scan_all(const Model& model, const std::vector<int>& labels, const Corpus& corpus, bool with_windows,
              Progress& progress, const Find& find, const Keep& keep) {
  std::vector<int> pictures(corpus.size());
  std::iota(pictures.begin(), pictures.end(), 0);
  tbb::enumerable_thread_specific<Scanners> scanners([&] { return Scanners(model, labels); });
  const auto look = [&](int picture, PyramidSet& pyramids) {
    std::vector<Candidate> candidates;
    std::vector<std::vector<uint8_t>> windows;
    ScanRequest request{.frame = pyramids.frame(), .windows = with_windows ? &windows : nullptr};
    for (const Mixture& mixture : model.mixtures)
      request.min_heights.push_back(corpus.min_height(picture) * mixture.min_height_factor);
    // While it waits for the scan's tasks, this thread must not take up another picture.
    tbb::this_task_arena::isolate([&] { scanners.local().scan(request, candidates); });
    windows.resize(candidates.size());
    std::vector<std::vector<Scanned>> by_label(model.mixtures.size());
    for (size_t i = 0; i < candidates.size(); ++i)
      by_label[candidates[i].mixture].push_back({candidates[i], std::move(windows[i])});
    std::vector<std::invoke_result_t<Find, const Mixture&, const Picture&, std::vector<Scanned>>> found;
    found.reserve(labels.size());
    for (const int label : labels)
      found.push_back(find(model.mixtures[label], corpus.picture(picture), std::move(by_label[label])));
    return found;
  };
  pass_over(corpus, pictures, progress, look, [&](int /*picture*/, auto found) {
    for (size_t i = 0; i < labels.size(); ++i) keep(labels[i], std::move(found[i]));
  });
}

/// By label and picture. They borrow the corpus.
inline std::vector<std::vector<Findings>> findings_in(const Corpus& corpus, const Model& model,
                                                      const std::vector<int>& labels, Progress& progress) {
  std::vector<std::vector<Findings>> findings(model.mixtures.size());
  const auto find = [](const Mixture& mixture, const Picture& picture, std::vector<Scanned> found) {
    keep_best(found, picture, mixture.label);
    return Findings{&picture, {found.begin(), found.end()}};
  };
  scan_all(model, labels, corpus, false, progress, find,
           [&](int label, Findings found) { findings[label].push_back(std::move(found)); });
  return findings;
}

}  // namespace subcat::train
