// What cameras meet, and the training photos seldom show.
#pragma once

#include "train/net/composition.h"

namespace subcat::train {

/// Now and then: motion blur, low resolution, infrared-like grey, a close-up, or masks on the objects of
/// `face_label`.
void add_hardships(LabelledCrop& crop, int face_label, Random& random);

/// With `chance`, dims and tints the crop; or else, with the same for each face, puts that in shadow.
void add_bad_light(LabelledCrop& crop, float chance, Random& random);

}  // namespace subcat::train
