#include "detection/trainer.h"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "data/text.h"
#include "detection/box_regression.h"
#include "detection/checkpoints.h"
#include "detection/layout.h"
#include "detection/sweep.h"
#include "detection/training_record.h"
#include "subcat/error.h"
#include "tune.h"

namespace subcat::train {
namespace {

constexpr int kRandomPictures = 60;
constexpr int kRandomNegatives = 1200;  // For each template.
constexpr double kWorkPerView = 0.06;   // Relative to scanning one picture.
constexpr size_t kBytesPerLabel = size_t{300} << 20;

enum class Level { kRoots, kFine, kParts };

struct Stage {
  Level level;
  std::string name;
  std::vector<int> rounds;  // How many pictures each round mines. Early models find negatives everywhere.
};

std::vector<Stage> plan_stages(const TrainingOptions& options, int pictures) {
  const std::vector<int> thorough = {20, 60, 150, 400, pictures};
  std::vector<Stage> stages = {{Level::kRoots, "roots", {10, 40, 120, 400}}};
  if (options.root_only) {
    stages.back().rounds.push_back(pictures);
  } else if (options.parts == 0) {
    stages.push_back({Level::kFine, "fine templates", thorough});
  } else {
    stages.push_back({Level::kFine, "fine templates", {30, 100}});
    stages.push_back({Level::kParts, "parts", thorough});
  }
  for (Stage& stage : stages) {
    for (int& count : stage.rounds) count = std::min(count, pictures);
  }
  return stages;
}

int choose_subcategories(const TrainingOptions& options, int boxes) {
  constexpr int kUsual = 15;
  constexpr int kBoxesPerPair = 25;
  if (options.subcategories > 0) return std::min(options.subcategories, 2 * boxes);
  return std::clamp(2 * (boxes / kBoxesPerPair), 1, kUsual);
}

// Labels that are trained side by side, so that they share each picture's decoding and pyramid.
class Run {
 public:
  Run(const Dataset& dataset, const Corpus& corpus, const std::vector<std::string>& labels,
      const TrainingOptions& options, const Checkpoints& checkpoints, Progress& progress)
      : corpus_(corpus),
        options_(options),
        checkpoints_(checkpoints),
        progress_(progress),
        name_(fmt::format("{}", fmt::join(labels, ", "))),
        bytes_per_label_(options.memory_bytes / 2 / labels.size()) {
    const size_t sample_bytes = static_cast<size_t>(options.cells) * 8 * kChannels;
    const int max_views = static_cast<int>(std::min<size_t>(bytes_per_label_ / 4 / sample_bytes, 1'000'000));
    for (const std::string& name : labels) {
      labels_.push_back({Positives(corpus, name, max_views, options.seed),
                         {{.label = name, .min_height_factor = min_height_factor(dataset, name)}, {}}});
      if (labels_.back().positives.boxes().empty()) throw Error(fmt::format("all {} boxes are too small", name));
    }
  }

  std::vector<Mixture> train() {
    for (const Stage& stage : plan_stages(options_, static_cast<int>(corpus_.backgrounds().size()))) {
      step(stage.name, stage_work(stage), [&] { learn(stage); });
    }
    step("calibration", corpus_.size() + view_work(), [&] {
      for (Label& label : labels_) fit_box_regressors(label.result, corpus_, label.positives, options_.seed);
      progress_.advance(view_work());
      calibrate();
    });
    std::vector<Mixture> mixtures;
    for (Label& label : labels_) mixtures.push_back(std::move(label.result.whole));
    return mixtures;
  }

  double work() const {
    double sum = corpus_.size() + view_work();
    for (const Stage& stage : plan_stages(options_, static_cast<int>(corpus_.backgrounds().size()))) {
      sum += stage_work(stage);
    }
    return sum;
  }

 private:
  struct Label {
    Positives positives;
    FoldedMixture result;
  };

  // The latent SVM: assign the positives, mine hard negatives, solve; and again on more pictures.
  void learn(const Stage& stage) {
    std::deque<LatentSvm> svms;
    for (Label& label : labels_) start(stage.level, label, svms);
    add_random_negatives(svms);
    for (size_t round = 0; round < stage.rounds.size(); ++round) {
      if (round > 0 && (stage.level == Level::kRoots || round % 2 == 0)) {
        if (TUNE(CVLAT, 1) && stage.level == Level::kRoots) for (LatentSvm& svm : svms) svm.finish();
        for (LatentSvm& svm : svms) svm.assign_latent();
      }
      progress_.advance(view_work());
      for (LatentSvm& svm : svms) svm.solve();
      mine(svms, stage.rounds, round);
      for (LatentSvm& svm : svms) svm.solve();
    }
    for (size_t i = 0; i < labels_.size(); ++i) labels_[i].result = svms[i].finish();
  }

