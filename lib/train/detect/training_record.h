// A mixture's `training` member.
#pragma once

#include <optional>

#include "train/detect/trainer.h"

namespace subcat::train {

void record_training(Mixture& mixture, const TrainingOptions& options, int pictures, int boxes);
/// Notes the pictures, by short hashes. They are kept once for the model, in its first mixture.
void record_pictures(Model& model, const Dataset& dataset);
/// If the model knew the pictures or their like, the result is `flattered`, and is not given as held out.
void record_held_out(Mixture& mixture, const HeldOutResult& result, bool flattered);
/// Counts one more adaptation, after which the held-out figures no longer describe the mixture.
void record_adaptation(Mixture& mixture, int pictures);

std::optional<HeldOutResult> recorded_held_out(const Mixture& mixture);

/// Why there is none, if it would be flattered.
std::optional<std::string> recorded_reason_for_no_figures(const Mixture& mixture);

/// The whole model's detections in pictures with no objects.
struct FalseAlarms {
  double per_hundred = 0;
  int pictures = 0;
  bool synthesized = false;  ///< The pictures are the bundled backgrounds.
};

void record_false_alarms(Mixture& mixture, const FalseAlarms& alarms);
std::optional<FalseAlarms> recorded_false_alarms(const Mixture& mixture);

/// Each label's record and threshold, as JSON.
std::string summarize_training(const Model& model);

/// Whether its held-out AP is no more than a lucky box or two would give.
bool finds_nothing(const Mixture& mixture);

}  // namespace subcat::train
