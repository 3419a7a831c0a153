// Time and accuracy beside the rivals.
#include <fmt/core.h>
#include <hwy/targets.h>

#include "picture/image_file.h"
#include "plain_gist.h"
#include "rivals.h"
#include "sections.h"
#include "subcat/gist.h"
#include "subcat/scene_classifier.h"

namespace subcat::bench {
namespace {

template <typename Work>
Contender only_timed(Work work) {
  return [work = std::move(work)](const Still& frame) mutable {
    work(train::as_view(frame.grey));
    return std::vector<Detection>();
  };
}

void add_if_present(Table& table, const std::string& name, const Clip& clip, const Contender& rival) {
  if (rival) return table.add(name, measure(clip, rival));
  fmt::print("| {} (skipped: no model) | | | |\n", name);
}

// Most CPUs lack AVX-512, so where it is present the contender runs again without it.
void add_own(Table& table, const std::string& name, const Clip& clip, const Contender& contender) {
  table.add(name, measure(clip, contender));
  if ((hwy::SupportedTargets() & HWY_AVX3_DL) == 0) return;
  hwy::SetSupportedTargetsForTest(HWY_AVX2);
  table.add(name + ", AVX2 only", measure(clip, contender));
  hwy::SetSupportedTargetsForTest(0);
}

// A camera that rests, swings across the square and back, and rests again.
Clip panning_clip() {
  Clip clip;
  for (size_t i = 0; i < vtest().frames.size(); ++i) {
    const double sweep = std::clamp(1.5 * std::sin(static_cast<double>(i) / 25), -1.0, 1.0);
    const cv::Rect view(cvRound(64 + 64 * sweep), 48, 640, 480);
    clip.frames.push_back({vtest().frames[i].grey(view)});
    if (vtest().truth.empty()) continue;
    for (Detection& object : clip.truth.emplace_back(vtest().truth[i])) {
      object.box.x -= static_cast<float>(view.x);
      object.box.y -= static_cast<float>(view.y);
      const Box visible = clipped(object.box, view.width, view.height);
      object.score = visible.area() < object.box.area() / 2 ? -1 : 0;
      object.box = visible;
    }
  }
  return clip;
}

}  // namespace

Contender detector(const std::string& model, const ScanOptions& options, const NmsOptions& merge) {
  return [instance = std::make_shared<Detector>(load_model(model), options), merge](const Still& frame) {
    return instance->detect(
        train::as_frame(instance->needs_color() && !frame.color.empty() ? frame.color : frame.grey), merge);
  };
}

void compare_features() {
  const Clip clip = vtest().resized({640, 480});
  Table table("HOG, 640x480, 8-pixel cells");
  add_own(table, "subcat", clip,
          only_timed([map = FeatureMap()](const ImageView& image) mutable { compute_hog(image, 8, map); }));
  table.add("dlib `extract_fhog_features`", measure(clip, dlib_hog()));
}

void compare_detectors() {
  const Clip clip{vtest().every(10).frames};
  Table table("Detectors on HOG, `vtest.avi`");
  add_own(table, "subcat `pedestrian`", clip, detector("pedestrian", {.threads = 1}));
  table.add("OpenCV HOG, enlarged 2x", measure(Clip{clip.every(8).frames}, opencv_hog(true)));
  add_if_present(table, "OpenCV DPM cascade, enlarged 2x", Clip{clip.every(27).frames}, opencv_dpm(true));
  table.add("dlib `scan_fhog_pyramid`, 15 random templates",
            measure(Clip{clip.every(8).frames}, dlib_scan(15)));
}

void compare_reuse() {
  Table fixed("`vtest.avi`, every frame");
  fixed.add("`pedestrian`, `reuse=true`",
            measure(vtest(), detector("pedestrian", {.threads = 1, .reuse = true})));
  fixed.add("`pedestrian`", measure(vtest(), detector("pedestrian", {.threads = 1})));
  const Clip clip = panning_clip();
  Table panning("A 640x480 view that pans over `vtest.avi`");
  panning.add("`pedestrian`, `reuse=true`",
              measure(clip, detector("pedestrian", {.threads = 1, .reuse = true})));
  panning.add("`pedestrian`", measure(clip, detector("pedestrian", {.threads = 1})));
}

void compare_scenes() {
  Table gist("GIST of a 640x480 frame");
  gist.add("subcat",
           measure(vga(), only_timed([fast = Gist()](const ImageView& image) { fast.compute(image); })));
  gist.add("full-size DFTs in OpenCV",
           measure(vga(), only_timed([plain = test::PlainGist(128, 4)](const ImageView& image) {
                     plain.compute(train::as_mat(image));
                   })));
  Table whole("The scene of a 640x480 frame");
  whole.add("subcat `scenes15`",
            measure(vga(), only_timed([classifier = SceneClassifier(load_scene_model("scenes15"))](
                                          const ImageView& image) { classifier.read({image}); })));
  whole.add("OpenCV HOG, 5 scales an octave", measure(vga(), opencv_hog(false)));
}

}  // namespace subcat::bench
