#include <tbb/global_control.h>

#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "commands/commands.h"
#include "support/console.h"

namespace subcat::tool {
namespace {

constexpr int kMost = 1'000'000;

// Holds each subcommand's arguments, and runs the one that was chosen.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", SUBCAT_VERSION);
    app_.require_subcommand(1);
    app_.option_defaults()->always_capture_default();
    add_detect();
    add_classify();
    add_train();
    add_train_scene();
    add_calibrate();
    add_eval();
    add_check();
    add_inspect();
    add_merge();
  }

  int execute(int argc, char** argv) {
    if (argc == 1) return app_.exit(CLI::CallForHelp()) + 1;
    CLI11_PARSE(app_, argc, argv);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                    threads_ > 0 ? threads_ : kMostThreads);
    const int status = chosen_();
    flush_output();
    return status;
  }

 private:
  static constexpr int kMostThreads = 256;

  template <typename Command>
  std::pair<CLI::App*, Command*> add(const char* name, const char* description) {
    auto command = std::make_shared<Command>();
    CLI::App* app = app_.add_subcommand(name, description);
    app->callback([this, command] { chosen_ = [command] { return run(*command); }; });
    app->add_option("--threads", threads_, "The most threads to use; 0 for one a core")
        ->check(CLI::Range(0, kMostThreads));
    return {app, command.get()};
  }

  template <typename T, typename Target>
  static void add_choice(CLI::App* app, const char* name, Target& target,
                         const std::map<std::string, T>& choices, const char* description) {
    const auto set = [&target, choices](const std::string& choice) { target = choices.at(choice); };
    app->add_option_function<std::string>(name, set, description)->check(CLI::IsMember(choices));
  }

  // One value each time, so that the positional arguments after it stay their own.
  template <typename T>
  static CLI::Option* add_repeated(CLI::App* app, const char* name, std::vector<T>& values,
                                   const char* description) {
    return app->add_option(name, values, description)->allow_extra_args(false)->default_str("");
  }

  static CLI::Option* add_data(CLI::App* app, DataArguments& data, const char* description, bool scenes) {
    app->add_option("--split", data.split, "The split to use, if the data has several");
    if (scenes) app->add_option("--groups", data.groups, "For scenes: a table of category,group");
    return app->add_option("dataset", data.path, description);
  }

  static void add_scan(CLI::App* app, ScanOptions& scan) {
    add_repeated(app, "--label", scan.labels, "Only this label; may be repeated");
    app->add_option("--min-height", scan.min_height,
                    "The smallest object, in pixels; 0 for about 1/11 of the frame")
        ->check(CLI::Range(0, kMost));
    app->add_option("--max-height", scan.max_height, "The tallest object, in pixels; 0 for no limit")
        ->check(CLI::Range(0, kMost));
  }

  static void add_output(CLI::App* app, Path& output) {
    app->add_option("-o,--output", output, "The model to write")->required();
  }

  void add_detect() {
    const auto [app, c] =
        add<DetectCommand>("detect", "Find objects, and print a line of JSON for each frame");
    app->add_option("input", c->inputs, "Pictures, folders and videos")->required()->default_str("");
    app->add_option("--model", c->model, "A file, or the name of a bundled model");
    add_scan(app, c->scan);
    app->add_option("--threshold", c->merge.threshold, "The least confidence; -1 for the model's own")
        ->check(CLI::Range(-1.0, 1.0));
    app->add_option("--iou-threshold", c->merge.iou_threshold,
                    "Of two boxes that overlap more, the weaker goes")
        ->check(CLI::Range(0.0, 1.0));
    app->add_option("--max-detections", c->merge.max_detections, "The most objects a frame; 0 for no limit")
        ->check(CLI::Range(0, kMost));
    app->add_flag("--reuse", c->scan.reuse,
                  "For fixed cameras: scan again only where the picture has changed");
    app->add_option("-o,--output", c->output, "An annotated copy: a file for one input, else a folder");
  }

  void add_classify() {
    const auto [app, c] =
        add<ClassifyCommand>("classify", "Label scenes, and print a line of JSON for each frame");
    app->add_option("input", c->inputs, "Pictures, folders and videos")->required()->default_str("");
    app->add_option("--model", c->model, "A file, or the name of a bundled model");
    app->add_option("--top-k", c->top_k, "How many labels to print; 0 for all")->check(CLI::Range(0, kMost));
  }

  void add_train() {
    const auto [app, c] = add<TrainCommand>("train", "Train a detector");
    train::TrainingOptions& o = c->options;
    app->add_option("dataset", c->datasets, "VOC, COCO, YOLO or imglab data: files or folders")
        ->default_str("");
    add_output(app, c->output);
    add_repeated(app, "--positives", c->positives, "A data set to use only the boxes of");
    add_repeated(app, "--negatives", c->negatives,
                 "A data set, folder of pictures or video to use only the backgrounds of");
    app->add_option("--split", c->split, "The split to use; by default train");
    add_repeated(app, "--label", o.labels, "Only this label; may be repeated");
    app->add_option("-k,--subcategories", o.subcategories, "K; 0 to choose by the number of boxes, up to 15")
        ->check(CLI::Range(0, kMaxSubcategories));
    auto* parts = app->add_option("--parts", o.parts, "Deformable parts in place of the rigid fine template")
                      ->check(CLI::Range(0, kMaxParts));
    app->add_flag("--root-only", o.root_only, "Neither a fine template nor parts")->excludes(parts);
    add_choice<train::Initialization>(
        app, "--init", o.initialization,
        {{"appearance", train::Initialization::kAppearance}, {"aspect", train::Initialization::kAspectRatio}},
        "How subcategories start; by default by appearance");
    app->add_flag_callback(
        "--no-calibration", [&o] { o.calibrate = false; }, "One sigmoid for all subcategories");
    app->add_option("--cells", o.cells, "The most root cells that an object covers; fewer are faster")
        ->check(CLI::Range(9, 200));
    app->add_option("-C,--cost", o.cost, "The SVM's C, for each negative window")
        ->check(CLI::Range(1e-6, 100.0));
    app->add_option("--seed", o.seed, "The same seed gives the same file")->check(CLI::Range(0, INT_MAX));
    const auto set_memory = [&o](const std::string& text) { o.memory_bytes = parse_memory(text); };
    app->add_option_function<std::string>("--memory", set_memory, "The most memory to use, as 800MB or 4GB")
        ->default_str("2GB");
    app->add_option("--from", c->from, "Adapt this model to the --negatives, in place of training anew");
  }

  void add_train_scene() {
    const auto [app, c] = add<TrainSceneCommand>("train-scene", "Train a scene classifier");
    train::SceneTrainingOptions& o = c->options;
    add_data(app, c->data, "FOLDER/<label>/[<fine label>/]picture", true)->required();
    add_output(app, c->output);
    app->add_option("-k,--subcategories", o.subcategories, "K; 0 to choose by validation")
        ->check(CLI::Range(0, kMaxSubcategories));
    add_choice<bool>(app, "--features", o.with_hog, {{"gist", false}, {"gist+hog", true}},
                     "By default gist+hog");
    app->add_option("--blocks", o.gist_blocks, "GIST's grid is this many blocks a side")
        ->check(CLI::Range(1, 16));
    add_choice<train::SceneMethod>(app, "--method", o.method,
                                   {{"softmax", train::SceneMethod::kSoftmax},
                                    {"svm", train::SceneMethod::kSvm},
                                    {"structural", train::SceneMethod::kStructural}},
                                   "By default chosen by validation");
    add_choice<bool>(app, "--init", o.from_fine_labels, {{"appearance", false}, {"fine-labels", true}},
                     "How subcategories start; by default by appearance");
    app->add_option("-C,--cost", o.cost, "C; 0 to choose by validation")->check(CLI::Range(0.0, 1e4));
    app->add_option("--seed", o.seed, "The same seed gives the same file")->check(CLI::Range(0, kMost));
  }

  void add_calibrate() {
    const auto [app, c] =
        add<CalibrateCommand>("calibrate", "Refit a detector's sigmoids and threshold on other data");
    app->add_option("--model", c->model, "A file, or the name of a bundled model")->required();
    add_data(app, c->data, "Labelled pictures that the model was not trained on", false)->required();
    add_output(app, c->output);
  }

  void add_eval() {
    const auto [app, c] = add<EvalCommand>("eval", "Measure a model on labelled pictures");
    app->add_option("--model", c->model, "A file, or the name of a bundled model")->required();
    add_data(app, c->data, "A data set, or for scenes a folder of labels; by default its val or test split",
             true)
        ->required();
    add_scan(app, c->scan);
    app->add_flag("--voc07", c->eleven_point, "Report VOC 2007's 11-point AP as ap and mean_ap");
    app->add_flag("--json", c->json, "Print one JSON object");
    app->add_option("--html", c->html, "Write a page with curves and the worst errors");
  }

  void add_check() {
    const auto [app, c] = add<CheckCommand>("check", "List a data set's labels, box sizes and problems");
    add_data(app, c->data, "VOC, COCO, YOLO or imglab data: a file or a folder", false)->required();
  }

  void add_inspect() {
    const auto [app, c] = add<InspectCommand>("inspect", "Show what a model has learned");
    app->add_option("model", c->model, "A file, or the name of a bundled model")->required();
    add_data(app, c->data, "Pictures to take each subcategory's examples from, for --html", true);
    app->add_option("--html", c->html, "Write a page with each subcategory's templates and examples");
  }

  void add_merge() {
    const auto [app, c] = add<MergeCommand>("merge", "Join detectors of different labels into one model");
    app->add_option("model", c->models, "Files, or names of bundled models")->required()->default_str("");
    add_output(app, c->output);
  }

  CLI::App app_{"Train and run object detectors and scene classifiers.", "subcat"};
  int threads_ = 0;
  std::function<int()> chosen_;
};

}  // namespace
}  // namespace subcat::tool

int main(int argc, char** argv) try {
  cv::setNumThreads(0);  // The work is shared out above OpenCV.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  return subcat::tool::CommandLine().execute(argc, argv);
} catch (const std::exception& error) {
  subcat::tool::report_error(error.what());
  return 1;
}
