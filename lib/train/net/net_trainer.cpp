#include "train/net/net_trainer.h"

#include <fmt/format.h>

#include <chrono>

#include "io/detector_file.h"
#include "io/model_store.h"
#include "train/detect/checkpoints.h"
#include "train/detect/evaluation.h"
#include "train/detect/training_record.h"
#include "train/net/backgrounds.h"
#include "train/net/first_clusters.h"
#include "train/net/held_out.h"
#include "train/net/quantization.h"
#include "train/net/retention.h"

namespace subcat::train {
namespace {

constexpr BatchShape kBatch;
constexpr Rates kRates{.hidden = 0.007F, .head = 0.002F, .decay = 0.02F};
// Shares of the steps.
constexpr float kWarmUp = 0.05F;
constexpr float kByClusters = 0.3F;
constexpr float kHeldOut = 0.65F;
constexpr float kAveraged = 0.12F;

constexpr int kLevelStep = 4;
constexpr size_t kMostDescribed = 1000;   // Pictures.
constexpr double kStepsPerPicture = 0.2;  // The time that scanning one takes.
constexpr std::chrono::seconds kCheckpointInterval{10};

const net::Network& network_of(const Model& base, const std::string& name) {
  const net::Network* network = net::as_network(base.mixtures[0].extractor);
  if (!network) throw Error(name, "has no network to start from");
  return *network;
}

PictureStore store_for(const Dataset& dataset, const TuningPlan& plan, size_t memory_bytes) {
  constexpr size_t kOtherBytes = size_t{330} << 20;  // The program, the batch and the backgrounds.
  std::vector<float> scales;
  scales.reserve(dataset.pictures.size());
  for (const Picture& picture : dataset.pictures)
    scales.push_back(TuningPlan::kOversampling * plan.finest_scale(picture));
  return {dataset.pictures, scales, (memory_bytes - std::min(memory_bytes, kOtherBytes)) * 3 / 4};
}

FloatNetwork starting_network(const Model& base, const net::Network& features,
                              const std::vector<std::string>& labels, int subcategories) {
  FloatNetwork network = dequantize_layers(features);
  Retention(features).add_head_to(network);
  add_templates(network, base, labels, subcategories);
  return network;
}

class Tuning {
 public:
  Tuning(const Dataset& dataset, const std::vector<std::string>& labels, const TrainingOptions& options,
         const ProgressCallback& callback)
      : dataset_(dataset),
        labels_(labels),
        options_(options),
        base_(load_model(options.base)),
        features_(network_of(*base_, options.base)),
        plan_(plan_tuning(dataset, labels, options.subcategories, options.effort)),
        held_(choose_held_out(dataset, labels, options.seed, find_trained_pictures(*base_, dataset))),
        checkpoints_(options.checkpoint_folder,
                     fmt::format("{} {} {} {} {} {} {} {} {}", fingerprint(dataset),
                                 file_identity(find_model(options.base)), plan_.steps, plan_.subcategories,
                                 static_cast<int>(options.initialization), options.calibrate, options.seed,
                                 options.memory_bytes, fmt::join(labels, ","))),
        progress_(plan_.steps +
                      kStepsPerPicture * static_cast<double>(std::ranges::count(held_.pictures, true) +
                                                             std::min(held_.pictures.size(), kMostDescribed)),
                  callback),
        store_((progress_.begin("reading pictures"), store_for(dataset, plan_, options.memory_bytes))),
        clusters_(first_clusters(dataset, labels, store_, features_, plan_.subcategories,
                                 options.initialization, options.seed)),
        backgrounds_(bundled_backgrounds()),
        retention_(features_),
        descent_(starting_network(*base_, features_, labels, plan_.subcategories), kBatch,
                 std::max(static_cast<int>(kAveraged * static_cast<float>(plan_.steps)), 1), options.seed) {}

  // Tune on most pictures, calibrate on the rest, then finish tuning on all.
  Model run() {
    std::string calibrated = checkpoints_.load_bytes("calibration");
    resume(calibrated.empty() ? "tuning" : "finishing");
    if (calibrated.empty()) {
      const Lesson first = lesson(0);
      descend("tuning", first, static_cast<int>(kHeldOut * static_cast<float>(plan_.steps)));
      calibrated = encode_model(calibrate(first));
      checkpoints_.save_bytes(descent_.save(), "finishing");
      checkpoints_.save_bytes(calibrated, "calibration");
    }
    const Lesson second = lesson(2);  // They have to catch up.
    descend("finishing", second, plan_.steps);
    return finish(second, decode_model(calibrated));
  }

  const FloatNetwork& weights() const { return descent_.average(); }

 private:
  size_t held_backgrounds() const { return backgrounds_.size() / 8; }

