#include "train/net/trainer.h"

#include <fmt/format.h>

#include <chrono>

#include "io/detector_file.h"
#include "io/model_store.h"
#include "picture/likeness.h"
#include "subcat/evaluation.h"
#include "train/common/checkpoints.h"
#include "train/common/training_record.h"
#include "train/net/backgrounds.h"
#include "train/net/distillation.h"
#include "train/net/first_clusters.h"
#include "train/net/held_out.h"
#include "train/net/quantization.h"
#include "train/net/self_distillation.h"
#include "train/net/widening.h"

namespace subcat::train {
namespace {

constexpr float kSurelyFound = 0.85F;     // Of the largest size that is learned.
constexpr size_t kMostDescribed = 1000;   // Pictures.
constexpr double kStepsPerPicture = 0.2;  // The time that scanning one takes.
constexpr std::chrono::seconds kCheckpointInterval{10};

const net::Network* network_of(const Model& base, const std::string& name) {
  if (base.mixtures.empty()) return nullptr;
  const net::Network* network = net::as_network(base.mixtures[0].backend);
  if (!network) throw Error(name, "has no network to start from");
  return network;
}

PictureStore store_for(const Dataset& dataset, const TrainingPlan& plan, size_t memory_bytes) {
  constexpr size_t kOtherBytes = size_t{330} << 20;  // The program, the batch and the backgrounds.
  std::vector<float> scales;
  scales.reserve(dataset.pictures.size());
  for (const Picture& picture : dataset.pictures)
    scales.push_back(TrainingPlan::kOversampling * plan.finest_scale(picture));
  return {dataset.pictures, scales, (memory_bytes - std::min(memory_bytes, kOtherBytes)) * 3 / 4};
}

float weight_of(const Picture& picture, const Recipe& recipe) {
  // A crop of a crowd shows many of its objects at once.
  float weight = 1 / std::pow(std::max(static_cast<float>(picture.objects.size()), 4.F), recipe.crowd_power);
  for (const std::filesystem::path& folder : picture.path) {
    if (const auto own = recipe.folder_weights.find(folder); own != recipe.folder_weights.end())
      weight *= own->second;
  }
  return weight;
}

class Training {
 public:
  Training(const Dataset& dataset, const std::vector<std::string>& labels, const TrainingOptions& options,
           const Recipe& recipe, const ProgressCallback& callback)
      : dataset_(dataset),
        labels_(labels),
        options_(options),
        recipe_(recipe),
        base_(recipe.layers.empty() ? load_model(options.base) : std::make_shared<Model>()),
        start_(network_of(*base_, options.base)),
        plan_(plan_training(dataset, labels,
                            options.subcategories > 0 ? options.subcategories : recipe.subcategories,
                            options.effort, recipe)),
        validation_(recipe.validation.empty() ? Dataset()
                                              : load_dataset(recipe.validation, Split::for_testing())),
        held_(recipe.validation.empty()
                  ? choose_held_out(dataset, labels, options.seed, find_trained_pictures(*base_, dataset))
                  : hold_out_copies(dataset, validation_)),
        checkpoints_(
            options.checkpoint_folder,
            fmt::format("{} {} {} {} {} {} {} {} {} {}", fingerprint(dataset),
                        start_ ? file_identity(find_model(options.base)) : "", plan_.steps,
                        plan_.subcategories, static_cast<int>(options.initialization), options.calibrate,
                        options.seed, options.memory_bytes, fmt::join(labels, ","), recipe.text)),
        progress_(plan_.steps +
                      kStepsPerPicture * static_cast<double>(std::ranges::count(held_.pictures, true) +
                                                             std::min(held_.pictures.size(), kMostDescribed)),
                  callback),
        store_((progress_.begin("reading pictures"), store_for(dataset, plan_, options.memory_bytes))),
        clusters_(first_clusters(dataset, labels, store_, start_, plan_.subcategories, options.initialization,
                                 options.seed)),
        backgrounds_(recipe.augmentation.background + recipe.augmentation.mixup > 0
                         ? bundled_backgrounds()
                         : std::vector<cv::Mat>()) {
    if (start_ && start_->template_size() > 1 && !recipe.widen && recipe.augmentation.background > 0)
      self_distillation_.emplace(*start_);
    if (!recipe.distillation.empty()) distillation_.emplace(dataset.pictures, recipe.teacher_maps);
    FloatNetwork network = starting_network();
    const std::vector<net::LayerShape> shapes = shapes_of(network);
    for (const int layer : net::outputs_of(shapes)) {
      if (shapes[layer].output) output_cells_.push_back(net::cell_size_of(shapes, layer + 1));
    }
    if (recipe.shared_boxes && output_cells_.empty())
      throw Error(options.recipe, "shared_boxes needs a network with marked outputs");
    sgd_.emplace(std::move(network), recipe.batch, std::max(steps_in(recipe.ema), 1),
                 options.seed + options.stage - 1,
                 std::min<int>(recipe.frozen_layers, static_cast<int>(shapes.size())));
  }

