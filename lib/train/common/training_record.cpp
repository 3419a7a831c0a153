#include "train/common/training_record.h"

#include "io/bounded_json.h"
#include "picture/likeness.h"

namespace subcat::train {
namespace {

using nlohmann::json;

double to_hundredths(double value) { return std::round(100 * value) / 100; }

void erase_figures(json& record) {
  for (const char* key : {"held_out_ap", "held_out_precision", "held_out_recall", "false_alarms",
                          "not_measured", "finds_nothing"})
    record.erase(key);
}

// No more than a lucky box or two would give.
bool is_luck(double average_precision, const json& record) {
  return average_precision < 3 + 150 / record.value("boxes", 1.0);
}

}  // namespace

void record_training(Mixture& mixture, const TrainingOptions& options, int pictures, int boxes) {
  json record = {{"pictures", pictures},
                 {"boxes", boxes},
                 {"init", options.initialization == Initialization::kAppearance ? "appearance" : "aspect"},
                 {"calibration", options.calibrate},
                 {"seed", options.seed}};
  if (options.features == Features::kHog) {
    record.update({{"cells", options.cells}, {"cost", std::round(1e6 * options.cost) / 1e6}});
  } else {
    record["effort"] = to_hundredths(options.effort);
  }
  mixture.training = record.dump();
}

void record_pictures(Model& model, const Dataset& dataset, size_t most) {
  model.mixtures.at(0).training = with_trained_pictures(
      model.mixtures[0].training,
      likenesses_of(std::span(dataset.pictures).first(std::min(most, dataset.pictures.size()))));
}

void record_stage(Mixture& mixture, int stage) {
  json record = parse_json(mixture.training);
  record["stage"] = stage;
  mixture.training = record.dump();
}

void record_false_alarms(Mixture& mixture, const FalseAlarms& alarms) {
  json record = parse_json(mixture.training);
  record["false_alarms"] = {{"per_100", to_hundredths(alarms.per_hundred)},
                            {"pictures", alarms.pictures},
                            {"synthesized", alarms.synthesized}};
  mixture.training = record.dump();
}

std::optional<FalseAlarms> recorded_false_alarms(const Mixture& mixture) {
  const json record = parse_json(mixture.training).value("false_alarms", json());
  if (record.is_null()) return std::nullopt;
  return FalseAlarms{record.at("per_100"), record.at("pictures"), record.at("synthesized")};
}

void record_held_out(Mixture& mixture, const HeldOutResult& result, bool flattered) {
  json record = parse_json(mixture.training);
  erase_figures(record);  // False alarms were counted at another threshold.
  if (flattered) {
    record["not_measured"] =
        "the pictures are like those that it learned: frames of one clip, near-copies, or the same";
    if (is_luck(result.average_precision, record)) record["finds_nothing"] = true;
    mixture.training = record.dump();
    return;
  }
  record["held_out_ap"] = to_hundredths(result.average_precision);
  record["held_out_precision"] = to_hundredths(100 * result.operating_point.precision);
  record["held_out_recall"] = to_hundredths(100 * result.operating_point.recall);
  mixture.training = record.dump();
}

void record_adaptation(Mixture& mixture, int pictures) {
  json record = parse_json(mixture.training);
  erase_figures(record);
  record["adapted_on_pictures"] = record.value("adapted_on_pictures", 0) + pictures;
  mixture.training = record.dump();
}

std::optional<HeldOutResult> recorded_held_out(const Mixture& mixture) {
  const json record = parse_json(mixture.training);
  if (!record.contains("held_out_ap")) return std::nullopt;
  return HeldOutResult{record["held_out_ap"],
                       {mixture.threshold, record.value("held_out_precision", 0.0) / 100,
                        record.value("held_out_recall", 0.0) / 100}};
}

std::optional<std::string> recorded_reason_for_no_figures(const Mixture& mixture) {
  const json reason = parse_json(mixture.training)["not_measured"];
  return reason.is_string() ? std::optional(reason.get<std::string>()) : std::nullopt;
}

std::string summarize_training(const Model& model) {
  json labels;
  for (const Mixture& mixture : model.mixtures) {
    json& entry = labels[mixture.label] = parse_json(without_trained_pictures(mixture.training));
    entry["subcategories"] = mixture.subcategories.size();
    entry["threshold"] = std::round(100.0 * mixture.threshold) / 100;
  }
  return dump_json(json{{"labels", labels}});
}

bool finds_nothing(const Mixture& mixture) {
  const auto held_out = recorded_held_out(mixture);
  const json record = parse_json(mixture.training);
  return held_out ? is_luck(held_out->average_precision, record) : record.contains("finds_nothing");
}

}  // namespace subcat::train
