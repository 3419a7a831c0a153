// Training beside dlib's trainer, both on all cores.
#include <fmt/core.h>

#include "data.h"
#include "eval/label_boxes.h"
#include "picture/image_file.h"
#include "rivals.h"
#include "sections.h"
#include "train/hog/trainer.h"

namespace subcat::bench {
namespace {

Clip test_clip(const train::Dataset& dataset, const std::string& label) {
  return {clip_of(dataset).frames, truth_of(dataset, label)};
}

void add_row(const std::string& title, const train::Dataset& dataset, const std::string& label,
             const Clip& test, const DlibSettings& settings) {
  Model model;
  const double own_seconds = seconds_of([&] {
    model = train::train_detector_on(dataset, {.features = train::Features::kHog, .labels = {label}});
  });
  Detector own(std::make_shared<const Model>(model));
  const Measurement result = measure(
      test, [&](const Still& frame) { return own.detect({train::as_view(frame.grey)}, kEverything); });
  Contender rival;
  const double rival_seconds = seconds_of([&] { rival = train_with_dlib(dataset, label, settings); });
  fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n", title, result.average_precision.value_or(0),
             own_seconds, measure(test, rival).average_precision.value_or(0), rival_seconds);
  std::fflush(stdout);
}

bool begin_table(const char* title, const char* folder) {
  const bool present = exists(test::data_path(folder));
  fmt::print(
      fmt::runtime(present ? "\n| {} | AP | seconds | dlib's AP | dlib's seconds |\n|---|--:|--:|--:|--:|\n"
                           : "\n{} was skipped: there is no data.\n"),
      title);
  return present;
}

// The first pictures that hold `boxes` of the label, and 200 that hold none.
train::Dataset subset(const train::Dataset& all, const std::string& label, int boxes) {
  train::Dataset result;
  int others = 200;
  for (const train::Picture& picture : all.pictures) {
    const int count = static_cast<int>(train::LabelBoxes(picture, label).wanted().size());
    int& room = count > 0 ? boxes : others;
    if (room < std::max(count, 1)) continue;
    room -= std::max(count, 1);
    result.pictures.push_back(picture);
  }
  return result;
}

}  // namespace

void compare_training() {
  if (!begin_table("Training", "dlib-faces")) return;
  const auto load = [](const char* name) {
    return train::load_dataset(test::data_path("dlib-faces") / name, {});
  };
  add_row("dlib's faces", load("training.xml"), train::kUnnamedLabel,
          test_clip(load("testing.xml"), train::kUnnamedLabel),
          {.enlarge = true, .cost = 1, .epsilon = 0.01});
}

void compare_data_sizes() {
  if (!begin_table("VOC cars, and 200 other pictures", "voc2007")) return;
  const train::Dataset all = train::load_dataset(test::data_path("voc2007"), {"train"});
  const Clip test = test_clip(train::load_dataset(test::data_path("voc2007"), {"val"}), "car");
  // dlib averages its loss over the pictures, so these mostly empty ones need a high cost and a fine stop.
  for (const int boxes : {20, 50, 200}) {
    add_row(fmt::format("{} boxes", boxes), subset(all, "car", boxes), "car", test,
            {.enlarge = false, .cost = 100, .epsilon = 0.005});
  }
}

}  // namespace subcat::bench