  // Train on most pictures, calibrate on the rest, then finish training on all.
  Model run() {
    std::string calibrated = checkpoints_.load_bytes("calibration");
    resume(calibrated.empty() ? "tuning" : "finishing");
    if (calibrated.empty()) {
      const CropSampler first = sampler(0);
      train("tuning", first, steps_in(recipe_.held_out_until));
      calibrated = encode_model(calibrate(first));
      checkpoints_.save_bytes(sgd_->save(), "finishing");
      checkpoints_.save_bytes(calibrated, "calibration");
    }
    const CropSampler second = sampler(recipe_.held_out_until < 1 ? 2 : 0);  // They have to catch up.
    train("finishing", second, plan_.steps);
    return finish(second, decode_model(calibrated));
  }

 private:
  int steps_in(float share) const { return static_cast<int>(share * static_cast<float>(plan_.steps)); }
  size_t held_backgrounds() const { return backgrounds_.size() / 8; }

  DetectionLoss detection_loss(bool latent = false) const {
    return {static_cast<int>(labels_.size()), plan_.subcategories, latent, recipe_.box_weight,
            recipe_.shared_boxes};
  }

  // Its heads are those of the two kinds of distillation, if they are used, and then the templates.
  FloatNetwork starting_network() const {
    Random random{options_.seed};
    FloatNetwork network = start_ ? dequantize_layers(*start_) : random_network(recipe_.layers, random);
    if (!recipe_.pretrained.empty()) load_pretrained(recipe_.pretrained, network);
    if (recipe_.widen && start_ && start_->template_size() == 1)
      throw Error(options_.recipe, "this network cannot be widened");
    if (recipe_.widen) network = widened_by_half(network);
    const auto layers = static_cast<int>(network.size());
    if (self_distillation_) self_distillation_->add_head_to(network);
    for (const auto& [map, weight] : recipe_.distillation) {
      if (map < 1 || map > layers)
        throw Error(options_.recipe, fmt::format("the network has no map {} to distil into", map));
      randomize(add_head(network, map, Distillation::kChannels, 1), 0.02F, random);
    }
    add_templates(network, *base_, labels_, detection_loss());
    return network;
  }

  CropSampler sampler(float held_out_weight) const {
    std::vector<float> weights;
    weights.reserve(held_.pictures.size());
    for (size_t i = 0; i < held_.pictures.size(); ++i)
      weights.push_back(weight_of(dataset_.pictures[i], recipe_) * (held_.pictures[i] ? held_out_weight : 1));
    return {{dataset_, labels_, store_, plan_, clusters_,
             std::span(backgrounds_).first(backgrounds_.size() - held_backgrounds()), recipe_.batch.side,
             recipe_.augmentation, recipe_.label_balance},
            weights};
  }

  float loss_of(const LabelledCrop& crop, bool latent, std::span<const std::span<float>> heads) const {
    auto head = heads.begin();
    float loss = 0;
    if (self_distillation_)
      loss += self_distillation_->loss(
          crop.pieces.empty() ? self_distillation_->goal_for(crop.pixels) : net::Map(), *head++);
    for (const auto& [map, weight] : recipe_.distillation)
      loss += distillation_->loss(crop.pieces, crop.truth, cell_size_of(sgd_->ema(), map), *head++, weight);
    if (output_cells_.empty()) return loss + detection_loss(latent)(crop.truth, *head);
    std::vector<HeadMap> maps;
    maps.reserve(output_cells_.size());
    for (const int cell_size : output_cells_) maps.push_back({cell_size, *head++});
    return loss + detection_loss(latent)(crop.truth, maps);
  }

  // A warm-up, and then a linear decay.
  LearningRates learning_rates(float done) const {
    LearningRates rates = recipe_.learning_rates;
    rates.hidden *= std::min(done / recipe_.warmup, 1 - (1 - recipe_.final_hidden) * done);
    rates.head *= std::min(0.3F + done / recipe_.warmup, 1 - (1 - recipe_.final_head) * done);
    return rates;
  }

  void resume(const std::string& phase) {
    if (!sgd_->restore(checkpoints_.load_bytes(phase))) return;
    progress_.skip(sgd_->steps());
    progress_.begin(phase + " resumed");
  }

