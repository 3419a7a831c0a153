#include "report/html.h"

#include <fmt/core.h>
#include <glib.h>

#include <opencv2/core.hpp>

#include "console/console.h"
#include "picture/image_file.h"
#include "picture/jpeg_file.h"

namespace subcat::tool::html {
namespace {

constexpr const char* kStyle =
    "body{font:15px/1.4 system-ui,sans-serif;margin:2em auto;max-width:1400px;padding:0 "
    "1em;color:#222;background:#fff}"
    "h2{border-bottom:2px solid #ddd;margin-top:1.5em}h3{margin:1.2em 0 .4em}"
    ".row{display:flex;flex-wrap:wrap;gap:10px;align-items:flex-end}"
    "figure{margin:0}figcaption{font-size:12px;color:#555}img,svg{display:block}"
    "table{border-collapse:collapse}td,th{padding:2px 8px;text-align:right;border-bottom:1px solid #eee}"
    "td:first-child,th:first-child{text-align:left}code{overflow-wrap:anywhere}";

std::string escaped(const std::string& text) {
  g_autofree char* valid = g_utf8_make_valid(text.c_str(), -1);
  g_autofree char* safe = g_markup_escape_text(valid, -1);
  return safe;
}

}  // namespace

std::string element(const char* tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string page(const std::string& title, const std::string& body, bool sharing) {
  std::string items;
  for (const Warning& warning : warnings_so_far()) {
    items += element("li", !sharing                ? warning.message
                           : warning.cause.empty() ? "There was an error; the terminal has it."
                                                   : "A file or camera: " + warning.cause);
  }
  return fmt::format(
      "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport "
      "content='width=device-width'>\n"
      "{}<style>{}</style>\n{}{}</html>\n",
      element("title", title), kStyle, element("h1", title),
      (items.empty() ? "" : element("h2", "Warnings") + "<ul>" + items + "</ul>\n") + body);
}

std::string row(const std::string& figures) { return "<div class=row>" + figures + "</div>\n"; }

std::string figure(const std::string& content, const std::string& caption) {
  return "<figure>" + content + element("figcaption", caption) + "</figure>";
}

std::string picture(const cv::Mat& pixels, const std::string& title, bool lossless) {
  const std::string bytes = lossless ? train::encode_picture(pixels, ".png") : train::encode_jpeg(pixels, 80);
  g_autofree char* data = g_base64_encode(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  return fmt::format(R"(<img alt="{0}" title="{0}" src="data:image/{1};base64,{2}">)", escaped(title),
                     lossless ? "png" : "jpeg", data);
}

std::string table(const std::vector<std::vector<std::string>>& texts) {
  std::string result = "<table>";
  for (const auto& cells : texts) {
    result += "<tr>";
    for (const std::string& text : cells) result += element(&cells == &texts.front() ? "th" : "td", text);
  }
  return result + "</table>\n";
}

std::string plot(const Plot& data) {
  constexpr int kLeft = 42;
  constexpr int kTop = 8;
  constexpr int kWidth = 190;
  constexpr int kHeight = 140;
  const auto x = [&](double value) {
    return kLeft + kWidth * (value - data.least_x) / (data.most_x - data.least_x);
  };
  const auto y = [&](double value) { return kTop + kHeight * (1 - value); };
  std::string svg = fmt::format("<svg width={} height={} font-size=11 text-anchor=middle fill=#555>",
                                kLeft + kWidth + 14, kTop + kHeight + 32);
  for (const double share : {0.0, 0.5, 1.0}) {
    const double value = data.least_x + share * (data.most_x - data.least_x);
    svg += fmt::format(
        "<path d='M{0} {1}h{2}M{3} {4}v{5}' stroke=#ddd /><text x={3} y={6}>{7:g}</text><text x={8} "
        "y={9}>{10:g}</text>",
        kLeft, y(share), kWidth, x(value), kTop, kHeight, y(0) + 13, value, kLeft - 12, y(share) + 4, share);
  }
  svg += fmt::format("<text x={} y={}>{}</text><text transform='translate(11 {})rotate(-90)'>{}</text>",
                     kLeft + kWidth / 2, y(0) + 27, data.x_label, y(0.5), data.y_label);
  if (data.diagonal)
    svg += fmt::format("<path d='M{} {}L{} {}' stroke=#999 stroke-dasharray=3 />", x(0), y(0), x(1), y(1));
  svg += "<polyline fill=none stroke=#1565c0 stroke-width=2 points='";
  cv::Point2d last(-1, -1);
  for (const cv::Point2d& value : data.line) {
    const cv::Point2d point(x(value.x), y(value.y));
    if (cv::norm(point - last) < 0.5) continue;
    svg += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    last = point;
  }
  svg += "' />";
  for (const cv::Point2d& dot : data.dots)
    svg += fmt::format("<circle cx={:.1f} cy={:.1f} r=3.5 fill=#e65100 />", x(dot.x), y(dot.y));
  return svg + "</svg>";
}

std::string quality_figures(const std::vector<train::Outcome>& outcomes, int positives, float threshold) {
  constexpr int kLeastInBin = 10;
  const auto curve = train::precision_recall(outcomes, positives);
  Plot precision{"recall", "precision"};
  for (const train::CurvePoint& point : curve) precision.line.emplace_back(point.recall, point.precision);
  const train::CurvePoint chosen = train::point_at(curve, threshold);
  precision.dots.emplace_back(chosen.recall, chosen.precision);

  Plot reliability{.x_label = "confidence", .y_label = "share right", .diagonal = true};
  std::vector<std::vector<std::string>> bins = {{"confidence", "share right", "count"}};
  for (const train::ReliabilityBin& bin : train::reliability(outcomes)) {
    if (bin.count < kLeastInBin) continue;
    reliability.dots.emplace_back(bin.mean_confidence, bin.share_right);
    bins.push_back({fmt::format("{:.2f}", bin.mean_confidence), fmt::format("{:.2f}", bin.share_right),
                    std::to_string(bin.count)});
  }
  reliability.line = reliability.dots;
  return row(figure(plot(precision), fmt::format("AP {:.1f}; the dot is the threshold, {:.2f}",
                                                 train::average_precision(curve), threshold)) +
             figure(plot(reliability), "Reliability: the diagonal is ideal") + table(bins));
}

}  // namespace subcat::tool::html
