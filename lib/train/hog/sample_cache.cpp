#include "train/hog/sample_cache.h"

#include <algorithm>

#include "train/common/random.h"
#include "train/hog/svm.h"

namespace subcat::train {

SampleCache::SampleCache(Weights start, size_t negative_bytes)
    : weights_(std::move(start)),
      capacity_(std::max<size_t>(negative_bytes / (weights_.cells.size() + 2 * sizeof(Sample)), 50)) {}

void SampleCache::replace_positives(std::vector<Sample> positives) {
  if (positives.empty()) return;  // A template that lost all its members may win some back.
  std::map<std::pair<int, int64_t>, float> duals;
  for (const Sample& sample : positives_) duals[{sample.picture, sample.key}] = sample.dual;
  positives_ = std::move(positives);
  for (Sample& sample : positives_) sample.dual = duals[{sample.picture, sample.key}];
}

void SampleCache::add_negative(Sample sample) {
  Sample& slot = negatives_[{sample.picture, sample.key}];
  sample.dual = slot.dual;
  slot = std::move(sample);
}

// Negatives that one set of weights finds all show the same faults. A flood of them would cure those by
// making others, which nothing then mines.
bool SampleCache::needs_solving() const {
  constexpr size_t kFewNegatives = 3000;
  return negatives_.size() >= std::min(capacity_, solved_count_ + std::max(solved_count_ / 4, kFewNegatives));
}

void SampleCache::solve() {
  // Nothing is learned from them, so they would never turn easy. Mining refills a template that wins members.
  if (positives_.empty()) negatives_.clear();
  if (negatives_.empty()) return;
  std::vector<Sample*> samples;
  samples.reserve(positives_.size() + negatives_.size());
  for (Sample& sample : positives_) samples.push_back(&sample);
  for (auto& entry : negatives_) samples.push_back(&entry.second);
  SvmSolution solution = solve_svm(samples, weights_.bias);
  weights_ = std::move(solution.weights);
  for (size_t i = 0; i < samples.size(); ++i) samples[i]->dual = solution.duals[i];
  evict();
  solved_count_ = negatives_.size();
}

// Keeping only the hardest would teach the template to tell the positives from those alone. So each survives
// with a chance in proportion to its pull, and then pulls for those that went (priority sampling).
void SampleCache::thin_support_vectors(size_t room) {
  Random random{std::ssize(negatives_)};
  std::vector<std::pair<float, Sample*>> ranked;
  for (auto& entry : negatives_) {
    if (entry.second.dual > 0)
      ranked.emplace_back(entry.second.dual / random.uniform(1e-6F, 1), &entry.second);
  }
  if (ranked.size() <= room) return;
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  const float least_pull = ranked[room].first;
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    Sample& sample = *ranked[rank].second;
    const float gain = rank < room ? std::max(least_pull / sample.dual, 1.F) : 0;
    sample.cost *= gain;
    sample.dual *= gain;
  }
  std::erase_if(negatives_, [](const auto& entry) { return entry.second.cost == 0; });
}

// Negatives a little beyond the margin stay while there is room: they often return, and folds need them.
void SampleCache::evict() {
  constexpr float kEasy = -1.3F;
  constexpr size_t kAlwaysKept = 300;
  const size_t room = capacity_ * 2 / 3;
  thin_support_vectors(room);
  std::vector<std::tuple<float, float, std::pair<int, int64_t>>> ranked;
  ranked.reserve(negatives_.size());
  for (const auto& [key, sample] : negatives_) ranked.emplace_back(sample.dual, weights_.score(sample), key);
  std::sort(ranked.begin(), ranked.end(), std::greater());
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    const auto& [dual, score, key] = ranked[rank];
    if (rank >= room || (rank >= kAlwaysKept && dual == 0 && score < kEasy)) negatives_.erase(key);
  }
}

Weights SampleCache::weights_without(const std::function<bool(int)>& left_out) const {
  std::vector<const Sample*> samples;
  for (const Sample& sample : positives_) {
    if (!left_out(sample.picture)) samples.push_back(&sample);
  }
  const size_t positives = samples.size();
  for (const auto& entry : negatives_) {
    if (!left_out(entry.second.picture)) samples.push_back(&entry.second);
  }
  if (positives > 0 && samples.size() > positives) return solve_svm(samples, weights_.bias).weights;
  Weights blind = weights_;
  std::fill(blind.cells.begin(), blind.cells.end(), 0.F);
  blind.bias = -100;
  return blind;
}

}  // namespace subcat::train
