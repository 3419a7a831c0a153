#pragma once

#include <map>

#include "train/net/lesson.h"

namespace subcat::train {

/// One model file.
struct Product {
  std::string name;
  std::vector<std::string> labels;
  std::string calibration_set;  ///< Below the data folder.
  float least_height = 0;       ///< In pixels, of the objects that a frame is scanned for at its own size.
  float min_height_factor = 1;
};

/// One network.
struct Recipe {
  std::string name;
  std::vector<std::string> labels;
  std::vector<Product> products;
  bool wide = false;
  int subcategories = 1;
  /// The rate falls to nothing over `steps`. Four fifths of the way, `focus_steps` may begin afresh, with
  /// little weight on the teacher.
  int steps = 0;
  int focus_steps = 0;
  int level_step = 0;
  float least_size = 0;  ///< Of the objects in crops.
  float imitation = 0;   ///< The weight of the teacher's features in the loss.
  std::map<std::string, float> set_weights;
  Chances chances;
};

/// `face` and `person` share a network, so that redaction runs it once for both.
inline Recipe people_recipe() {
  return {
      .name = "people",
      .labels = {"face", "person"},
      .products = {{"face", {"face"}, "faces/train.json", 20, 0.275F}, {"person", {"person"}, "voc2007", 44}},
      .subcategories = 2,
      .steps = 54'000,
      .focus_steps = 36'000,
      .level_step = 5,
      .least_size = 11,
      .imitation = 0.25F,
      .set_weights = {{"voc2007", 1}, {"faces", 1.6F}, {"inria", 0.8F}, {"scene15", 0.25F}},
      .chances = {.background = 0, .on_object = 0.72F, .shrunk = 0.45F, .blended = 0, .most_degrees = 22}};
}

inline Recipe voc20_recipe() {
  const std::vector<std::string> labels = {"aeroplane",   "bicycle", "bird",  "boat",      "bottle",
                                           "bus",         "car",     "cat",   "chair",     "cow",
                                           "diningtable", "dog",     "horse", "motorbike", "person",
                                           "pottedplant", "sheep",   "sofa",  "train",     "tvmonitor"};
  return {.name = "voc20",
          .labels = labels,
          .products = {{"voc20", labels, "voc2007", 44}},
          .wide = true,
          .steps = 27'000,
          .level_step = 2,
          .least_size = 22,
          .imitation = 0.8F,
          .set_weights = {{"voc2007", 1}, {"faces", 0.5F}, {"inria", 0.4F}, {"scene15", 0.4F}},
          .chances = {.background = 0,
                      .on_object = 0.6F,
                      .shrunk = 0.25F,
                      .tilted = 0.3F,
                      .blended = 0,
                      .degraded = 0.12F}};
}

}  // namespace subcat::train
