#pragma once

#include <map>
#include <memory>

#include "train/net/lesson.h"

namespace subcat::train {

/// A run of training. Its rate falls to nothing over `steps`, and it holds pictures out for four fifths of
/// them.
struct Recipe {
  std::string name;
  /// It begins where this one stops holding pictures out; without one, from the base.
  std::shared_ptr<const Recipe> parent;
  std::vector<std::string> labels;
  std::string only;  ///< If set, the one label that is still taught, and that the model gets.
  bool wide = false;
  int subcategories = 1;
  int steps = 0;
  float rate = 1;         ///< As a share of the usual.
  float least_size = 0;   ///< Of the objects in crops.
  int finest_level = -1;  ///< The one that crops are scaled around.
  float imitation = 0;    ///< The weight of the teacher's features in the loss.
  std::map<std::string, float> set_weights;
  Chances chances;
  float crowded = 0;   ///< The chance that walkers are added to a crop.
  float occluded = 0;  ///< The chance that something is put in front of a face.
  float badly_lit = 0;

  // Of the model.
  std::string calibration_set;  ///< Below the data folder.
  int level_step = 0;
  float least_height = 0;  ///< In pixels, of the objects that a frame is scanned for at its own size.
  float min_height_factor = 1;

  std::vector<std::string> taught() const { return only.empty() ? labels : std::vector{only}; }
  int first_step() const { return parent ? parent->last_held_out_step() : 0; }
  int last_held_out_step() const { return first_step() + steps / 5 * 4; }
  Recipe followed_by(std::string next_name, int next_steps) const {
    Recipe next = *this;
    next.parent = std::make_shared<const Recipe>(*this);
    next.name = std::move(next_name);
    next.steps = next_steps;
    return next;
  }
};

/// What `face` and `person` both start from.
inline Recipe people_recipe() {
  const Recipe first{
      .name = "people-and-teacher",
      .labels = {"face", "person"},
      .subcategories = 2,
      .steps = 54'000,
      .least_size = 11,
      .imitation = 0.25F,
      .set_weights = {{"voc2007", 1}, {"faces", 1.6F}, {"inria", 0.8F}, {"scene15", 0.25F}},
      .chances = {.background = 0, .on_object = 0.72F, .shrunk = 0.45F, .blended = 0, .most_degrees = 22},
      .level_step = 5};
  Recipe recipe = first.followed_by("people", 36'000);
  recipe.rate = 0.6F;
  recipe.imitation = 0.025F;
  return recipe;
}

inline Recipe face_recipe() {
  Recipe small = people_recipe().followed_by("small-faces", 45'000);
  small.only = "face";
  small.imitation = 0.005F;
  small.chances.on_object = 0.78F;
  small.chances.shrunk = 0.6F;
  Recipe crowded = small.followed_by("crowded-faces", 80'000);
  crowded.finest_level = -3;
  crowded.chances.shrunk = 0.4F;
  crowded.occluded = 0.3F;
  crowded.set_weights["faces"] = 2.4F;
  Recipe recipe = crowded.followed_by("face", 60'000);
  recipe.rate = 0.45F;
  recipe.badly_lit = 0.15F;
  recipe.calibration_set = "faces/train.json";
  recipe.level_step = 4;
  recipe.least_height = 20;
  recipe.min_height_factor = 0.275F;
  return recipe;
}

inline Recipe person_recipe() {
  Recipe recipe = people_recipe().followed_by("person", 45'000);
  recipe.only = "person";
  recipe.least_size = 20;
  recipe.imitation = 0.04F;
  recipe.set_weights = {{"voc2007", 1}, {"faces", 0.7F}, {"inria", 1.2F}, {"scene15", 0.4F}};
  recipe.chances.tilted = 0.2F;
  recipe.chances.most_degrees = 12;
  recipe.crowded = 0.5F;
  recipe.calibration_set = "voc2007";
  recipe.least_height = 44;
  recipe.min_height_factor = 0.8F;
  return recipe;
}

inline Recipe voc20_recipe() {
  const std::vector<std::string> labels = {"aeroplane",   "bicycle", "bird",  "boat",      "bottle",
                                           "bus",         "car",     "cat",   "chair",     "cow",
                                           "diningtable", "dog",     "horse", "motorbike", "person",
                                           "pottedplant", "sheep",   "sofa",  "train",     "tvmonitor"};
  return {.name = "voc20",
          .labels = labels,
          .wide = true,
          .steps = 27'000,
          .least_size = 22,
          .imitation = 0.8F,
          .set_weights = {{"voc2007", 1}, {"faces", 0.5F}, {"inria", 0.4F}, {"scene15", 0.4F}},
          .chances = {.background = 0,
                      .on_object = 0.6F,
                      .shrunk = 0.25F,
                      .tilted = 0.3F,
                      .blended = 0,
                      .degraded = 0.12F},
          .calibration_set = "voc2007",
          .level_step = 2,
          .least_height = 44};
}

}  // namespace subcat::train
