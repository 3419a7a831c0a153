#pragma once

#include "train/net/composition.h"

namespace subcat::train {

/// How often each thing is done to a crop.
struct Augmentation {
  float background = 0.17F;
  float on_object = 0.7F;
  float shrink = 0.2F;
  float rotate = 0.4F;
  float degrees = 12;
  float mosaic = 0.8F;
  float mixup = 0.3F;
  float degrade = 0.2F;
  float tile = 0;

  // What cameras meet, and photos seldom show.
  float copy_paste = 0;
  float occlude = 0;
  float bad_light = 0;
  float face_mask = 0;
  float infrared = 0;
  float low_resolution = 0;
  float motion_blur = 0;
  float close_up = 0;
  float compress = 0;
  float turn = 0;
};

/// Those from `occlude` on. Masks are drawn on the objects of `face_label`.
void add_camera_faults(LabelledCrop& crop, const Augmentation& chances, int face_label, Random& random);

}  // namespace subcat::train
