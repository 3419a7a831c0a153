// Each prints Markdown tables.
#pragma once

#include "clip.h"
#include "subcat/detector.h"

namespace subcat::bench {

void compare_features();
void compare_detectors();
void show_network();
void compare_scenes();
void compare_reuse();
void compare_scaling();
void show_stages();
void compare_cascade();
void show_live();
void show_adaptation();
void compare_training();
void compare_data_sizes();
void show_objects();
void compare_subcategories();

/// Every tenth frame of vtest.avi, at 640x480.
inline const Clip& vga() {
  static const Clip clip = vtest().every(10).resized({640, 480});
  return clip;
}

inline constexpr NmsOptions kEverything{.threshold = 0};
Contender detector(const std::string& model, const ScanOptions& options,
                   const NmsOptions& merge = kEverything);

}  // namespace subcat::bench
