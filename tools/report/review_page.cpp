#include "report/review_page.h"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "picture/color_management.h"
#include "picture/image_file.h"
#include "report/html.h"
#include "video/streams.h"

namespace subcat::tool {

void Review::offer(gst::MappedFrame& redacted, const Record& record, double time, const Doubt& doubt) {
  constexpr size_t kMostMoments = 24;
  constexpr double kApart = 2;  // Seconds between two moments of one video.
  constexpr float kLongestSide = 680;
  const std::string source = record.source.value_or("");
  if (std::exchange(last_source_, source) != source) ++inputs_;
  if (moments_.size() == kMostMoments && doubt.amount <= moments_.back().doubt) return;
  const auto is_near = [&](const Moment& moment) {
    return moment.source == source && std::abs(moment.time - time) < kApart;
  };
  if (std::ranges::any_of(
          moments_, [&](const Moment& moment) { return is_near(moment) && moment.doubt >= doubt.amount; }))
    return;
  std::erase_if(moments_, is_near);

  const float scale = std::min(kLongestSide / static_cast<float>(std::max(record.width, record.height)), 1.F);
  cv::Mat pixels = train::bgr_of(redacted.view(), {cvCeil(scale * static_cast<float>(record.width)),
                                                   cvCeil(scale * static_cast<float>(record.height))});
  pixels = train::to_srgb(pixels, color_space_of(redacted.get()->info));
  const Box& box = doubt.box;
  if (box.area() > 0)
    cv::rectangle(
        pixels,
        cv::Rect2f(scale * box.x - 6, scale * box.y - 6, scale * box.width + 12, scale * box.height + 12),
        {0, 140, 255}, 2);
  std::string place = fmt::format("Input {}", inputs_);
  if (record.frame > 0)
    place += time > 0 ? fmt::format(" at {}:{:04.1f}", static_cast<int>(time) / 60, std::fmod(time, 60))
                      : fmt::format(", page {}", record.frame + 1);
  moments_.insert(std::ranges::upper_bound(moments_, doubt.amount, std::greater(), &Moment::doubt),
                  {doubt.amount, inputs_, source, time, place + ": " + doubt.reason, pixels});
  if (moments_.size() > kMostMoments) moments_.pop_back();
}

std::string Review::page(const std::string& summary) const {
  std::string figures;
  for (const Moment& moment : moments_)
    figures += html::figure(html::picture(moment.pixels, moment.caption), moment.caption);
  return html::page("Redaction review",
                    html::element("p", summary) +
                        html::element("p",
                                      "These are the least certain moments, as they are in the output. Look "
                                      "for anything that is still visible.") +
                        html::row(figures),
                    true);
}

std::map<int, std::string> Review::shown_inputs() const {
  std::map<int, std::string> inputs;
  for (const Moment& moment : moments_) inputs[moment.input] = moment.source;
  return inputs;
}

}  // namespace subcat::tool
