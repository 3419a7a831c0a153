// In crowds most faces are partly hidden, and few of the training photos are of crowds.
#pragma once

#include "train/net/composition.h"

namespace subcat::train {

/// With `chance` for each face, copies another head of the crop, or a piece of its background, over one side.
void occlude_faces(LabelledCrop& crop, float chance, Random& random);

}  // namespace subcat::train
