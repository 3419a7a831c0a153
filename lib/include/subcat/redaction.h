#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "subcat/detector.h"
#include "subcat/export.h"

namespace subcat {

/// How redaction scans: down to the smallest size that the model can find, unless a minimum was set.
SUBCAT_API ScanOptions for_redaction(ScanOptions options);
/// How it merges: with no limit on the number of detections.
SUBCAT_API NmsOptions for_redaction(NmsOptions options);

/// The likely heads of those accepted `people` who have none of the accepted `faces`, labelled "head".
SUBCAT_API std::vector<Detection> heads_without_faces(std::span<const Detection> people,
                                                      std::span<const Detection> faces);

/// Added on each side of a box, as a share of its size.
inline constexpr double kRedactionMargin = 0.2;

/// Gathers what any number of detectors and trackers know of one picture, and decides what to hide in it.
class SUBCAT_API Cover {
 public:
  /// The most that weak detections may add to the hidden part, as a share of the picture.
  static constexpr float kWeakShare = 0.25F;

  /// A detection that reaches its label's operating point is not weak, whatever threshold sorted `found`.
  void add(const Model& model, const Detections& found);
  void add(std::span<const Detection> tracked);

  /// Every accepted and tracked box, and the weak ones that are likeliest for their area, with margins.
  std::vector<Box> areas(int width, int height, double margin = kRedactionMargin) const;

 private:
  Detections all_;
};

/// Large areas go last, so that a small one's finer blocks never show through.
SUBCAT_API std::vector<Box> in_hiding_order(std::vector<Box> areas);

enum class RedactionMethod { kBlur, kPixelate, kFill };

/// One 8-bit colour component of a frame, planar or packed.
struct Component {
  uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  int step = 1;  ///< Bytes from one sample to the next.
  ptrdiff_t stride = 0;
  uint8_t black = 0;
};

/// Overwrites every sample that `area`, in the component's own coordinates, touches. Blurring and pixelating
/// keep only the means of a grid that is 4 blocks across its shorter side, so nothing finer can be recovered.
SUBCAT_API void redact(const Component& component, const Box& area, RedactionMethod method);

}  // namespace subcat
