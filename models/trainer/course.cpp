#include "course.h"

#include <set>

#include "hardships.h"
#include "long_descent.h"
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
// While it is focused, as shares of the usual.
constexpr float kFocusRate = 0.6F;
constexpr float kFocusImitation = 0.1F;

int held_out_steps(int steps) { return steps / 5 * 4; }

TuningPlan plan_for(const Recipe& recipe, const Dataset& dataset) {
  TuningPlan plan = plan_tuning(dataset, recipe.labels, recipe.subcategories, 1);
  plan.resolution = INFINITY;
  plan.finest_level = -1;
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
      data_(std::move(data)),
      work_(std::move(work)),
      base_(load_model("base")),
      dataset_(load_dataset(work_ / "teacher-labels.json", {})),
      plan_(plan_for(recipe_, dataset_)),
      store_(dataset_.pictures, std::vector<float>(dataset_.pictures.size(), 1), size_t{8} << 30),
      clusters_(first_clusters(dataset_, recipe_.labels, store_,
                               *net::as_network(base_->mixtures[0].extractor), recipe_.subcategories,
                               Initialization::kAspectRatio, 0)),
      teacher_(dataset_.pictures, work_ / "teacher-maps"),
      descent_(start_for(recipe_, *base_), kCourseBatch,
               (recipe_.focus_steps > 0 ? recipe_.focus_steps : recipe_.steps) / 30, 0) {}

Lesson Course::lesson(float held_out_weight) const {
  std::vector<float> weights;
  for (size_t i = 0; i < dataset_.pictures.size(); ++i) {
    const Picture& picture = dataset_.pictures[i];
    const std::string set = *picture.path.lexically_relative(fs::canonical(data_)).begin();
    // A crop of a crowd shows many of its objects at once.
    const auto crowding = std::sqrt(static_cast<float>(std::max<size_t>(picture.objects.size(), 4)));
    weights.push_back(recipe_.set_weights.at(set) / crowding *
                      (i % kHeldOutEvery == 0 ? held_out_weight : 1));
  }
  return {{dataset_, recipe_.labels, store_, plan_, clusters_, {}, kCourseBatch.side, recipe_.chances},
          weights};
}

Example Course::example(const Lesson& lesson, Random& random) const {
  LabelledCrop crop = lesson.draw(random);
  add_hardships(crop, static_cast<int>(std::ranges::find(recipe_.labels, "face") - recipe_.labels.begin()),
                random);
  const Objective objective{.labels = static_cast<int>(recipe_.labels.size()),
                            .subcategories = recipe_.subcategories,
                            .latent = descent_.steps() > recipe_.steps / 10,
                            .box_weight = 1};
  const float imitation = recipe_.imitation * (is_focused() ? kFocusImitation : 1);
  return {crop.pixels, [this, objective, crop, imitation](std::span<const std::span<float>> heads) {
            return teacher_.loss(crop.pieces, crop.truth, net::kCellSize, heads[0], 0, imitation) +
                   teacher_.loss(crop.pieces, crop.truth, net::kCoarsestCell, heads[1], 0, 3 * imitation) +
                   objective(crop.truth, heads[2]);
          }};
}

bool Course::is_focused() const {
  return recipe_.focus_steps > 0 && descent_.steps() >= held_out_steps(recipe_.steps);
}

void Course::descend(const Lesson& lesson, const std::string& stage, int until) {
  descend_long(descent_, work_ / (recipe_.name + "." + stage), until, [&] {
    const auto step =
        static_cast<float>(descent_.steps() - (is_focused() ? held_out_steps(recipe_.steps) : 0));
    const auto steps = static_cast<float>(is_focused() ? recipe_.focus_steps : recipe_.steps);
    const float share = (is_focused() ? kFocusRate : 1) * std::min((step + 1) / 200, 1 - step / steps);
    return descent_.step([&](Random& random) { return example(lesson, random); },
                         {5e-3F * share, 4e-4F * share, 0.05F});
  });
}

Model Course::quantize(const Lesson& lesson, const Product& product) const {
  const auto network = std::make_shared<const net::Network>(
      quantize_layers(descent_.average(), kCourseBatch,
                      [&](Random& random) { return example(lesson, random); }),
      -kLevelsPerOctave, recipe_.level_step);
  Model model;
  for (const std::string& label : product.labels) {
    const auto index = static_cast<int>(std::ranges::find(recipe_.labels, label) - recipe_.labels.begin());
    Mixture& mixture =
        model.mixtures.emplace_back(quantize_mixture(descent_.average().back(), index, recipe_.subcategories,
                                                     network, product.least_height / net::kCellSize));
    mixture.label = label;
    mixture.least_size = recipe_.least_size;
    mixture.min_height_factor = product.min_height_factor;
    record_training(mixture, {.initialization = Initialization::kAspectRatio},
                    static_cast<int>(dataset_.pictures.size()), plan_.boxes[index]);
  }
  return model;
}

// With the data set's own boxes, and not the teachers'.
Dataset Course::held_out_of(const Product& product) const {
  std::set<fs::path> held;
  for (size_t i = 0; i < dataset_.pictures.size(); i += kHeldOutEvery) held.insert(dataset_.pictures[i].path);
  Dataset unseen = load_dataset(data_ / product.calibration_set, Split::for_training());
  std::erase_if(unseen.pictures,
                [&](const Picture& picture) { return !held.contains(fs::canonical(picture.path)); });
  return unseen;
}

void Course::run(const fs::path& out) {
  const Lesson first = lesson(0);
  const int start = recipe_.focus_steps > 0 ? held_out_steps(recipe_.steps) : 0;
  const int steps = recipe_.focus_steps > 0 ? recipe_.focus_steps : recipe_.steps;
  descend(first, "tuning", start + held_out_steps(steps));
  std::vector<Model> models;
  Progress unshown(0, {});
  for (const Product& product : recipe_.products) {
    calibrate_on(held_out_of(product), false, models.emplace_back(quantize(first, product)), unshown);
    save_model(models.back(), work_ / (product.name + "-before-finishing.subcat"));
  }
  const Lesson second = lesson(2);  // They have to catch up.
  descend(second, "finishing", start + steps);
  for (size_t i = 0; i < models.size(); ++i) {
    take_weights(quantize(second, recipe_.products[i]), models[i]);
    describe_subcategories(held_out_of(recipe_.products[i]), models[i], unshown);
    record_pictures(models[i], dataset_);
    save_model(models[i], out / (recipe_.products[i].name + ".subcat"));
  }
}

}  // namespace subcat::train