  void start(Level level, Label& label, std::deque<LatentSvm>& svms) const {
    const std::vector<Positive>& boxes = label.positives.boxes();
    std::vector<Subcategory>& subcategories = label.result.whole.subcategories;
    std::vector<int> clusters;
    if (level == Level::kRoots) {
      subcategories.resize(choose_subcategories(options_, static_cast<int>(boxes.size())));
      clusters = cluster(corpus_, boxes, static_cast<int>(subcategories.size()), options_.initialization, options_.seed);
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
    const float cost = (options_.cost > 0 ? options_.cost : 0.007F) * (level == Level::kRoots ? TUNE(ROOTC, 2) : 1);
    LatentSvm& svm = svms.emplace_back(corpus_, label.positives, label.result, cost, bytes_per_label_ / 2);
    level == Level::kRoots ? svm.assign_by_overlap(clusters) : svm.assign_latent();
  }

  // Hands what `find(mixture, picture, pyramid, truth)` returns to each label's SVM.
  template <typename Find>
  void collect(std::deque<LatentSvm>& svms, std::span<const int> pictures, bool random, const Find& find) {
    const auto look = [&](int picture, const Pyramid& pyramid) {
      std::vector<TemplateSamples> found;
      for (const LatentSvm& svm : svms) {
        found.push_back(find(svm.mixture(), picture, pyramid, Truth(corpus_.picture(picture), svm.mixture().label)));
      }
      return found;
    };
    sweep(corpus_, pictures, progress_, look, [&](int picture, std::vector<TemplateSamples> found) {
      for (size_t i = 0; i < svms.size(); ++i) {
        svms[i].add_negatives(picture, std::move(found[i]), random);
        if (svms[i].is_full()) svms[i].solve();
      }
    });
  }

  void add_random_negatives(std::deque<LatentSvm>& svms) {
    const auto pictures = std::span(corpus_.backgrounds()).first(random_pictures());
    collect(svms, pictures, true, [&](const Mixture& mixture, int picture, const Pyramid& pyramid, const Truth& truth) {
      Random random{options_.seed, picture};
      return draw_random_negatives(mixture, pyramid, truth, corpus_.min_height(picture),
                                   kRandomNegatives / random_pictures(), random);
    });
  }

  void mine(std::deque<LatentSvm>& svms, const std::vector<int>& rounds, size_t round) {
    const std::vector<int>& backgrounds = corpus_.backgrounds();
    const size_t first = std::accumulate(rounds.begin(), rounds.begin() + static_cast<ptrdiff_t>(round), size_t{0});
    std::vector<int> pictures(rounds[round]);
    for (size_t i = 0; i < pictures.size(); ++i) pictures[i] = backgrounds[(first + i) % backgrounds.size()];
    const int limit = std::clamp<int>(TUNE(LIMIT, 2000) / rounds[round], TUNE(MINLIMIT, 20), 200);
    collect(svms, pictures, false, [&](const Mixture& mixture, int picture, const Pyramid& pyramid, const Truth& truth) {
      return mine_hard_negatives(mixture, pyramid, truth, corpus_.min_height(picture), limit);
    });
  }

  // Each picture is scanned by the mixture that did not learn from its fold.
  void calibrate() {
    std::vector<int> pictures(corpus_.size());
    std::iota(pictures.begin(), pictures.end(), 0);
    std::vector<std::vector<Findings>> findings(labels_.size());
    const CellStatistics statistics = measure_cells(corpus_);
    std::vector<std::vector<SketchedMixture>> sketched;
    for (const Label& label : labels_) {
      sketched.emplace_back();
      for (const Mixture& fold : label.result.folds) sketched.back().emplace_back(fold, statistics);
    }
    const auto look = [&](int picture, const Pyramid& pyramid) {
      std::vector<Findings> found;
      for (size_t i = 0; i < labels_.size(); ++i) {
        const int fold = corpus_.fold(picture);
        found.push_back(find_candidates(labels_[i].result.folds[fold], corpus_.picture(picture), pyramid,
                                        corpus_.min_height(picture), &sketched[i][fold]));
      }
      return found;
    };
    sweep(corpus_, pictures, progress_, look, [&](int /*picture*/, std::vector<Findings> found) {
      for (size_t i = 0; i < found.size(); ++i) findings[i].push_back(std::move(found[i]));
    });
    for (size_t i = 0; i < labels_.size(); ++i) {
      Mixture& mixture = labels_[i].result.whole;
      mixture.support_weight = TUNE(SUPPORT, 0.5);
      fit_sigmoids(mixture, findings[i], options_.calibrate);
      const Findings::Margins margins = choose_margins(mixture, findings[i]);
      mixture = SketchedMixture(mixture, statistics).tightened(margins.gate, margins.sketch);
      record_training(mixture, options_, corpus_.size(), static_cast<int>(labels_[i].positives.boxes().size()));
      record_held_out(mixture, fit_confidence(mixture, findings[i]));
      labels_[i].result.folds.clear();
    }
  }

  template <typename Work>
  void step(const std::string& name, double amount, const Work& work) {
    std::vector<FoldedMixture> saved;
    for (const Label& label : labels_) {
      if (auto result = checkpoints_.load(label.result.whole.label, name)) saved.push_back(std::move(*result));
    }
    if (saved.size() == labels_.size()) {
      for (size_t i = 0; i < saved.size(); ++i) labels_[i].result = std::move(saved[i]);
      progress_.skip(amount);
      progress_.begin(fmt::format("{}: {} resumed", name_, name));
      return;
    }
    progress_.begin(fmt::format("{}: {}", name_, name));
    work();
    for (const Label& label : labels_) if (name != "calibration") checkpoints_.save(label.result, name);
  }

  int random_pictures() const { return std::min(kRandomPictures, static_cast<int>(corpus_.backgrounds().size())); }

  double view_work() const {
    double views = 0;
    for (const Label& label : labels_) views += label.positives.view_count();
    return kWorkPerView * views / static_cast<double>(labels_.size());
  }

  double stage_work(const Stage& stage) const {
    return std::accumulate(stage.rounds.begin(), stage.rounds.end(), 0.0) + random_pictures() +
           static_cast<double>(stage.rounds.size()) * view_work();
  }

  const Corpus& corpus_;
  const TrainingOptions& options_;
  const Checkpoints& checkpoints_;
  Progress& progress_;
  std::string name_;
  size_t bytes_per_label_;
  std::vector<Label> labels_;
};

std::vector<std::string> choose_labels(const Dataset& dataset, const std::vector<std::string>& asked) {
  std::vector<std::string> present;
  for (const auto& entry : dataset.label_counts()) present.push_back(entry.first);
  if (present.empty()) throw Error("the data has no boxes to learn from");
  if (asked.empty()) return present;
  std::vector<std::string> chosen;
  for (const std::string& label : asked) {
    const auto match = std::find_if(present.begin(), present.end(),
                                    [&](const std::string& name) { return folded(name) == folded(label); });
    if (match == present.end()) {
      throw Error(fmt::format("the data has no boxes labelled \"{}\"; it has: {}", label, fmt::join(present, ", ")));
    }
    if (std::count(chosen.begin(), chosen.end(), *match) == 0) chosen.push_back(*match);
  }
  return chosen;
}

}  // namespace

Model train_detector(const Dataset& dataset, const TrainingOptions& options, const ProgressCallback& callback) {
  const std::vector<std::string> labels = choose_labels(dataset, options.labels);
  float smallest = 1;
  for (const std::string& label : labels) smallest = std::min(smallest, min_height_factor(dataset, label));
  const Corpus corpus(dataset, smallest, options.seed, options.memory_bytes / 4);
  if (corpus.backgrounds().empty()) throw Error("the data has no backgrounds; add some with --negatives");

  Mixture settings;
  record_training(settings, options, 0, 0);
  const Checkpoints checkpoints(options.checkpoint_folder,
                                fmt::format("{} {} {} {} {} {} {}", fingerprint(dataset), settings.training,
                                            options.subcategories, options.root_only, options.parts,
                                            options.memory_bytes, fmt::join(labels, ",")));
  Progress progress(0, callback);
  const size_t side_by_side = std::max<size_t>(options.memory_bytes / 2 / kBytesPerLabel, 1);
  std::deque<Run> runs;
  for (size_t i = 0; i < labels.size(); i += side_by_side) {
    const auto group = std::span(labels).subspan(i, std::min(side_by_side, labels.size() - i));
    progress.skip(-runs.emplace_back(dataset, corpus, std::vector(group.begin(), group.end()), options, checkpoints, progress).work());
  }
  Model model;
  for (Run& run : runs) {
    for (Mixture& mixture : run.train()) model.mixtures.push_back(std::move(mixture));
  }
  return model;
}

}  // namespace subcat::train
