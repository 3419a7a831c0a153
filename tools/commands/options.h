// The options that several commands have.
#pragma once

#include <CLI/CLI.hpp>

#include "job/job.h"
#include "subcat/detector.h"

namespace subcat::tool {

/// The limit of numbers that have no natural one.
inline constexpr int kMost = 1'000'000;

template <typename T, typename Target>
CLI::Option* add_choice(CLI::App& app, const char* name, Target& target,
                        const std::map<std::string, T>& choices, const char* description) {
  const auto set = [&target, choices](const std::string& choice) { target = choices.at(choice); };
  return app.add_option_function<std::string>(name, set, description)->check(CLI::IsMember(choices));
}

/// One value each time, so that the positional arguments after it stay their own.
template <typename T>
CLI::Option* add_repeated(CLI::App& app, const char* name, std::vector<T>& values, const char* description) {
  return app.add_option(name, values, description)->allow_extra_args(false)->default_str("");
}

inline constexpr const char* kDatasetHelp = "A labelling tool's export: a file, a folder or a zip archive";

/// A data set as named on the command line.
struct DataArguments {
  Path path;
  std::string split;
  Path groups;  ///< For scenes.
};

inline CLI::Option* add_data(CLI::App& app, DataArguments& data, const char* description, bool scenes) {
  app.add_option("--split", data.split, "The split to use, if the data has several");
  if (scenes) app.add_option("--groups", data.groups, "For scenes: a table of category,group");
  return app.add_option("dataset", data.path, description);
}

inline CLI::Option* add_model(CLI::App& app, std::string& model, const char* name = "--model") {
  return app.add_option(name, model, "A file, or the name of a bundled model");
}

inline void add_detector(CLI::App& app, std::string& model) {
  add_model(app, model)
      ->description(
          "A file, or the name of a bundled model. By default person, or the one that has the labels");
}

inline void add_labels(CLI::App& app, std::vector<std::string>& labels) {
  add_repeated(app, "--label", labels, "Only this label; may be repeated");
}

inline void add_scan(CLI::App& app, ScanOptions& scan) {
  add_labels(app, scan.labels);
  app.add_option("--min-height", scan.min_height,
                 "The smallest object, in pixels; 0 for about 1/11 of the frame")
      ->check(CLI::Range(0, kMost));
  app.add_option("--max-height", scan.max_height, "The tallest object, in pixels; 0 for no limit")
      ->check(CLI::Range(0, kMost));
}

inline void add_areas(CLI::App& app, ScanOptions& scan) {
  app.add_option(
      "--region", scan.region,
      "Look only here: rectangles X1,Y1,X2,Y2 or polygons, parted by semicolons, in pixels or as 50%");
  app.add_option("--mask", scan.mask, "Do not look here; given as --region is");
}

inline void add_inputs(CLI::App& app, JobOptions& job) {
  app.add_option("input", job.arguments,
                 "Pictures, folders and videos; or cameras, as URIs or devices. env:NAME and @FILE stand for "
                 "the URI that they hold")
      ->required()
      ->default_str("");
  add_repeated(app, "--name", job.names, "The camera's name in the records; once for each camera");
  app.add_option("--ca", job.ca_file,
                 "Trust these certificates, in PEM: a camera's or a broker's own, or their issuer's")
      ->type_name("FILE");
  const auto set_size = [&job](const std::pair<int, int>& size) {
    std::tie(job.camera_mode.width, job.camera_mode.height) = size;
  };
  app.add_option_function<std::pair<int, int>>("--camera-size", set_size,
                                               "A webcam's frame size; by default the nearest to 1280x720")
      ->delimiter('x')
      ->check(CLI::Range(1, kMaxFrameSide).description(""))
      ->type_name("WxH");
  app.add_option("--camera-rate", job.camera_mode.rate,
                 "A webcam's frames a second; by default the nearest to 30")
      ->check(CLI::Range(0.1, 1000.0))
      ->default_str("");
  app.add_flag("--overwrite", job.overwrite,
               "Also replace files that subcat did not write, or of another kind; never a model");
}

inline CLI::Option* add_copy(CLI::App& app, JobOptions& job, const char* description) {
  CLI::Option* output = app.add_option("-o,--output", job.output, description);
  app.add_flag("--no-audio", job.no_audio, "Leave the sound out of the copy");
  return output;
}

inline void add_log(CLI::App& app, JobOptions& job) {
  app.add_option("--log", job.log, "Write the JSON to this file, in place of standard output");
}

inline void add_model_output(CLI::App& app, Path& output) {
  app.add_option("-o,--output", output, "The model to write")->required();
}

}  // namespace subcat::tool
