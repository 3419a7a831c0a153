// How the bundled detectors are tuned: as `subcat train` does it, but for far longer, with harder crops, and
// with the teacher's features as a second goal, which stands in for the pictures that we lack.
#pragma once

#include "recipes.h"
#include "subcat/model.h"
#include "teacher.h"
#include "train/net/descent.h"
#include "walkers.h"

namespace subcat::train {

class Course {
 public:
  /// `work` holds what the teachers wrote, and gets the checkpoints.
  Course(Recipe recipe, std::filesystem::path data, std::filesystem::path work);

  /// Tunes on most pictures, calibrates on the rest, and finishes on all. Saves the model in `out`.
  void run(const std::filesystem::path& out);

 private:
  Lesson lesson(float held_out_weight) const;
  Example example(const Lesson& lesson, Random& random) const;
  void tune();
  void descend(const Lesson& lesson, const std::string& stage, int until);
  Model quantize(const Lesson& lesson) const;
  Dataset held_out() const;

  const Recipe recipe_;
  const std::vector<std::string> taught_;
  const std::filesystem::path data_, work_;
  const std::shared_ptr<const Model> base_;
  const Dataset dataset_;
  const TuningPlan plan_;
  const PictureStore store_;
  const Clusters clusters_;
  const Teacher teacher_;
  const Walkers walkers_;
  Descent descent_;
};

}  // namespace subcat::train