  void train(const std::string& phase, const CropSampler& crops, int until) {
    progress_.begin(phase);
    constexpr int kStepsPerReport = 200;
    float recent_loss = 0;
    auto saved = std::chrono::steady_clock::now();
    while (sgd_->steps() < until) {
      const float done = static_cast<float>(sgd_->steps()) / static_cast<float>(plan_.steps);
      const auto draw = [&](Random& random) {
        const LabelledCrop crop = crops.draw(random);
        return Example{crop.pixels, [this, crop, done](auto heads) {
                         return loss_of(crop, done > recipe_.latent_after, heads);
                       }};
      };
      const float loss = sgd_->step(draw, learning_rates(done));
      if (!std::isfinite(loss)) throw Error("training has diverged; lower the learning rate");
      recent_loss += loss / kStepsPerReport;
      if (!options_.recipe.empty() && sgd_->steps() % kStepsPerReport == 0)
        progress_.begin(fmt::format("{}, loss {:.2f}", phase, std::exchange(recent_loss, 0)));
      progress_.advance(1);
      if (std::chrono::steady_clock::now() - saved < kCheckpointInterval) continue;
      checkpoints_.save_bytes(sgd_->save(), phase);
      saved = std::chrono::steady_clock::now();
    }
  }

  // The EMA of the weights, in int8.
  Model quantize(const CropSampler& crops) const {
    const auto network = std::make_shared<const net::Network>(
        quantize_layers(sgd_->ema(), recipe_.batch,
                        [&](Random& random) { return Example{crops.draw(random).pixels}; }),
        plan_.finest_level, recipe_.level_step,
        recipe_.largest_size > 0 ? kSurelyFound * recipe_.largest_size : net::Network::kLargestOfOneMap);
    Model model;
    for (int label = 0; label < std::ssize(labels_); ++label) {
      Mixture& mixture = model.mixtures.emplace_back(
          quantize_mixture(sgd_->ema(), detection_loss(), label, network, plan_.native_height));
      mixture.label = labels_[label];
      mixture.min_height_factor = plan_.min_height_factor;
      mixture.least_size = recipe_.sizes.least_size;
      record_training(mixture, options_, static_cast<int>(dataset_.pictures.size()), plan_.boxes[label]);
    }
    if (!options_.recipe.empty()) record_stage(model.mixtures[0], options_.stage);
    return model;
  }

  Model calibrate(const CropSampler& crops) {
    progress_.begin("calibration");
    Model model = quantize(crops);
    Dataset unseen = validation_;
    for (size_t i = 0; i < held_.pictures.size() && recipe_.validation.empty(); ++i) {
      if (held_.pictures[i]) unseen.pictures.push_back(dataset_.pictures[i]);
    }
    Progress scanning(0, [&](double, const std::string&) { progress_.advance(kStepsPerPicture); });
    calibrate_on(unseen, options_.calibrate, model, scanning, held_.flattering);
    if (!held_.flattering) measure_false_alarms(unseen, model);
    return model;
  }

  Model finish(const CropSampler& crops, Model calibrated) {
    if (recipe_.held_out_until < 1) take_weights(quantize(crops), calibrated);
    if (!recorded_false_alarms(calibrated.mixtures[0]) && !backgrounds_.empty())
      measure_false_alarms(std::span(backgrounds_).last(held_backgrounds()), calibrated);
    Dataset some;
    std::ranges::sample(dataset_.pictures, std::back_inserter(some.pictures), kMostDescribed,
                        Random{options_.seed});
    Progress scanning(0, [&](double, const std::string&) { progress_.advance(kStepsPerPicture); });
    describe_subcategories(some, calibrated, scanning);
    for (const Mixture& earlier : base_->mixtures)
      calibrated.mixtures[0].training =
          with_trained_pictures(calibrated.mixtures[0].training, trained_pictures(earlier.training));
    record_pictures(calibrated, dataset_, recipe_.remembered_pictures);
    return calibrated;
  }

  const Dataset& dataset_;
  const std::vector<std::string>& labels_;
  const TrainingOptions& options_;
  const Recipe& recipe_;
  const std::shared_ptr<const Model> base_;  // Without labels, for a start from random weights.
  const net::Network* const start_;
  const TrainingPlan plan_;
  const Dataset validation_;
  const HeldOut held_;
  const Checkpoints checkpoints_;
  Progress progress_;
  const PictureStore store_;
  const Clusters clusters_;
  const std::vector<cv::Mat> backgrounds_;
  std::optional<SelfDistillation> self_distillation_;
  std::optional<Distillation> distillation_;
  std::vector<int> output_cells_;  // The cell sizes of the marked outputs.
  std::optional<Sgd> sgd_;
};

}  // namespace

Model train_on_network(const Dataset& dataset, const std::vector<std::string>& labels,
                       const TrainingOptions& options, const Recipe& recipe,
                       const ProgressCallback& callback) {
  return Training(dataset, labels, options, recipe, callback).run();
}

}  // namespace subcat::train
