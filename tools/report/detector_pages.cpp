#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "picture/image_file.h"
#include "picture/likeness.h"
#include "report/html.h"
#include "report/pages.h"
#include "subcat/glyphs.h"
#include "subcat/model.h"

namespace subcat::tool {
namespace {

constexpr int kSide = 150;  // The longer side of every small picture.
constexpr size_t kExamples = 6;
constexpr int kMostInMean = 100;
constexpr size_t kWorst = 16;

cv::Scalar mark_color() { return {0, 150, 255}; }

cv::Size fitted(float width, float height) {
  const float scale = kSide / std::max(width, height);
  return {std::max(cvRound(width * scale), 1), std::max(cvRound(height * scale), 1)};
}

cv::Mat cut(const train::Picture& picture, const Box& area, cv::Size size) {
  const cv::Mat pixels = train::load_color_image(picture.path, picture.upright);
  const cv::Rect rect =
      cv::Rect(cv::Rect2f(area.x, area.y, std::max(area.width, 1.F), std::max(area.height, 1.F)));
  const cv::Rect inside = rect & cv::Rect({}, pixels.size());
  cv::Mat result;
  cv::resize(inside.empty() ? pixels : pixels(inside), result, size, 0, 0, cv::INTER_AREA);
  return result;
}

// The box, outlined, with some of its surroundings.
std::string box_in_context(const train::Picture& picture, const Box& box, const std::string& caption) {
  const float margin = 0.5F * std::sqrt(box.area());
  const Box area =
      clipped(Box::around(box.center_x(), box.center_y(), box.width + margin, box.height + margin),
              picture.width, picture.height);
  cv::Mat pixels = cut(picture, area, fitted(area.width, area.height));
  const float scale = kSide / std::max(area.width, area.height);
  cv::rectangle(
      pixels,
      cv::Rect2f((box.x - area.x) * scale, (box.y - area.y) * scale, box.width * scale, box.height * scale),
      mark_color(), 2);
  return html::figure(html::picture(pixels, picture.path.string()), caption);
}

std::string template_figures(const Subcategory& s) {
  const int fine_cell = std::max(7, kSide / (2 * std::max(s.root.columns, s.root.rows)));
  const auto glyphs = [](const Filter& filter, int cell, const char* caption) {
    return html::figure(html::picture(train::as_mat(draw_glyphs(filter, cell).view()), caption, true),
                        caption);
  };
  std::string figures = glyphs(s.root, 2 * fine_cell, "root");
  if (!s.fine.empty()) figures += glyphs(s.fine, fine_cell, "fine");
  if (!s.parts.empty()) {
    cv::Mat canvas = cv::Mat::zeros(2 * fine_cell * s.root.rows, 2 * fine_cell * s.root.columns, CV_8UC3);
    for (const Part& part : s.parts) {
      const Image drawn = draw_glyphs(part.filter, fine_cell);
      const cv::Rect place(part.anchor.x * fine_cell, part.anchor.y * fine_cell, drawn.width(),
                           drawn.height());
      cv::cvtColor(train::as_mat(drawn.view()), canvas(place), cv::COLOR_GRAY2BGR);
      cv::rectangle(canvas, place, mark_color());
    }
    figures += html::figure(html::picture(canvas, "parts", true), "parts");
  }
  return figures;
}

std::string sigmoid_figure(const Subcategory& s, double reach) {
  html::Plot sigmoid{.x_label = "score", .y_label = "expected IoU", .least_x = -reach, .most_x = reach};
  for (int step = -30; step <= 30; ++step)
    sigmoid.line.emplace_back(reach * step / 30, s.sigmoid(static_cast<float>(reach * step / 30)));
  return html::figure(html::plot(sigmoid),
                      fmt::format("sigmoid: A = {:.2f}, B = {:.2f}", s.sigmoid.a, s.sigmoid.b));
}

std::string example_figures(int index, const train::Dataset& dataset, const train::LabelEvaluation& result) {
  cv::Mat sum;
  int count = 0;
  std::string best;
  for (const auto& [picture, detection, right] : result.detections) {
    if (!right || detection.subcategory != index || count == kMostInMean) continue;
    if (sum.empty()) sum = cv::Mat::zeros(fitted(detection.box.width, detection.box.height), CV_32FC3);
    const cv::Mat pixels = cut(dataset.pictures[picture], detection.box, sum.size());
    cv::accumulate(pixels, sum);
    if (static_cast<size_t>(count++) < kExamples) {
      best += html::figure(html::picture(pixels, dataset.pictures[picture].path.string()),
                           fmt::format("{:.2f}", detection.confidence));
    }
  }
  if (count == 0) return {};
  sum.convertTo(sum, CV_8UC3, 1.0 / count);
  return html::figure(html::picture(sum, "mean image"), fmt::format("mean of {}", count)) + best;
}

}  // namespace

std::string describe_second_level(const Subcategory& subcategory) {
  if (!subcategory.parts.empty()) {
    const Filter& part = subcategory.parts.front().filter;
    return fmt::format("{} parts of {}x{}", subcategory.parts.size(), part.columns, part.rows);
  }
  return subcategory.fine.empty()
             ? "none"
             : fmt::format("rigid {}x{}", subcategory.fine.columns, subcategory.fine.rows);
}

std::string model_page(const std::string& name, const Model& model, const train::Dataset& dataset,
                       const std::vector<train::LabelEvaluation>& results) {
  std::string body;
  if (results.empty())
    body = html::element(
        "p", "A model holds no pictures. Name a data set after it to see mean images and examples.");
  for (const Mixture& mixture : model.mixtures) {
    body += html::element("h2", mixture.label) +
            html::element("p", "Features: " + mixture.backend->describe()) +
            html::element("code", train::without_trained_pictures(mixture.training));
    const bool hog = mixture.backend == SharedBackend();  // Only its templates can be drawn.
    const auto result =
        std::find_if(results.begin(), results.end(), [&](const auto& r) { return r.label == mixture.label; });
    for (int k = 0; k < std::ssize(mixture.subcategories); ++k) {
      const Subcategory& s = mixture.subcategories[k];
      body +=
          html::element("h3", fmt::format("Subcategory {}: {} examples, root {}x{}, second level {}", k,
                                          s.examples, s.root.columns, s.root.rows, describe_second_level(s)));
      std::string examples = result == results.end() ? "" : example_figures(k, dataset, *result);
      if (hog && examples.empty() && !s.prototype.empty()) {
        const int cell = std::max(14, kSide / std::max(s.root.columns, s.root.rows));
        examples = html::figure(
            html::picture(train::as_mat(draw_glyphs(s.prototype, cell).view()), "mean features", true),
            "mean example");
      }
      body += html::row((hog ? template_figures(s) : "") + sigmoid_figure(s, hog ? 1.5 : 4) + examples);
    }
  }
  return html::page(name, body);
}

std::string evaluation_page(const std::string& name, const train::Dataset& dataset,
                            const std::vector<train::LabelEvaluation>& results) {
  std::string body;
  for (const train::LabelEvaluation& result : results) {
    body += html::element("h2", fmt::format("{}: {} objects in {} pictures", result.label, result.objects,
                                            dataset.pictures.size()));
    body += html::quality_figures(result.outcomes(), result.objects, result.threshold);
    std::string alarms;
    size_t shown = 0;
    for (const auto& [picture, detection, right] : result.detections) {
      if (right || shown++ >= kWorst) continue;
      alarms += box_in_context(dataset.pictures[picture], detection.box,
                               fmt::format("{:.2f}", detection.confidence));
    }
    body += html::element("h3", "The most confident false alarms") + html::row(alarms);
    std::string misses;
    for (size_t i = 0; i < std::min(kWorst, result.misses.size()); ++i) {
      const auto& [picture, box] = result.misses[i];
      misses +=
          box_in_context(dataset.pictures[picture], box, fmt::format("{:.0f}x{:.0f}", box.width, box.height));
    }
    body +=
        html::element("h3", fmt::format("The largest of {} misses at the threshold", result.misses.size())) +
        html::row(misses);
  }
  return html::page("Evaluation of " + name, body);
}

}  // namespace subcat::tool
