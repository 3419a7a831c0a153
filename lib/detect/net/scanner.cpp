// A network as a backend: which levels of the image pyramid it runs on, and which boxes count on each.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>

#include "detect/net/head.h"
#include "detect/net/network.h"
#include "detect/validation.h"

namespace subcat::net {
namespace {

class NetworkScanner : public Scanner {
 public:
  NetworkScanner(const Network& network, const Model& model, std::vector<int> labels)
      : network_(network), model_(model), labels_(std::move(labels)), head_(model, labels_) {}

  void scan(const ScanRequest& request, std::vector<Candidate>& found) override {
    frame_.reset(request.frame);
    wanted_.assign(model_.mixtures.size(), {});
    Range all;
    for (const int label : labels_) all = all | (wanted_[label] = levels_for(label, request));
    const int step = network_.level_step();
    const int count = (all.size() + step - 1) / step;
    while (std::ssize(levels_) < count)
      levels_.push_back({std::vector(network_.outputs().size(), FeatureMap(network_.traits()))});
    tbb::parallel_for(0, count, [&](int i) {
      if (request.scans_whole(i, count) || !request.changes->empty())
        scan_level(all.first + i * step, request, levels_[i]);
    });
    for (int i = 0; i < count; ++i) {
      found.insert(found.end(), levels_[i].found.begin(), levels_[i].found.end());
      if (request.windows) std::ranges::move(levels_[i].windows, std::back_inserter(*request.windows));
    }
  }

 private:
  struct Level {
    std::vector<FeatureMap> features;  // For each output.
    RgbImage picture;
    std::vector<Map> maps;
    std::vector<Candidate> found;  // It carries over to a frame without changes.
    std::vector<std::vector<uint8_t>> windows;
  };

  // From the one that is nearest for its least objects, to the first scanned one that takes in the largest.
  Range levels_for(int label, const ScanRequest& request) const {
    constexpr float kWidestAspect = 4;
    const auto level_of = [](float ratio) { return kLevelsPerOctave * std::log2(ratio); };
    const float least =
        std::max(request.min_heights[label], 1.F) / network_.native_height(model_.mixtures[label]);
    const int first = std::max(static_cast<int>(std::lround(level_of(least))), network_.finest_level());
    const float height = std::min(static_cast<float>(request.frame.pixels.height),
                                  request.max_height > 0 ? request.max_height : INFINITY);
    const float size =
        std::sqrt(height * std::min(static_cast<float>(request.frame.pixels.width), kWidestAspect * height));
    const auto needed = static_cast<int>(std::ceil(level_of(size / network_.largest_size())));
    return {first,
            std::min(std::max(needed + network_.level_step() - 1, first), ScaledFrame::kCoarsestLevel)};
  }

  bool counts(const Box& box, int label, int level, const ScanRequest& request) const {
    constexpr float kSlack = 1.15F;  // As much as the choice of the nearest level gives HOG.
    constexpr float kClear = 2.5F;
    if (box.height * kSlack < request.least_reported ||
        (request.max_height > 0 && box.height > kSlack * request.max_height))
      return false;
    // Near the least size that it learned, a mixture takes any blur for an object, and two neighbours for
    // one. That is worth it only on the finest level; on the others, the level before shows the object
    // larger.
    return level - network_.level_step() < wanted_[label].first ||
           std::sqrt(box.area()) * static_cast<float>(level_scale(level)) >=
               kClear * model_.mixtures[label].least_size;
  }

  void scan_level(int index, const ScanRequest& request, Level& level) const {
    frame_.rgb(index, level.picture);
    network_.compute(level.picture, level.maps, level.features);
    level.found.clear();
    level.windows.clear();
    for (size_t i = 0; i < level.features.size(); ++i) {
      const auto cell_size = static_cast<float>(network_.cell_size_of(network_.outputs()[i]));
      scan_map(level.features[i], cell_size * std::exp2(static_cast<float>(index) / kLevelsPerOctave), index,
               request, level);
    }
  }

  void scan_map(const FeatureMap& features, float cell_pixels, int index, const ScanRequest& request,
                Level& level) const {
    for (const Head::Hit& hit : head_.find(features)) {
      // A label whose first level is skipped starts on the one before, so that it misses no size.
      if (!Range{wanted_[hit.label].first - network_.level_step() + 1, wanted_[hit.label].last}.contains(
              index))
        continue;
      const Box box = clipped(head_.box_of(hit, features, cell_pixels), request.frame.pixels.width,
                              request.frame.pixels.height);
      if (!counts(box, hit.label, index, request)) continue;
      level.found.push_back({hit.label, hit.subcategory, hit.score, box});
      if (request.windows)
        level.windows.push_back(
            model_.mixtures[hit.label].subcategories[hit.subcategory].root.cells_under(features, hit.corner));
    }
  }

  const Network& network_;
  const Model& model_;
  const std::vector<int> labels_;
  const Head head_;
  ScaledFrame frame_;
  std::vector<Range> wanted_;  // The levels, by label.
  std::deque<Level> levels_;
};

}  // namespace

std::unique_ptr<Scanner> Network::make_scanner(const Model& model, std::vector<int> labels) const {
  return std::make_unique<NetworkScanner>(*this, model, std::move(labels));
}

void Network::validate(const Mixture& mixture) const {
  for (const Subcategory& each : mixture.subcategories) {
    require(each.gate.empty() && each.root.columns == template_size() && each.root.rows == template_size(),
            "a template does not fit its network");
  }
  validate_templates(mixture, traits());
}

float Network::native_height(const Mixture& mixture) const {
  return std::ranges::max_element(mixture.subcategories, {}, &Subcategory::object_rows)->object_rows *
         static_cast<float>(finest_cell_size());
}

}  // namespace subcat::net
