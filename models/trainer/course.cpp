#include "course.h"

#include <set>

#include "hardships.h"
#include "long_descent.h"
#include "occlusion.h"
#include "train/detect/training_record.h"
#include "train/net/first_clusters.h"
#include "train/net/held_out.h"
#include "train/net/quantization.h"
#include "widening.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr BatchShape kCourseBatch{2, 8, 256};
constexpr int kHeldOutEvery = 8;  // Pictures.

bool is_held_out(size_t picture) { return picture % kHeldOutEvery == 0; }

int index_of(const std::vector<std::string>& labels, const std::string& label) {
  return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
}

// The crop's targets are all of one label. The others' templates are left alone.
void teach_only(int label, int labels, CropTruth& truth) {
  const auto side = static_cast<float>(truth.cells);
  for (Target& target : truth.targets) target.label = label;
  for (int other = 0; other < labels; ++other) {
    if (other != label) truth.targets.push_back({other, Target::Kind::kAvoided, {0, 0, side, side}});
  }
}

TuningPlan plan_for(const Recipe& recipe, const Dataset& dataset) {
  TuningPlan plan = plan_tuning(dataset, recipe.taught(), recipe.subcategories, 1);
  plan.resolution = INFINITY;
  plan.finest_level = recipe.finest_level;
  plan.band.least = recipe.least_size;
  return plan;
}

// The heads are two for the teacher's features, and then the templates.
FloatNetwork start_for(const Recipe& recipe, const Model& base) {
  FloatNetwork network = dequantize_layers(*net::as_network(base.mixtures[0].extractor));
  if (recipe.wide) network = widened_by_half(network);
  Random random{0};
  for (const int map : {13, 10}) randomize(add_head(network, map, Teacher::kChannels, 1), 0.02F, random);
  add_templates(network, base, recipe.labels, recipe.subcategories);
  return network;
}

}  // namespace

Course::Course(Recipe recipe, fs::path data, fs::path work)
    : recipe_(std::move(recipe)),
      taught_(recipe_.taught()),
      data_(std::move(data)),
      work_(std::move(work)),
      base_(load_model("base")),
      dataset_(load_dataset(work_ / "teacher-labels.json", {})),
      plan_(plan_for(recipe_, dataset_)),
      store_(dataset_.pictures, std::vector<float>(dataset_.pictures.size(), 1), size_t{8} << 30),
      clusters_(first_clusters(dataset_, taught_, store_, *net::as_network(base_->mixtures[0].extractor),
                               recipe_.subcategories, Initialization::kAspectRatio, 0)),
      teacher_(dataset_.pictures, work_ / "teacher-maps"),
      walkers_(dataset_, store_, [](size_t picture) { return !is_held_out(picture); }),
      descent_(start_for(recipe_, *base_), kCourseBatch, recipe_.steps / 30, 0) {}

Lesson Course::lesson(float held_out_weight) const {
  std::vector<float> weights;
  for (size_t i = 0; i < dataset_.pictures.size(); ++i) {
    const Picture& picture = dataset_.pictures[i];
    const std::string set = *picture.path.lexically_relative(fs::canonical(data_)).begin();
    // A crop of a crowd shows many of its objects at once.
    const auto crowding = std::sqrt(static_cast<float>(std::max<size_t>(picture.objects.size(), 4)));
    weights.push_back(recipe_.set_weights.at(set) / crowding * (is_held_out(i) ? held_out_weight : 1));
  }
  return {{dataset_, taught_, store_, plan_, clusters_, {}, kCourseBatch.side, recipe_.chances}, weights};
}

