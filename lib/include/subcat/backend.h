// The seam between the kinds of detector: a frame goes in, and candidates come out. Calibration, NMS and all
// that follows them are the same for every kind.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "subcat/detection.h"
#include "subcat/image.h"

namespace subcat {

struct Mixture;
struct Model;
class Pyramid;

/// All heights are in pixels of `frame`.
struct ScanRequest {
  FrameView frame;
  std::vector<float> min_heights;    ///< For each label of the model: the least that must be looked for.
  float max_height = 0;              ///< 0 for no limit.
  float least_reported = 0;          ///< Lower boxes are not wanted, even if they cost nothing to find.
  const Pyramid* pyramid = nullptr;  ///< Features of this frame that another scan may have computed.
  /// If set, all else is as in the frame before, and what was found there may be reused.
  const std::vector<Box>* changes = nullptr;
  int64_t frames_reused = 0;  ///< Since the last request without `changes`.
  /// If set, gets the features under each candidate's root template. `changes` must then be null.
  std::vector<std::vector<uint8_t>>* windows = nullptr;

  /// One level is scanned whole on every second frame, which catches changes too faint to be noticed.
  bool scans_whole(int level, int levels) const {
    return !changes || (frames_reused % 2 == 0 && frames_reused / 2 % levels == level);
  }
};

/// Runs a backend on one stream of frames, and owns the scratch memory for that.
class Scanner {
 public:
  virtual ~Scanner() = default;
  /// Appends to `found`. It works on the threads of the caller's oneTBB arena.
  virtual void scan(const ScanRequest& request, std::vector<Candidate>& found) = 0;
};

/// What finds a label's candidates: templates on HOG, or a network. It is immutable, and shared.
class SUBCAT_API Backend {
 public:
  virtual ~Backend() = default;

  /// For some labels of `model`, by index, which all have this backend. It borrows the model.
  virtual std::unique_ptr<Scanner> make_scanner(const Model& model, std::vector<int> labels) const = 0;
  /// Throws Error with the cause unless it can run the mixture safely.
  virtual void validate(const Mixture& mixture) const = 0;
  virtual bool needs_color(const Mixture& mixture) const = 0;
  /// The least height for which a frame is scanned at its own size. 0 if frames must come to it unreduced.
  virtual float native_height(const Mixture& mixture) const = 0;
  /// Whether a score is the logit of the box's IoU with an object. If not, it is an SVM's margin.
  virtual bool predicts_iou() const = 0;
  /// Templates take a byte of a window over this for its value.
  virtual float feature_scale(const Mixture& mixture) const = 0;
  /// A few words for people.
  virtual std::string describe() const = 0;
  virtual bool equals(const Backend& other) const = 0;
};

/// The paper's method: a cascade of templates that slide over a pyramid of the mixture's `extractor`.
SUBCAT_API const std::shared_ptr<const Backend>& hog_backend();

/// A shared pointer that starts as hog_backend(), and compares what it points to.
struct SharedBackend : std::shared_ptr<const Backend> {
  SharedBackend() : shared_ptr(hog_backend()) {}
  template <typename Kind>
  SharedBackend(std::shared_ptr<Kind> backend) : shared_ptr(std::move(backend)) {}

  bool operator==(const SharedBackend& other) const { return get() == other.get() || get()->equals(*other); }
};

}  // namespace subcat
