#include "train/hog/latent_svm.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <set>

#include "kernels/byte_vectors.h"
#include "train/common/statistics.h"
#include "train/hog/clustering.h"

namespace subcat::train {
namespace {

constexpr float kLatentIou = 0.7F;
constexpr float kFirstIou = 0.5F;
constexpr float kPositiveWeight = 3;
constexpr float kCandidateFloor = -1.2F;

bool has_roots_only(const Subcategory& subcategory) {
  return subcategory.fine.empty() && subcategory.parts.empty();
}

// The best window of each template, best first.
std::vector<Placement> best_placements(const Mixture& mixture, const View& view, float min_iou) {
  std::vector<Placement> best;
  for (int k = 0; k < std::ssize(mixture.subcategories); ++k) {
    for (const OverlappingWindow& candidate : windows_on(mixture.subcategories[k], view, min_iou)) {
      const Placement placement = place(mixture, k, *view.pyramid, candidate.window);
      if (best.empty() || template_of(best.back().subcategory) != template_of(k)) {
        best.push_back(placement);
      } else if (placement.score > best.back().score) {
        best.back() = placement;
      }
    }
  }
  std::stable_sort(best.begin(), best.end(), [](const auto& a, const auto& b) { return a.score > b.score; });
  return best;
}

Filter mean_root(const Filter& root, const std::vector<Sample>& samples) {
  std::vector<float> mean(root.weights.size());
  for (const Sample& sample : samples) {
    kernels::add_bytes(mean, 1 / (kFeatureScale * static_cast<float>(samples.size())),
                       std::span(sample.cells).first(mean.size()));
  }
  return Filter::quantize(root.columns, root.rows, mean);
}

}  // namespace

LatentSvm::LatentSvm(const Corpus& corpus, const Positives& positives, FoldedMixture start, float cost,
                     size_t cache_bytes)
    : corpus_(corpus), positives_(positives), current_(std::move(start)), cost_(cost) {
  const std::vector<Subcategory>& subcategories = current_.whole.subcategories;
  const int templates = template_count(static_cast<int>(subcategories.size()));
  for (size_t k = 0; k < subcategories.size(); k += 2) {
    caches_.emplace_back(weights_of(subcategories[k]), cache_bytes / templates);
  }
  background_roots_.resize(templates);
  current_.whole.score_floor = kHardScore;
}

void LatentSvm::assign(const Choose& choose) {
  std::vector<std::vector<std::pair<int, Sample>>> chosen(positives_.view_count());
  positives_.for_each_view([&](const View& view) {
    for (const Placement& placement : choose(view)) {
      Sample sample = extract_sample(mixture(), *view.pyramid, placement);
      sample.picture = view.picture;
      sample.key = view.index;
      sample.positive = true;
      sample.cost = kPositiveWeight * cost_ / static_cast<float>(positives_.views_each());
      chosen[view.index].emplace_back(template_of(placement.subcategory), std::move(sample));
    }
  });
  TemplateSamples samples(caches_.size());
  for (auto& view : chosen) {
    for (auto& [index, sample] : view) samples[index].push_back(std::move(sample));
  }
  for (size_t t = 0; t < caches_.size(); ++t) caches_[t].replace_positives(std::move(samples[t]));
}

void LatentSvm::assign_by_iou(const std::vector<int>& clusters) {
  const int count = static_cast<int>(mixture().subcategories.size());
  assign([&](const View& view) -> std::vector<Placement> {
    const int k = view.mirrored ? mirror_of(clusters[view.positive], count) : clusters[view.positive];
    const auto windows = windows_on(mixture().subcategories[k], view, kFirstIou);
    const auto best = std::max_element(windows.begin(), windows.end(),
                                       [](const auto& a, const auto& b) { return a.iou < b.iou; });
    if (best == windows.end()) return {};
    return {{.subcategory = k, .window = best->window}};
  });
}

void LatentSvm::assign_latent() {
  // A root that has learned a box would keep it for ever, so roots that have not seen it decide.
  const bool by_folds = has_roots_only(mixture().subcategories.front());
  if (by_folds) solve_folds();
  assign([&](const View& view) {
    const Mixture& judge = by_folds ? current_.folds[corpus_.fold(view.picture)] : mixture();
    std::vector<Placement> best = best_placements(judge, view, kLatentIou);
    // Thin or small objects can fall between the windows.
    if (best.empty()) best = best_placements(judge, view, 0.6F);
    // Among many templates the second best learns from it too: subcategories overfit when they share nothing.
    best.resize(std::min<size_t>(best.size(), caches_.size() > 3 ? 2 : 1));
    return best;
  });
}

void LatentSvm::add_negatives(int picture, TemplateSamples samples, bool random) {
  for (size_t t = 0; t < caches_.size(); ++t) {
    const auto root_length = std::ssize(mixture().subcategories[2 * t].root.weights);
    for (Sample& sample : samples[t]) {
      if (random) background_roots_[t].emplace_back(sample.cells.begin(), sample.cells.begin() + root_length);
      sample.picture = picture;
      sample.cost = cost_;
      caches_[t].add_negative(std::move(sample));
    }
  }
}

bool LatentSvm::needs_solving() const {
  return std::any_of(caches_.begin(), caches_.end(),
                     [](const SampleCache& cache) { return cache.needs_solving(); });
}

// Lets about one background window in 250 through. Calibration tightens it.
float LatentSvm::loose_gate_threshold(const Filter& gate, int index) const {
  const std::vector<float> weights = gate.dequantize();
  std::vector<float> scores;
  for (const auto& root : background_roots_[index])
    scores.push_back(kernels::dot_bytes(weights, root) / kFeatureScale);
  return scores.empty() ? 0 : quantile(scores, 1 - 1.0 / 250);
}

void LatentSvm::install(Mixture& mixture, int index, const Weights& weights) const {
  const size_t k = 2 * static_cast<size_t>(index);
  Subcategory& subcategory = mixture.subcategories[k];
  set_weights(subcategory, weights);
  if (has_roots_only(subcategory)) {
    subcategory.gate = subcategory.root;
    subcategory.gate_threshold = kHardScore - subcategory.bias;
  }
  const bool paired = k + 1 < mixture.subcategories.size();
  const int views = static_cast<int>(caches_[index].positives().size());
  subcategory.examples = (views + positives_.views_each() - 1) / positives_.views_each();
  if (paired) mixture.subcategories[k + 1] = subcategory.mirrored();
}

void LatentSvm::solve() {
  tbb::parallel_for(0, static_cast<int>(caches_.size()), [&](int t) {
    caches_[t].solve();
    install(current_.whole, t, caches_[t].weights());
  });
}

void LatentSvm::solve_folds() {
  const bool trains_gates = has_roots_only(mixture().subcategories.front());
  std::vector<Mixture> folds(Corpus::kFolds, mixture());
  const int templates = static_cast<int>(caches_.size());
  tbb::parallel_for(0, Corpus::kFolds * templates, [&](int job) {
    const int fold = job / templates;
    const int t = job % templates;
    if (!trains_gates) {
      Subcategory& subcategory = folds[fold].subcategories[2L * t];
      subcategory.gate = current_.folds[fold].subcategories[2L * t].gate;
      subcategory.gate_threshold = current_.folds[fold].subcategories[2L * t].gate_threshold;
    }
    install(folds[fold], t,
            caches_[t].weights_without([&](int picture) { return corpus_.fold(picture) == fold; }));
  });
  current_.folds = std::move(folds);
}

FoldedMixture LatentSvm::finish() {
  solve_folds();
  const bool trains_gates = has_roots_only(mixture().subcategories.front());

  FoldedMixture result = current_;
  for (int k = 0; k < std::ssize(result.whole.subcategories); ++k) {
    Subcategory& subcategory = result.whole.subcategories[k];
    const Filter mean = mean_root(subcategory.root, caches_[template_of(k)].positives());
    subcategory.prototype = is_mirror(k) ? mean.mirrored() : mean;
  }
  const auto loosen = [&](Mixture& mixture) {
    mixture.score_floor = kCandidateFloor;
    for (int k = 0; trains_gates && k < std::ssize(mixture.subcategories); ++k) {
      Subcategory& subcategory = mixture.subcategories[k];
      subcategory.gate_threshold =
          is_mirror(k)
              ? mixture.subcategories[k - 1].gate_threshold
              : std::min(subcategory.gate_threshold, loose_gate_threshold(subcategory.gate, template_of(k)));
    }
  };
  loosen(result.whole);
  std::for_each(result.folds.begin(), result.folds.end(), loosen);
  return result;
}

}  // namespace subcat::train