Example Course::example(const Lesson& lesson, Random& random) const {
  LabelledCrop crop = lesson.draw(random);
  const auto labels = static_cast<int>(recipe_.labels.size());
  if (recipe_.crowded > 0 && random.happens(recipe_.crowded))
    walkers_.add_to(crop, index_of(taught_, "person"), random);
  if (recipe_.occluded > 0) occlude_faces(crop, recipe_.occluded, random);
  if (recipe_.badly_lit > 0) add_bad_light(crop, recipe_.badly_lit, random);
  add_hardships(crop, index_of(taught_, "face"), random);
  if (!recipe_.only.empty()) teach_only(index_of(recipe_.labels, recipe_.only), labels, crop.truth);
  const Objective objective{.labels = labels,
                            .subcategories = recipe_.subcategories,
                            .latent = descent_.steps() > recipe_.steps / 10,
                            .box_weight = 1};
  const float imitation = recipe_.imitation;
  return {crop.pixels, [this, objective, crop, imitation](std::span<const std::span<float>> heads) {
            return teacher_.loss(crop.pieces, crop.truth, net::kCellSize, heads[0], 0, imitation) +
                   teacher_.loss(crop.pieces, crop.truth, net::kCoarsestCell, heads[1], 0, 3 * imitation) +
                   objective(crop.truth, heads[2]);
          }};
}

void Course::descend(const Lesson& lesson, const std::string& stage, int until) {
  descend_long(descent_, work_ / (recipe_.name + "." + stage), until, [&] {
    const auto step = static_cast<float>(descent_.steps() - recipe_.first_step());
    const float share =
        recipe_.rate * std::min((step + 1) / 200, 1 - step / static_cast<float>(recipe_.steps));
    return descent_.step([&](Random& random) { return example(lesson, random); },
                         {5e-3F * share, 4e-4F * share, 0.05F});
  });
}

Model Course::quantize(const Lesson& lesson) const {
  const auto network = std::make_shared<const net::Network>(
      quantize_layers(descent_.average(), kCourseBatch,
                      [&](Random& random) { return example(lesson, random); }),
      -kLevelsPerOctave, recipe_.level_step);
  Model model;
  for (const std::string& label : taught_) {
    const int index = index_of(recipe_.labels, label);
    Mixture& mixture =
        model.mixtures.emplace_back(quantize_mixture(descent_.average().back(), index, recipe_.subcategories,
                                                     network, recipe_.least_height / net::kCellSize));
    mixture.label = label;
    mixture.least_size = recipe_.least_size;
    mixture.min_height_factor = recipe_.min_height_factor;
    record_training(mixture, {.initialization = Initialization::kAspectRatio},
                    static_cast<int>(dataset_.pictures.size()), plan_.boxes[index_of(taught_, label)]);
  }
  return model;
}

// With the data set's own boxes, and not the teachers'.
Dataset Course::held_out() const {
  std::set<fs::path> held;
  for (size_t i = 0; i < dataset_.pictures.size(); i += kHeldOutEvery) held.insert(dataset_.pictures[i].path);
  Dataset unseen = load_dataset(data_ / recipe_.calibration_set, Split::for_training());
  std::erase_if(unseen.pictures,
                [&](const Picture& picture) { return !held.contains(fs::canonical(picture.path)); });
  return unseen;
}

void Course::tune() {
  const auto state_of = [&](const Recipe& recipe) { return work_ / (recipe.name + ".tuning"); };
  if (recipe_.parent && !fs::exists(state_of(recipe_))) {
    Course(*recipe_.parent, data_, work_).tune();
    fs::copy_file(state_of(*recipe_.parent), state_of(recipe_));
  }
  descend(lesson(0), "tuning", recipe_.last_held_out_step());
}

void Course::run(const fs::path& out) {
  tune();
  Progress unshown(0, {});
  Model model = quantize(lesson(0));
  calibrate_on(held_out(), false, model, unshown);
  save_model(model, work_ / (recipe_.name + "-before-finishing.subcat"));
  const Lesson whole = lesson(2);  // They have to catch up.
  descend(whole, "finishing", recipe_.first_step() + recipe_.steps);
  take_weights(quantize(whole), model);
  describe_subcategories(held_out(), model, unshown);
  record_pictures(model, dataset_);
  save_model(model, out / (recipe_.name + ".subcat"));
}

}  // namespace subcat::train
