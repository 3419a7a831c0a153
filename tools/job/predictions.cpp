#include "job/predictions.h"

#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "picture/image_file.h"

namespace subcat::tool {
namespace {

// It is greatest for boxes that are as likely wrong as right. A frame with none may still show what was
// missed.
double doubt_of(const Detections& found) {
  double doubt = 0.1;
  for (const auto* list : {&found.accepted, &found.weak}) {
    for (const Detection& object : *list) doubt += 4 * object.confidence * (1 - object.confidence);
  }
  return std::sqrt(doubt);
}

}  // namespace

void Predictions::find_nearest(Choice& choice) const {
  choice.nearest = 1e9;
  for (const Choice& other : choices_) {
    if (&other != &choice)
      choice.nearest = std::min(choice.nearest, 1 + cv::norm(choice.thumbnail, other.thumbnail));
  }
}

void Predictions::add(const JobFrame& frame, const Detections& found) {
  const Record& record = frame.record;
  train::Picture picture{.path = record.source.value_or(""), .width = record.width, .height = record.height};
  for (const Detection& object : found.accepted) picture.objects.push_back({object.label, object.box});
  if (!frame.file.empty()) {
    picture.name = frame.name;
    picture.path = frame.file;
    return dataset_.pictures.push_back(std::move(picture));
  }

  picture.name = fmt::format("{}-{:06}.jpg", record.camera.value_or(frame.name.stem()), record.frame);
  Choice& added =
      choices_.emplace_back(Choice{picture, {}, train::bgr_of(frame.view, {32, 24}), doubt_of(found)});
  find_nearest(added);
  for (Choice& other : std::span(choices_).first(choices_.size() - 1))
    other.nearest = std::min(other.nearest, 1 + cv::norm(other.thumbnail, added.thumbnail));
  // The frame that adds least goes: one that is sure, or like another.
  if (choices_.size() > frames_each_) {
    const auto least = std::ranges::min_element(choices_.rbegin(), choices_.rend(), {}, &Choice::worth);
    const cv::Mat gone = least->thumbnail;
    choices_.erase(std::next(least).base());
    for (Choice& other : choices_) {
      if (1 + cv::norm(other.thumbnail, gone) <= other.nearest) find_nearest(other);
    }
  }
  if (choices_.back().jpeg.empty()) choices_.back().jpeg = train::encode_picture(frame.picture(), ".jpg");
}

void Predictions::end_input() {
  for (Choice& choice : choices_)
    dataset_.pictures.emplace_back(std::move(choice.picture)).path = stored_.keep(choice.jpeg);
  choices_.clear();
}

}  // namespace subcat::tool
