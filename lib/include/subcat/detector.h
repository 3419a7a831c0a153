#pragma once

#include <memory>
#include <string>
#include <vector>

#include "subcat/calibration.h"
#include "subcat/detection.h"
#include "subcat/model.h"
#include "subcat/pyramid.h"

namespace subcat {

struct ScanOptions {
  std::vector<std::string> labels;  ///< Empty for all of the model's.
  int min_height = 0;               ///< In pixels, to the nearest scale; 0 for the default.
  int max_height = 0;               ///< 0 for no limit.
  int threads = 0;                  ///< 0 for all cores. Results do not depend on it.
  /// For fixed cameras: scan again only where the picture has changed. Results then depend on earlier frames.
  bool reuse = false;
  /// Only objects centred in `region`, and not in `mask`, are found, and only the rectangle round what they
  /// leave is scanned. Each is text for parse_areas(); empty for the whole frame, and for none of it.
  std::string region;
  std::string mask;
  bool operator==(const ScanOptions&) const = default;
};

/// 1/11 of the frame and at least 40 pixels, so that cost does not explode with resolution. A mixture's
/// `min_height_factor` scales it.
SUBCAT_API float default_min_height(int frame_height);

/// Of a frame that a decoder has made `factor` times smaller than `width` x `height`. Results are in pixels
/// of that size.
struct ReducedFrom {
  int factor = 1;
  int width = 0;
  int height = 0;
};

/// Finds objects in one stream of frames. It owns scratch memory: use one per thread, and share the model.
class SUBCAT_API Detector {
 public:
  /// Throws Error for an invalid model, a label that it lacks, heights that contradict each other, or a bad
  /// area.
  explicit Detector(std::shared_ptr<const Model> model, const ScanOptions& options = {});
  ~Detector();
  Detector(Detector&& other) noexcept;
  Detector& operator=(Detector&& other) noexcept;

  const std::shared_ptr<const Model>& model() const;
  const ScanOptions& options() const;
  /// The labels that it looks for.
  const std::vector<std::string>& labels() const;
  /// Whether any of those labels needs more of a frame than its luma.
  bool needs_color() const;
  /// With `reuse`, makes the next frame a full scan.
  void forget();

  /// The objects that reach the threshold, most confident first.
  std::vector<Detection> detect(const FrameView& frame, const NmsOptions& options = {});
  /// Those and the weak ones, for tracking and redaction.
  Detections find(const FrameView& frame, const NmsOptions& options = {}, const ReducedFrom& reduced = {});
  /// Labels with other features than the pyramid's compute their own from its frame.
  Detections find(const Pyramid& pyramid, const NmsOptions& options = {});
  /// By what factor a frame of this height could be reduced, and still give what it gives whole.
  int reduction_for(int height) const;

  /// The backends' candidates alone, for calibrate().
  std::vector<Candidate> scan(const FrameView& frame);
  std::vector<Candidate> scan(const Pyramid& pyramid);
  std::vector<Candidate> scan_reduced(const FrameView& frame, int reduction, int width, int height);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace subcat
