// Default training on users' kinds of objects, and the paper's question for learned features.
#include <fmt/format.h>
#include <malloc.h>

#include <ctime>
#include <fstream>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <set>

#include "data.h"
#include "picture/image_file.h"
#include "sections.h"
#include "subcat/evaluation.h"
#include "subcat/train.h"

namespace subcat::bench {
namespace {

using train::Dataset;

constexpr std::array kSets = {"kangaroos", "cube", "potholes", "cards", "site-safety"};

Dataset load_set(const std::string& name, const std::string& split) {
  return train::load_dataset(test::data_path("objects") / name, {split});
}

struct Trained {
  std::shared_ptr<const Model> model;
  double cpu_seconds = 0;
  double peak_megabytes = 0;  // Of the whole process.
};

Trained train_on(const Dataset& dataset, const train::TrainingOptions& options = {}) {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  Trained result;
  const std::clock_t start = std::clock();
  result.model = std::make_shared<Model>(train::train_detector_on(dataset, options));
  result.cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  status >> result.peak_megabytes;
  result.peak_megabytes /= 1024;
  return result;
}

// Labels that the model never learned count as 0.
double mean_ap(const std::shared_ptr<const Model>& model, const Dataset& dataset) {
  double sum = 0;
  for (const train::LabelEvaluation& label : train::evaluate(model, dataset, {}))
    sum += train::average_precision(label.curve());
  return sum / static_cast<double>(dataset.label_counts().size());
}

// On one thread, with the pictures as I420 video.
double milliseconds_a_frame(const std::shared_ptr<const Model>& model, const Dataset& dataset) {
  constexpr int kRepeats = 4;
  Clip clip;
  for (const train::Picture& picture : dataset.pictures) {
    cv::Mat frame;
    cv::resize(train::load_color_image(picture.path), frame, {640, 480});
    cv::cvtColor(frame, clip.frames.emplace_back().color, cv::COLOR_BGR2YUV_I420);
  }
  Detector detector(model, {.threads = 1});
  const auto detect = [&](const Still& still) {
    const cv::Mat& planes = still.color;
    return detector.detect({{planes.data, 640, 480, 640},
                            kGrey,
                            {{planes.ptr(480), 320, 240, 320}, {planes.ptr(600), 320, 240, 320}},
                            ColorMatrix::kBt601,
                            ColorRange::kLimited});
  };
  double sum = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) sum += measure(clip, detect).milliseconds;
  return sum / kRepeats;
}

// In percent of the pictures of VOC's val that hold no animal.
double share_fired_on(const std::shared_ptr<const Model>& model) {
  const std::set<std::string> animals = {"bird", "cat", "cow", "dog", "horse", "sheep"};
  Detector detector(model);
  double pictures = 0;
  double fired = 0;
  for (const train::Picture& picture : train::load_dataset(test::data_path("voc2007"), {"val"}).pictures) {
    if (std::ranges::any_of(picture.objects,
                            [&](const train::Object& object) { return animals.contains(object.label); }))
      continue;
    ++pictures;
    fired += detector.detect(train::load_frame(picture.path, true).view()).empty() ? 0 : 1;
  }
  return 100 * fired / pictures;
}

// A row for each title, with a column for each set.
void print_table(const std::vector<std::string>& titles,
                 const std::function<std::vector<double>(const std::string&)>& figures_of) {
  if (!exists(test::data_path("objects")))
    return fmt::print("\nThe sets of objects were skipped: there is no data.\n");
  std::vector<std::vector<double>> rows(titles.size());
  for (const char* name : kSets) {
    const std::vector<double> figures = figures_of(name);
    fmt::print(stderr, "{}: {:.1f}\n", name, fmt::join(figures, " "));
    for (size_t i = 0; i < rows.size(); ++i) rows[i].push_back(figures.at(i));
  }
  fmt::print("\n| | {} | mean |\n|---|--:|--:|--:|--:|--:|--:|\n", fmt::join(kSets, " | "));
  for (size_t i = 0; i < rows.size(); ++i)
    fmt::print("| {} | {:.1f} | {:.1f} |\n", titles[i], fmt::join(rows[i], " | "),
               std::accumulate(rows[i].begin(), rows[i].end(), 0.0) / kSets.size());
}

}  // namespace

void show_objects() {
  std::optional<double> false_alarms;
  print_table({"AP", "CPU seconds to train", "peak MB", "ms a 640x480 frame", "AP from 20 pictures"},
              [&](const std::string& name) {
                Dataset pictures = load_set(name, "train");
                const Dataset val = load_set(name, "val");
                const Trained all = train_on(pictures);
                if (name == "kangaroos") false_alarms = share_fired_on(all.model);
                // Evenly spread, as neighbours are alike.
                std::vector<train::Picture> twenty;
                twenty.reserve(20);
                for (size_t i = 0; i < 20; ++i)
                  twenty.push_back(pictures.pictures[i * pictures.pictures.size() / 20]);
                pictures.pictures = twenty;
                return std::vector{mean_ap(all.model, val),

                                   all.cpu_seconds, all.peak_megabytes, milliseconds_a_frame(all.model, val),
                                   mean_ap(train_on(pictures).model, val)};
              });
  if (false_alarms)
    fmt::print("\nThe kangaroo model fires on {:.1f}% of the pictures of VOC's val that hold no animal.\n",
               *false_alarms);
}

void compare_subcategories() {
  constexpr float kEffort = 0.4F;
  print_table(
      {"K = 1", "K = 3 by aspect ratio", "the same, calibration off", "K = 3 by appearance",
       "the same, calibration off"},
      [](const std::string& name) {
        const Dataset pictures = load_set(name, "train");
        const Dataset val = load_set(name, "val");
        std::vector figures = {
            mean_ap(train_on(pictures, {.subcategories = 1, .effort = kEffort}).model, val)};
        for (const auto start : {train::Initialization::kAspectRatio, train::Initialization::kAppearance}) {
          const auto model =
              train_on(pictures, {.subcategories = 3, .initialization = start, .effort = kEffort}).model;
          const auto raw = std::make_shared<Model>(*model);
          for (Mixture& mixture : raw->mixtures) {
            for (Subcategory& subcategory : mixture.subcategories) subcategory.sigmoid = {};
          }
          figures.insert(figures.end(), {mean_ap(model, val), mean_ap(raw, val)});
        }
        return figures;
      });
}

}  // namespace subcat::bench
