#include <fmt/core.h>

#include <opencv2/dpm.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <sstream>

#include "data.h"
#include "io/files.h"
#include "io/text.h"
#include "rivals.h"

namespace subcat::bench {
namespace {

cv::Mat enlarged(const cv::Mat& frame, float factor) {
  cv::Mat result = frame;
  if (factor != 1) cv::resize(frame, result, {}, factor, factor);
  return result;
}

Detection scored(const cv::Rect2f& rect, double score, float factor) {
  return {.confidence = static_cast<float>(score),
          .box = {rect.x / factor, rect.y / factor, rect.width / factor, rect.height / factor}};
}

// Greedy suppression, which also sorts.
std::vector<Detection> best_first(std::vector<Detection> all, float max_iou = 1) {
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.confidence > b.confidence; });
  std::vector<Detection> kept;
  for (const Detection& object : all) {
    const auto covers = [&](const Detection& better) { return iou(better.box, object.box) > max_iou; };
    if (std::none_of(kept.begin(), kept.end(), covers)) kept.push_back(object);
  }
  return kept;
}

void lower_numbers(std::string& xml, const std::string& tag) {
  const size_t first = xml.find('<' + tag + '>') + tag.size() + 2;
  const size_t length = xml.find("</" + tag) - first;
  std::istringstream words(xml.substr(first, length));
  std::string lowered;
  for (std::string word; words >> word;)
    lowered += word.starts_with('<') ? word : fmt::format(" {:.6f} ", std::stod(word) - 1);
  xml.replace(first, length, lowered);
}

}  // namespace

Contender opencv_hog(bool thorough) {
  auto hog = std::make_shared<cv::HOGDescriptor>();
  hog->setSVMDetector(cv::HOGDescriptor::getDefaultPeopleDetector());
  return [hog, thorough](const Still& frame) {
    const float factor = thorough ? 2 : 1;
    std::vector<cv::Rect> windows;
    std::vector<double> scores;
    hog->detectMultiScale(enlarged(frame.grey, factor), windows, scores, thorough ? -0.5 : 0, {8, 8}, {},
                          thorough ? 1.1 : std::exp2(0.2), 0);
    std::vector<Detection> found;
    for (size_t i = 0; i < windows.size(); ++i) {
      Box& box = found.emplace_back(scored(windows[i], scores[i], factor)).box;
      box = Box::around(box.center_x(), box.center_y(), 0.6F * box.width, 0.75F * box.height);  // The body.
    }
    return best_first(found, 0.3F);
  };
}

Contender opencv_dpm(bool thorough) {
  const auto file = test::data_path("peers/inriaperson.xml");
  if (!exists(file)) return {};
  std::string xml = read_file(file, kMaxSmallFileBytes);
  for (const char* tag : {"ScoreThreshold", "PrunThreshold"}) {
    if (thorough) lower_numbers(xml, tag);
  }
  const std::string copy = cv::tempfile(".xml");
  write_file_atomically(copy, xml);
  const auto dpm = cv::dpm::DPMDetector::create({copy});
  std::filesystem::remove(copy);
  return [dpm, thorough](const Still& frame) {
    const float factor = thorough ? 2 : 1;
    cv::Mat pixels = enlarged(frame.color, factor);
    std::vector<cv::dpm::DPMDetector::ObjectDetection> objects;
    dpm->detect(pixels, objects);
    std::vector<Detection> found;
    found.reserve(objects.size());
    for (const auto& object : objects) found.push_back(scored(object.rect, object.score, factor));
    return best_first(found);
  };
}

}  // namespace subcat::bench
