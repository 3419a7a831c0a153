// A mixture's `training` member.
#pragma once

#include "subcat/train.h"

namespace subcat::train {

void record_training(Mixture& mixture, const TrainingOptions& options, int pictures, int boxes);
/// Notes the first pictures, by short hashes. They are kept once for the model, in its first mixture.
void record_pictures(Model& model, const Dataset& dataset, size_t most = SIZE_MAX);
/// If the model knew the pictures or their like, the result is `flattered`, and is not given as held out.
void record_held_out(Mixture& mixture, const HeldOutResult& result, bool flattered);
/// Counts one more adaptation, after which the held-out figures no longer describe the mixture.
void record_adaptation(Mixture& mixture, int pictures);

void record_false_alarms(Mixture& mixture, const FalseAlarms& alarms);
/// Notes the last stage of a recipe that the model has been through.
void record_stage(Mixture& mixture, int stage);

}  // namespace subcat::train
