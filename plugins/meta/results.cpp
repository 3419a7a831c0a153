#include "meta/results.h"

#include <algorithm>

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

void add_timing(Record& record, const Timing& timing) {
  record.analyzed |= timing.has_result();
  if (timing.result == Timing::Result::kLate && GST_CLOCK_TIME_IS_VALID(timing.pts)) {
    record.analyzed_pts = to_seconds(timing.pts);
  }
}

}  // namespace

Results& results_of(GstBuffer* buffer) {
  Results* results = ResultsMeta::find(buffer);
  return results ? *results : ResultsMeta::add(buffer, {});
}

const Results* find_results(GstBuffer* buffer) { return ResultsMeta::find(buffer); }

Summary summarize(const Frame& frame) {
  Summary summary{{.frame = frame.index, .width = frame.info.width, .height = frame.info.height}};
  Record& record = summary.record;
  if (GST_BUFFER_PTS_IS_VALID(frame.buffer)) record.pts = to_seconds(GST_BUFFER_PTS(frame.buffer));
  const Results* results = find_results(frame.buffer);
  if (!results) return summary;
  record.scene = results->scene;
  record.counts = results->counts;
  if (results->analyses.empty()) add_timing(record, results->scene_timing);
  for (const Analysis& analysis : results->analyses) {
    if (analysis.raw) continue;
    if (!record.objects) record.objects.emplace();
    const auto mapping = find_mapping(frame, analysis.source);
    if (!mapping) {
      summary.boxes_lost = true;
      continue;
    }
    add_timing(record, analysis.timing);
    for (const Published& object : analysis.objects) {
      if (!gst_buffer_get_video_region_of_interest_meta_id(frame.buffer, object.roi_id)) continue;
      record.objects->emplace_back(object.detection).box = (*mapping)(object.detection.box);
    }
  }
  if (record.objects) {
    std::stable_sort(record.objects->begin(), record.objects->end(),
                     [](const Detection& a, const Detection& b) { return a.confidence > b.confidence; });
  }
  record.analyzed &= !summary.boxes_lost;
  return summary;
}

}  // namespace subcat::gst
