#include "meta/foreign.h"

#include <algorithm>
#include <set>

#include "meta/analytics.h"
#include "meta/geometry.h"
#include "meta/publishing.h"

namespace subcat::gst {
namespace {

using Roi = GstVideoRegionOfInterestMeta;

// Those that none of our analyses published. Other elements seldom set ids, so theirs are made distinct.
std::vector<Roi*> foreign_rois(const Frame& frame) {
  std::map<int, GQuark> own;
  std::set<int> taken;
  for (const Analysis& analysis : results_of(frame.buffer).analyses) {
    for (const Published& object : analysis.objects) {
      own[object.roi_id] = g_quark_from_string(object.detection.label.c_str());
      taken.insert(object.roi_id);
    }
  }
  std::vector<Roi*> rois = rois_of(frame.buffer);
  std::erase_if(rois, [&](const Roi* roi) {
    return own.contains(roi->id) && own[roi->id] == roi->roi_type && own.erase(roi->id) > 0;
  });
  std::vector<Roi*> clashing;
  std::ranges::copy_if(rois, std::back_inserter(clashing),
                       [&](const Roi* roi) { return roi->id < 0 || !taken.insert(roi->id).second; });
  int next = 0;
  for (Roi* roi : clashing) {
    while (!taken.insert(next).second) ++next;
    roi->id = next;
  }
  return rois;
}

Detection detection_of(Roi& roi) {
  double confidence = 1;
  const char* label = g_quark_to_string(roi.roi_type);
  if (const GstStructure* details = gst_video_region_of_interest_meta_get_param(&roi, "detection")) {
    gst_structure_get_double(details, "confidence", &confidence);
    if (!label || !*label) label = gst_structure_get_string(details, "label");
  }
  // A box that begins left of the frame has been stored as unsigned.
  const auto pixels = [](guint value) { return static_cast<float>(static_cast<int>(value)); };
  return {.label = label ? label : "",
          .confidence = static_cast<float>(confidence),
          .box = {pixels(roi.x), pixels(roi.y), pixels(roi.w), pixels(roi.h)}};
}

// Stock scalers stretch ROIs over the borders that they add, and movers leave them where they were. Which of
// those lie after the other detector is not always known.
void add_doubts_of_geometry(const Frame& frame, Analysis& analysis) {
  const std::vector<Hop> hops = hops_upstream(frame.element);
  const std::vector<size_t> detectors = other_detectors(frame.element, hops).places;
  const Box whole{0, 0, static_cast<float>(frame.info.width), static_cast<float>(frame.info.height)};
  Point share{1, 1};
  for (size_t i = 0; i < (detectors.empty() ? hops.size() : detectors.back()); ++i) {
    if (hops[i].moves_pixels() && !detectors.empty() && i < detectors.front())
      analysis.doubts.lost_in = hops[i].factory();
    const Point own = share_within_borders(hops[i]);
    if (own == Point{1, 1}) continue;
    share = {share.x * own.x, share.y * own.y};
    for (Detection object : analysis.detections.accepted) {
      const Box box = frame.picture.to_frame(object.box);
      object.box = frame.picture.to_picture(Box::around(std::lerp(whole.center_x(), box.center_x(), share.x),
                                                        std::lerp(whole.center_y(), box.center_y(), share.y),
                                                        share.x * box.width, share.y * box.height));
      analysis.doubts.elsewhere.push_back(std::move(object));
    }
  }
}

}  // namespace

void ForeignBoxes::adopt(const Frame& frame, bool expected) {
  const std::vector<Analysis>& known = results_of(frame.buffer).analyses;
  if (std::ranges::any_of(known, &Analysis::is_foreign)) return;
  std::vector<Published> found;
  for (Roi* roi : foreign_rois(frame)) found.push_back({detection_of(*roi), roi->id});
  const bool said_empty = read_analytics(frame.buffer, found);
  // ROIs that have outlived our own results may be anywhere.
  if ((!said_empty && found.empty() && !seen_ && !expected) || !explain_missing_results(frame).empty())
    return;
  seen_ = true;

  static const auto search = std::make_shared<const Search>();
  Analysis analysis{.search = search, .raw = false};
  analysis.origin.result = Timing::Result::kOwn;
  analysis.origin.moment = frame;
  std::ranges::stable_sort(found, std::greater(),
                           [](const Published& object) { return object.detection.confidence; });
  std::set<int> taken;
  for (const Roi* roi : rois_of(frame.buffer)) taken.insert(roi->id);
  int next = 0;
  for (Published& object : found) {
    Detection& detection = object.detection;
    const Box box = clipped(detection.box, frame.info.width, frame.info.height);
    if (!(box.area() > 0)) continue;
    g_autofree char* label =
        g_utf8_make_valid(detection.label.empty() ? "object" : detection.label.c_str(), -1);
    detection.label = label;
    detection.label_id = static_cast<int>(g_str_hash(label) % 1024);
    detection.confidence = std::fmax(std::fmin(detection.confidence, 1.F), 0.F);
    while (object.roi_id < 0 && !taken.insert(next).second) ++next;
    if (object.roi_id < 0) add_roi(frame, detection, box, object.roi_id = next);
    detection.box = frame.picture.to_picture(box);
    analysis.detections.accepted.push_back(detection);
    analysis.objects.push_back(object);
    constexpr size_t kMostLabels =
        1000;  // Some elements put a text that they have read in the label's place.
    if (labels_.size() < kMostLabels) labels_.insert(detection.label);
  }
  analysis.doubts = {said_empty, labels_};
  add_doubts_of_geometry(frame, analysis);
  mark_geometry(frame, analysis.source);
  results_of(frame.buffer).analyses.push_back(std::move(analysis));
}

}  // namespace subcat::gst
