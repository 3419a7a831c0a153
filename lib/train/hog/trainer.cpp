#include "train/hog/trainer.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <deque>
#include <numeric>

#include "eval/progress.h"
#include "subcat/error.h"
#include "train/common/checkpoints.h"
#include "train/common/picture_pass.h"
#include "train/common/training_record.h"
#include "train/hog/box_regression.h"
#include "train/hog/cross_calibration.h"
#include "train/hog/schedule.h"
#include "train/hog/template_layout.h"

namespace subcat::train {
namespace {

constexpr int kRandomPictures = 60;
constexpr int kRandomNegatives = 1200;  // For each template.
constexpr int kRoundNegatives = 2000;   // The same, unless a round has many pictures.
constexpr double kWorkPerView = 0.06;   // Relative to scanning one picture.

// Labels that are trained side by side, so that they share each picture's decoding and pyramid.
class Run {
 public:
  Run(const Dataset& dataset, const Corpus& corpus, std::span<const std::string> labels,
      const TrainingOptions& options, const Budget& budget, Progress& progress)
      : corpus_(corpus),
        options_(options),
        budget_(budget),
        progress_(progress),
        name_(fmt::format("{}", fmt::join(labels, ", "))),
        stages_(plan_stages(options, static_cast<int>(corpus.backgrounds().size()))) {
    for (const std::string& name : labels) {
      const auto boxes =
          std::ssize(positives_.emplace_back(corpus, name, budget.views, options.seed).boxes());
      if (boxes == 0) throw Error(fmt::format("all {} boxes are too small", name));
      results_.push_back({{.label = name, .min_height_factor = min_height_factor(dataset, name)}, {}});
      record_training(results_.back().whole, options, corpus.size(), static_cast<int>(boxes));
    }
    for (const Stage& stage : stages_) progress.extend(stage_work(stage));
    progress.extend(calibration_work());
  }

  // Steps 2 to 6 of the method: subcategories, templates and the latent SVM; then boxes and calibration.
  void train(const Checkpoints& checkpoints, Model& model) {
    for (const Stage& stage : stages_)
      step(checkpoints, stage.name, stage_work(stage), [&] { learn(stage); });
    step(checkpoints, "calibration", calibration_work(), [&] {
      for (size_t i = 0; i < results_.size(); ++i)
        fit_box_regressors(results_[i], corpus_, positives_[i], options_.seed);
      progress_.advance(view_work());
      calibrate_by_folds(results_, corpus_, calibration_pictures(), options_.calibrate, progress_);
    });
    for (FoldedMixture& result : results_) model.mixtures.push_back(std::move(result.whole));
  }

 private:
  // The latent SVM: assign the positives, mine hard negatives, solve; and again on more pictures.
  void learn(const Stage& stage) {
    std::deque<LatentSvm> svms;
    for (size_t i = 0; i < results_.size(); ++i) start(stage.level, positives_[i], results_[i], svms);
    add_random_negatives(svms);
    for (size_t round = 0; round < stage.rounds.size(); ++round) {
      if (round > 0 && (stage.level == Level::kRoots || round % 2 == 0)) {
        for (LatentSvm& svm : svms) svm.assign_latent();
      }
      progress_.advance(view_work());
      for (LatentSvm& svm : svms) svm.solve();
      mine(svms, stage.rounds, round);
      for (LatentSvm& svm : svms) svm.solve();
    }
    for (size_t i = 0; i < results_.size(); ++i) results_[i] = svms[i].finish();
  }

  // Lays out the templates of a level, and gives the positives their first windows.
  void start(Level level, const Positives& positives, FoldedMixture& result,
             std::deque<LatentSvm>& svms) const {
    const std::vector<Positive>& boxes = positives.boxes();
    std::vector<Subcategory>& subcategories = result.whole.subcategories;
    std::vector<int> clusters;
    if (level == Level::kRoots) {
      subcategories.resize(choose_subcategories(options_, static_cast<int>(boxes.size())));
      clusters = cluster(corpus_, boxes, static_cast<int>(subcategories.size()), options_.initialization,
                         options_.seed);
    }
    for (int k = 0; k < std::ssize(subcategories); ++k) {
      if (is_mirror(k)) {
        subcategories[k] = subcategories[k - 1].mirrored();
      } else if (level == Level::kRoots) {
        std::vector<Box> members;
        for (size_t i = 0; i < boxes.size(); ++i) {
          if (template_of(clusters[i]) == template_of(k)) members.push_back(boxes[i].box);
        }
        subcategories[k] = plan_root(members, options_.cells);
      } else if (level == Level::kFine) {
        add_fine_template(subcategories[k]);
      } else {
        cut_parts(subcategories[k], options_.parts);
      }
    }
    // A root alone has fewer features, and so less length to spend on a margin.
    const float cost = options_.cost * (level == Level::kRoots ? 2.F : 1.F);
    LatentSvm& svm =
        svms.emplace_back(corpus_, positives, result, cost, budget_.negative_bytes(positives.view_count()));
    level == Level::kRoots ? svm.assign_by_iou(clusters) : svm.assign_latent();
  }

  // Hands what `find(mixture, picture, pyramid, truth)` returns to each label's SVM.
  template <typename Find>
  void collect(std::deque<LatentSvm>& svms, std::span<const int> pictures, bool random, const Find& find) {
    const auto look = [&](int picture, PyramidSet& pyramids) {
      std::vector<TemplateSamples> found;
      found.reserve(svms.size());
      for (const LatentSvm& svm : svms) {
        found.push_back(find(svm.mixture(), picture, pyramids.of(svm.mixture().extractor),
                             LabelBoxes(corpus_.picture(picture), svm.mixture().label)));
      }
      return found;
    };
    pass_over(corpus_, pictures, progress_, look, [&](int picture, std::vector<TemplateSamples> found) {
      for (size_t i = 0; i < svms.size(); ++i) {
        svms[i].add_negatives(picture, std::move(found[i]), random);
        if (svms[i].needs_solving()) svms[i].solve();
      }
    });
  }

