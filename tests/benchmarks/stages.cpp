// Where the detector's time goes, and what its cascade costs in accuracy.
#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "data.h"
#include "detect/hog/cascade.h"
#include "exhaustive.h"
#include "kernels/correlate.h"
#include "kernels/sketch.h"
#include "picture/image_file.h"
#include "rivals.h"
#include "sections.h"

namespace subcat::bench {
namespace {

void show_kernels(const Mixture& mixture) {
  constexpr int kRepeats = 300;
  const Pyramid pyramid({train::as_view(vga().frames[0].grey)});
  const FeatureMap& features = pyramid.level(0);
  const Subcategory& first = mixture.subcategories[0];
  const CellArea corners = CellArea::at({}, 64, 48);
  kernels::SketchMap map;
  kernels::fill_sketch_map(mixture.sketch_channels, features, pyramid.extent(0).grown(4), map);
  std::vector<int32_t> results(size_t{64} * 48);
  std::vector<Cell> hits;
  const double peak = peak_byte_products();
  fmt::print("\n| Kernel | G byte products/s | share of the peak, {:.0f} |\n|---|--:|--:|\n", peak / 1e9);
  const auto row = [&](const char* name, size_t weights, const auto& kernel) {
    const double seconds = seconds_of([&] {
      for (int i = 0; i < kRepeats; ++i) kernel();
    });
    const double rate = static_cast<double>(kRepeats * results.size() * weights) / seconds;
    fmt::print("| {} | {:.0f} | {} |\n", name, rate / 1e9,
               peak > 0 ? fmt::format("{:.0f}%", 100 * rate / peak) : "");
  };
  row("sketches", first.sketch.weights.size(), [&] { kernels::find_sketch_hits(first, map, corners, hits); });
  row("correlation", first.root.weights.size(),
      [&] { kernels::correlate(first.root, features, {}, 64, 48, results.data()); });
}

// The truth is the clip's own, or else the data set's.
void add_cascade_row(const std::string& title, const std::string& name, const Clip& clip,
                     const train::Dataset& dataset, int min_height) {
  const auto model = load_model(name);
  const size_t pictures = clip.frames.size();
  std::array<test::Sequence, 2> found{test::Sequence(pictures), test::Sequence(pictures)};
  tbb::parallel_for(size_t{0}, pictures, [&](size_t i) {
    const Pyramid pyramid({train::as_view(clip.frames[i].grey)});
    found[0][i] = calibrate(*model, Detector(model, {.min_height = min_height, .threads = 1}).scan(pyramid),
                            kEverything)
                      .accepted;
    found[1][i] = calibrate(*model, test::scan_exhaustively(*model, pyramid, static_cast<float>(min_height)),
                            kEverything)
                      .accepted;
  });
  std::array<double, 2> mean{};
  for (const std::string& label : model->labels()) {
    const test::Sequence truth = clip.truth.empty() ? truth_of(dataset, label, min_height) : clip.truth;
    for (size_t i = 0; i < found.size(); ++i) {
      test::Sequence own = found.at(i);
      for (auto& objects : own)
        std::erase_if(objects, [&](const Detection& object) { return object.label != label; });
      mean.at(i) += train::average_precision(test::detection_curve(own, truth)) /
                    static_cast<double>(model->mixtures.size());
    }
  }
  fmt::print("| `{}`, {} | {:.1f} | {:.1f} |\n", name, title, mean[0], mean[1]);
  std::fflush(stdout);
}

}  // namespace

void show_stages() {
  const auto model = load_model("pedestrian");
  const Mixture& mixture = model->mixtures[0];
  const Clip clip = vtest().every(10);
  std::array<double, 4> seconds{};
  ScanCounts counts;
  Pyramid pyramid;
  ScanScratch scratch;
  for (const Still& frame : clip.frames) {
    pyramid.reset({train::as_view(frame.grey)});
    const ScanPlan plan(mixture, pyramid, default_min_height(frame.grey.rows) * mixture.min_height_factor, 0);
    std::vector<Placement> found;
    for (int level = plan.levels().first; level <= plan.levels().last; ++level) {
      std::vector<Placement> promising;
      seconds[0] += seconds_of([&] { pyramid.level(level); });
      seconds[1] +=
          seconds_of([&] { promising = plan.find_promising(level, kEverywhere, scratch, &counts); });
      seconds[2] += seconds_of([&] { plan.score(promising, found); });
    }
    seconds[3] += seconds_of([&] {
      std::vector<Candidate> candidates;
      candidates.reserve(found.size());
      for (const Placement& p : found)
        candidates.push_back({0, p.subcategory, p.score, predict_box(mixture, pyramid, p)});
      calibrate(*model, candidates);
    });
  }
  const auto frames = static_cast<double>(clip.frames.size());
  fmt::print("\n| Stage, `vtest.avi` | ms |\n|---|--:|\n");
  const std::array names = {"resampling and root features", "sketches and gates", "fine features and parts",
                            "boxes, calibration and merging"};
  for (size_t i = 0; i < names.size(); ++i)
    fmt::print("| {} | {:.2f} |\n", names.at(i), 1000 * seconds.at(i) / frames);
  fmt::print("\nOf {:.0f} windows a frame, {:.0f} pass the sketch and {:.0f} are scored in full.\n",
             static_cast<double>(counts.windows) / frames, static_cast<double>(counts.past_sketch) / frames,
             static_cast<double>(counts.scored) / frames);
  show_kernels(mixture);
}

void compare_cascade() {
  if (vtest().truth.empty()) return fmt::print("\nThe cascade's accuracy was skipped: there is no data.\n");
  fmt::print("\n| AP | cascade | every window, in floats |\n|---|--:|--:|\n");
  add_cascade_row("`vtest.avi`, every tenth frame", "pedestrian", vtest().every(10), {}, 0);
  const train::Dataset inria = train::load_dataset(test::data_path("inria/test.json"), {});
  add_cascade_row("INRIA test, from 96 pixels", "pedestrian", clip_of(inria), inria, 96);
}

}  // namespace subcat::bench
