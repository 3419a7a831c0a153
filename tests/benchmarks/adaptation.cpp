// Adapts `person` to cameras that look at scenes without people, which it was not trained on.
#include "subcat/train.h"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "data.h"
#include "picture/image_file.h"
#include "sections.h"
#include "subcat/evaluation.h"

namespace subcat::bench {
namespace {

// The scene at another moment: the camera has shaken and zoomed, and the light and the noise differ.
cv::Mat shot_of(const train::Picture& scene, cv::RNG& random) {
  cv::Mat pixels = train::as_mat(train::load_image(scene.path).view()).clone();
  const double turn = random.uniform(-1.5, 1.5);
  cv::Mat motion = cv::getRotationMatrix2D(cv::Point(pixels.size() / 2), turn, random.uniform(0.95, 1.1));
  for (const int axis : {0, 1}) motion.at<double>(axis, 2) += random.uniform(-8.0, 8.0);
  cv::warpAffine(pixels.clone(), pixels, motion, pixels.size(), cv::INTER_CUBIC, cv::BORDER_REFLECT);
  cv::Mat noise(pixels.size(), CV_32F);
  random.fill(noise, cv::RNG::NORMAL, 0, 2);
  cv::addWeighted(pixels, random.uniform(0.7, 1.1), noise, 1, 0, pixels, CV_8U);
  return pixels;
}

}  // namespace

void show_adaptation() {
  if (!exists(test::data_path("voc2007"))) return fmt::print("\nAdaptation was skipped: there is no data.\n");
  constexpr int kShots = 4;
  constexpr size_t kScenes = 250;
  std::vector<train::Picture> scenes = train::load_dataset(test::data_path("voc2007"), {"val"}).pictures;
  std::erase_if(scenes, [](const train::Picture& picture) {
    return std::any_of(picture.objects.begin(), picture.objects.end(),
                       [](const train::Object& object) { return object.label == "person"; });
  });
  const std::filesystem::path folder = cv::tempfile();
  create_directory(folder);
  cv::RNG random(1);
  std::array<std::vector<cv::Mat>, 2> unseen;  // Of the same scenes, and of others.
  for (size_t i = 0; i < std::min(scenes.size(), 2 * kScenes) * kShots; ++i) {
    const size_t scene = i / kShots;
    if (scene % 2 == 0) cv::imwrite(folder / fmt::format("{}.pgm", i), shot_of(scenes[scene], random));
    unseen.at(scene % 2).push_back(shot_of(scenes[scene], random));
  }
  const auto before = load_model("pedestrian");
  const auto after = std::make_shared<const Model>(
      train::adapt(*before, train::load_backgrounds(folder, {}), {}, size_t{2} << 30));
  remove_all(folder);

  const train::Dataset inria = train::load_dataset(test::data_path("inria/test.json"), {});
  fmt::print(
      "\n| `person` | false alarms in {} new shots of the same scenes | in {} of other scenes | INRIA test "
      "AP | recall |\n|---|--:|--:|--:|--:|\n",
      unseen[0].size(), unseen[1].size());
  for (const auto& model : {before, after}) {
    Detector detector(model);
    std::array<size_t, 2> alarms{};
    for (size_t i = 0; i < unseen.size(); ++i) {
      for (const cv::Mat& shot : unseen.at(i)) alarms.at(i) += detector.detect({train::as_view(shot)}).size();
    }
    const auto curve = train::evaluate(model, inria, {}).at(0).curve();
    fmt::print("| {} | {} | {} | {:.1f} | {:.1f}% |\n", model == before ? "as bundled" : "adapted", alarms[0],
               alarms[1], train::average_precision(curve),
               100 * train::point_at(curve, model->mixtures[0].threshold).recall);
  }
}

}  // namespace subcat::bench
