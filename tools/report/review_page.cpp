#include "report/review_page.h"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "report/html.h"
#include "train/data/image_file.h"

namespace subcat::tool {

void Review::offer(const FrameView& redacted, const Record& record, double time, const Doubt& doubt) {
  constexpr size_t kMostMoments = 24;
  constexpr double kApart = 2;  // Seconds between two moments of one video.
  constexpr float kLongestSide = 680;
  const std::string source = record.source.value_or("");
  if (moments_.size() == kMostMoments && doubt.amount <= moments_.back().doubt) return;
  const auto is_near = [&](const Moment& moment) {
    return moment.source == source && std::abs(moment.time - time) < kApart;
  };
  if (std::ranges::any_of(
          moments_, [&](const Moment& moment) { return is_near(moment) && moment.doubt >= doubt.amount; }))
    return;
  std::erase_if(moments_, is_near);

  const float scale = std::min(kLongestSide / static_cast<float>(std::max(record.width, record.height)), 1.F);
  cv::Mat pixels = train::bgr_of(redacted, {cvCeil(scale * static_cast<float>(record.width)),
                                            cvCeil(scale * static_cast<float>(record.height))});
  const Box& box = doubt.box;
  if (box.area() > 0)
    cv::rectangle(
        pixels,
        cv::Rect2f(scale * box.x - 6, scale * box.y - 6, scale * box.width + 12, scale * box.height + 12),
        {0, 140, 255}, 2);
  const std::string place = record.frame == 0 ? source
                                              : fmt::format("{} at {}:{:04.1f}", source,
                                                            static_cast<int>(time) / 60, std::fmod(time, 60));
  moments_.insert(std::ranges::upper_bound(moments_, doubt.amount, std::greater(), &Moment::doubt),
                  {doubt.amount, source, time, place + ": " + doubt.reason, pixels});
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
                        html::row(figures));
}

}  // namespace subcat::tool