  void add_random_negatives(std::deque<LatentSvm>& svms) {
    const auto pictures = std::span(corpus_.backgrounds()).first(random_pictures());
    collect(svms, pictures, true,
            [&](const Mixture& mixture, int picture, const Pyramid& pyramid, const LabelBoxes& truth) {
              Random random{options_.seed, picture};
              return draw_random_negatives(
                  mixture, pyramid, truth, corpus_.min_height(picture),
                  affordable(kRandomNegatives / random_pictures(), random_pictures()), random);
            });
  }

  void mine(std::deque<LatentSvm>& svms, const std::vector<int>& rounds, size_t round) {
    const std::vector<int>& backgrounds = corpus_.backgrounds();
    const size_t first =
        std::accumulate(rounds.begin(), rounds.begin() + static_cast<ptrdiff_t>(round), size_t{0});
    std::vector<int> pictures(rounds[round]);
    for (size_t i = 0; i < pictures.size(); ++i) pictures[i] = backgrounds[(first + i) % backgrounds.size()];
    const int limit = affordable(std::clamp(kRoundNegatives / rounds[round], 20, 200), rounds[round]);
    collect(svms, pictures, false,
            [&](const Mixture& mixture, int picture, const Pyramid& pyramid, const LabelBoxes& truth) {
              return mine_hard_negatives(mixture, pyramid, truth, corpus_.min_height(picture), limit);
            });
  }

  template <typename Work>
  void step(const Checkpoints& checkpoints, const std::string& name, double amount, const Work& work) {
    std::vector<FoldedMixture> saved;
    for (const FoldedMixture& result : results_) {
      if (const auto found = checkpoints.load(result.whole.label, name); !found.empty())
        saved.push_back({found[0], {found.begin() + 1, found.end()}});
    }
    if (saved.size() == results_.size()) {
      results_ = std::move(saved);
      progress_.skip(amount);
      progress_.begin(fmt::format("{} resumed: {}", name, name_));
      return;
    }
    progress_.begin(fmt::format("{}: {}", name, name_));
    work();
    for (const FoldedMixture& result : results_) {
      std::vector<Mixture> all = result.folds;
      all.insert(all.begin(), result.whole);
      checkpoints.save(std::move(all), name);
    }
  }

  int affordable(int negatives_each, int pictures) const {
    size_t subcategories = 0;
    for (const FoldedMixture& result : results_)
      subcategories = std::max(subcategories, result.whole.subcategories.size());
    const int room = budget_.negatives_per_picture * std::max(static_cast<int>(kPassBatch) / pictures, 1);
    return std::clamp(room / template_count(static_cast<int>(subcategories)), 1, negatives_each);
  }

  int random_pictures() const {
    return std::min(kRandomPictures, static_cast<int>(corpus_.backgrounds().size()));
  }
  int calibration_pictures() const { return std::min(corpus_.size(), budget_.calibration_pictures); }
  double calibration_work() const { return calibration_pictures() + view_work(); }

  double view_work() const {
    double views = 0;
    for (const Positives& positives : positives_) views += positives.view_count();
    return kWorkPerView * views / static_cast<double>(positives_.size());
  }

  double stage_work(const Stage& stage) const {
    return std::accumulate(stage.rounds.begin(), stage.rounds.end(), 0.0) + random_pictures() +
           static_cast<double>(stage.rounds.size()) * view_work();
  }

  const Corpus& corpus_;
  const TrainingOptions& options_;
  const Budget& budget_;
  Progress& progress_;
  std::string name_;
  std::vector<Stage> stages_;
  std::vector<Positives> positives_;  // For each label, like the next.
  std::vector<FoldedMixture> results_;
};

}  // namespace

Model train_on_hog(const Dataset& dataset, const std::vector<std::string>& labels,
                   const TrainingOptions& options, const ProgressCallback& callback) {
  float smallest = 1;
  for (const std::string& label : labels) smallest = std::min(smallest, min_height_factor(dataset, label));
  const Budget budget(options, labels.size());
  const Corpus corpus(dataset, smallest, options.seed, budget.picture_bytes);
  if (corpus.backgrounds().empty()) throw Error("the data has no backgrounds; add some with --negatives");

  Mixture settings;
  record_training(settings, options, 0, 0);
  const Checkpoints checkpoints(
      options.checkpoint_folder,
      fmt::format("{} {} {} {} {} {} {}", fingerprint(dataset), settings.training, options.subcategories,
                  options.root_only, options.parts, options.memory_bytes, fmt::join(labels, ",")));
  Progress progress(0, callback);
  std::deque<Run> runs;
  for (size_t i = 0; i < labels.size(); i += budget.side_by_side) {
    runs.emplace_back(dataset, corpus,
                      std::span(labels).subspan(i, std::min(budget.side_by_side, labels.size() - i)), options,
                      budget, progress);
  }
  Model model;
  tbb::task_arena(std::min(budget.threads, tbb::this_task_arena::max_concurrency())).execute([&] {
    for (Run& run : runs) run.train(checkpoints, model);
  });
  record_pictures(model, dataset);
  validate(model);
  return model;
}

}  // namespace subcat::train
