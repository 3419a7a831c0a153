#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "picture/image_file.h"
#include "report/html.h"
#include "report/pages.h"

namespace subcat::tool {
namespace {

struct Ranked {
  float confidence = 0;
  size_t picture = 0;
  std::string caption;
};

std::string best_pictures(std::vector<Ranked> ranked, size_t count, const train::SceneSet& set) {
  constexpr int kHeight = 110;
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Ranked& a, const Ranked& b) { return a.confidence > b.confidence; });
  ranked.resize(std::min(count, ranked.size()));
  std::string figures;
  for (const Ranked& entry : ranked) {
    const std::filesystem::path& path = set.pictures[entry.picture].path;
    cv::Mat pixels = train::load_color_image(path);
    cv::resize(pixels, pixels, {std::clamp(kHeight * pixels.cols / pixels.rows, 1, 3 * kHeight), kHeight}, 0,
               0, cv::INTER_AREA);
    figures += html::figure(html::picture(pixels, path.string()),
                            fmt::format("{:.2f} {}", entry.confidence, entry.caption));
  }
  return html::row(figures);
}

}  // namespace

std::string model_page(const std::string& name, const SceneModel& model, const train::SceneSet& set,
                       const std::vector<SceneReading>& readings) {
  constexpr size_t kPictures = 8;
  std::map<std::pair<int, int>, std::vector<Ranked>> members;  // By label and subcategory.
  for (size_t i = 0; i < readings.size(); ++i) {
    for (const int label : set.pictures[i].labels) {
      const SceneScore& score = readings[i].scores[label];
      members[{label, score.subcategory}].push_back({score.confidence, i, set.pictures[i].fine_label});
    }
  }
  std::string body = html::element("code", train::without_trained_pictures(model.training));
  if (readings.empty())
    body += html::element(
        "p", "A model holds no pictures. Name a folder of them after it to see each subcategory's.");
  for (int l = 0; l < std::ssize(model.labels); ++l) {
    const SceneLabel& label = model.labels[l];
    body += html::element("h2", label.name);
    for (int k = 0; k < std::ssize(label.subcategories); ++k) {
      const SceneSubcategory& s = label.subcategories[k];
      body += html::element("h3", fmt::format("{} / {}: {} training pictures", label.name,
                                              s.name.empty() ? std::to_string(k) : s.name, s.examples));
      body += best_pictures(members[{l, k}], kPictures, set);
    }
  }
  return html::page(name, body);
}

std::string evaluation_page(const std::string& name, const train::SceneSet& set,
                            const std::vector<SceneReading>& readings) {
  constexpr size_t kMistakes = 24;
  const train::SceneEvaluation result = train::evaluate_scenes(readings, set);
  std::vector<std::vector<std::string>> rows = {{"label", "AP", "accuracy"}};
  for (size_t column = 0; column < set.labels.size(); ++column) rows[0].push_back(std::to_string(column + 1));
  for (size_t i = 0; i < result.labels.size(); ++i) {
    const int label = result.labels[i];
    rows.push_back({fmt::format("{} {}", label + 1, set.labels[label]),
                    fmt::format("{:.1f}", result.average_precisions[i]),
                    fmt::format("{:.1f}%", result.accuracies[i])});
    for (const int count : result.confusion[label])
      rows.back().push_back(count == 0 ? "" : std::to_string(count));
  }
  std::vector<train::Outcome> outcomes;
  std::vector<Ranked> mistakes;
  for (size_t i = 0; i < readings.size(); ++i) {
    const SceneScore best = readings[i].decide().scores.front();
    const std::vector<int>& truth = set.pictures[i].labels;
    const bool right =
        std::any_of(truth.begin(), truth.end(), [&](int label) { return set.labels[label] == best.label; });
    outcomes.push_back({best.confidence, right});
    if (!right)
      mistakes.push_back({best.confidence, i, fmt::format("{}, not {}", best.label, set.labels[truth[0]])});
  }
  return html::page(
      "Evaluation of " + name,
      html::element("h2", fmt::format("Mean AP {:.1f}, mean accuracy {:.1f}%",
                                      result.mean_average_precision(), result.mean_accuracy())) +
          html::element("p", "The numbered columns count the pictures taken for that label.") +
          html::table(rows) + html::element("h2", "The best label of each picture") +
          html::quality_figures(outcomes, static_cast<int>(outcomes.size()),
                                readings.front().model->threshold) +
          html::element("h2", "The most confident mistakes") + best_pictures(mistakes, kMistakes, set));
}

}  // namespace subcat::tool
