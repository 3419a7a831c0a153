#include "meta/results.h"

#include <algorithm>

#include "base/neighbours.h"
#include "meta/geometry.h"
#include "meta/value_meta.h"

namespace subcat::gst {
namespace {

struct ResultsTraits {
  using Value = Results;
  static constexpr const char* kName = "SubcatResultsMeta";
  static constexpr std::array<const char*, 1> kTags = {nullptr};
  static bool rescale(Results& /*results*/, const GstVideoInfo& /*from*/, const GstVideoInfo& /*to*/) {
    return true;
  }
};
using ResultsMeta = ValueMeta<ResultsTraits>;

void add_origin(Record& record, const Origin& origin) {
  record.analyzed |= origin.has_result();
  if (origin.result == Timing::Result::kLate && origin.moment.pts) record.analyzed_pts = origin.moment.pts;
}

}  // namespace

Results& results_of(GstBuffer* buffer) {
  Results* results = ResultsMeta::find(buffer);
  return results ? *results : ResultsMeta::add(buffer, {});
}

std::vector<GstVideoRegionOfInterestMeta*> rois_of(GstBuffer* buffer) {
  std::vector<GstVideoRegionOfInterestMeta*> rois;
  gpointer state = nullptr;
  while (GstMeta* meta =
             gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
    rois.push_back(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta));
  return rois;
}

std::set<int> roi_ids(GstBuffer* buffer) {
  std::set<int> ids;
  for (const GstVideoRegionOfInterestMeta* roi : rois_of(buffer)) ids.insert(roi->id);
  return ids;
}

Summary summarize(const Frame& frame) {
  Summary summary{
      {.frame = frame.index, .pts = frame.pts, .width = frame.info.width, .height = frame.info.height}};
  Record& record = summary.record;
  const Results* results = ResultsMeta::find(frame.buffer);
  if (!results) return summary;
  record.scene = results->scene;
  record.counts = results->counts;
  if (results->analyses.empty()) add_origin(record, results->scene_origin);
  const std::set<int> present = roi_ids(frame.buffer);
  for (const Analysis& analysis : results->analyses) {
    if (analysis.raw) continue;
    if (!record.objects) record.objects.emplace();
    const auto mapping = find_mapping(frame, analysis.source);
    if (!mapping) {
      summary.boxes_lost = true;
      continue;
    }
    // Beside a detector of ours, other boxes do not make a frame an analysed one.
    if (!analysis.is_foreign() || results->analyses.size() == 1) add_origin(record, analysis.origin);
    for (const Published& object : analysis.objects) {
      if (!present.contains(object.roi_id)) continue;
      record.objects->emplace_back(object.detection).box = mapping->to_frame(object.detection.box);
    }
    const std::vector<Detection>& accepted = analysis.detections.accepted;
    for (size_t i = analysis.objects.size(); !analysis.tracked && i < accepted.size(); ++i)
      summary.unreported.emplace_back(accepted[i]).box = mapping->to_frame(accepted[i].box);
  }
  if (record.objects) {
    std::stable_sort(record.objects->begin(), record.objects->end(),
                     [](const Detection& a, const Detection& b) { return a.confidence > b.confidence; });
  }
  record.analyzed &= !summary.boxes_lost;
  return summary;
}

std::string explain_loss(const Frame& frame) {
  const Results* results = ResultsMeta::find(frame.buffer);
  const auto is_lost = [&](const Analysis& analysis) { return !find_mapping(frame, analysis.source); };
  return results && std::ranges::any_of(results->analyses, is_lost) ? explain_lost_boxes(frame)
                                                                    : explain_missing_results(frame);
}

std::string explain_missing_results(const Frame& frame) {
  const Results* results = ResultsMeta::find(frame.buffer);
  const auto detectors = std::ranges::count_if(hops_upstream(frame.element), &Hop::is_detector);
  return detectors > (results ? std::ranges::count(results->analyses, false, &Analysis::is_foreign) : 0)
             ? explain_lost_boxes(frame)
             : "";
}

}  // namespace subcat::gst