  Lesson lesson(float held_out_weight) const {
    std::vector<float> weights;
    weights.reserve(held_.pictures.size());
    for (const bool held : held_.pictures) weights.push_back(held ? held_out_weight : 1);
    return {{dataset_, labels_, store_, plan_, clusters_,
             std::span(backgrounds_).first(backgrounds_.size() - held_backgrounds()), kBatch.side},
            weights};
  }

  Example example(LabelledCrop crop, bool latent) const {
    const Objective objective{static_cast<int>(labels_.size()), plan_.subcategories, latent};
    return {crop.pixels, [this, objective, truth = std::move(crop.truth),
                          goal = crop.pieces.empty() ? retention_.goal_for(crop.pixels)
                                                     : net::Map()](std::span<const std::span<float>> heads) {
              return retention_.loss(goal, heads[0]) + objective(truth, heads[1]);
            }};
  }

  void resume(const std::string& stage) {
    if (!descent_.restore(checkpoints_.load_bytes(stage))) return;
    progress_.skip(descent_.steps());
    progress_.begin(stage + " resumed");
  }

  void descend(const std::string& stage, const Lesson& lesson, int until) {
    progress_.begin(stage);
    auto saved = std::chrono::steady_clock::now();
    while (descent_.steps() < until) {
      const float done = static_cast<float>(descent_.steps()) / static_cast<float>(plan_.steps);
      const float share = std::min(done / kWarmUp, 1 - 0.8F * done);
      descent_.step(
          [&](Random& random) { return example(lesson.draw(random), done > kByClusters); },
          {kRates.hidden * share, kRates.head * std::min(0.3F + done / kWarmUp, 1 - done), kRates.decay});
      progress_.advance(1);
      if (std::chrono::steady_clock::now() - saved < kCheckpointInterval) continue;
      checkpoints_.save_bytes(descent_.save(), stage);
      saved = std::chrono::steady_clock::now();
    }
  }

  // The present weights, in bytes.
  Model quantize(const Lesson& lesson) const {
    const auto network = std::make_shared<const net::Network>(
        quantize_layers(descent_.average(), kBatch,
                        [&](Random& random) { return Example{lesson.draw(random).pixels}; }),
        plan_.finest_level, kLevelStep);
    Model model;
    for (int label = 0; label < std::ssize(labels_); ++label) {
      Mixture& mixture = model.mixtures.emplace_back(quantize_mixture(
          descent_.average().back(), label, plan_.subcategories, network, plan_.smallest_cells()));
      mixture.label = labels_[label];
      mixture.min_height_factor = plan_.min_height_factor;
      record_training(mixture, options_, static_cast<int>(dataset_.pictures.size()), plan_.boxes[label]);
    }
    return model;
  }

  Model calibrate(const Lesson& lesson) {
    progress_.begin("calibration");
    Model model = quantize(lesson);
    Dataset unseen;
    for (size_t i = 0; i < held_.pictures.size(); ++i) {
      if (held_.pictures[i]) unseen.pictures.push_back(dataset_.pictures[i]);
    }
    Progress scanning(0, [&](double, const std::string&) { progress_.advance(kStepsPerPicture); });
    calibrate_on(unseen, options_.calibrate, model, scanning, held_.flattering);
    if (!held_.flattering) measure_false_alarms(unseen, model);
    return model;
  }

  Model finish(const Lesson& lesson, Model calibrated) {
    take_weights(quantize(lesson), calibrated);
    if (!recorded_false_alarms(calibrated.mixtures[0]))
      measure_false_alarms(std::span(backgrounds_).last(held_backgrounds()), calibrated);
    Dataset some;
    std::ranges::sample(dataset_.pictures, std::back_inserter(some.pictures), kMostDescribed,
                        Random{options_.seed});
    Progress scanning(0, [&](double, const std::string&) { progress_.advance(kStepsPerPicture); });
    describe_subcategories(some, calibrated, scanning);
    for (const Mixture& earlier : base_->mixtures)
      calibrated.mixtures[0].training =
          with_trained_pictures(calibrated.mixtures[0].training, trained_pictures(earlier.training));
    return calibrated;
  }

  const Dataset& dataset_;
  const std::vector<std::string>& labels_;
  const TrainingOptions& options_;
  const std::shared_ptr<const Model> base_;
  const net::Network& features_;
  const TuningPlan plan_;
  const HeldOut held_;
  const Checkpoints checkpoints_;
  Progress progress_;
  const PictureStore store_;
  const Clusters clusters_;
  const std::vector<cv::Mat> backgrounds_;
  const Retention retention_;
  Descent descent_;
};

}  // namespace

Model train_on_network(const Dataset& dataset, const std::vector<std::string>& labels,
                       const TrainingOptions& options, const ProgressCallback& callback,
                       FloatNetwork* unrounded) {
  Tuning tuning(dataset, labels, options, callback);
  Model model = tuning.run();
  record_pictures(model, dataset);
  if (unrounded) *unrounded = tuning.weights();
  return model;
}

}  // namespace subcat::train
