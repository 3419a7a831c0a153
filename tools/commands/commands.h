// One function for each subcommand. They throw Error, and return the exit status.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "subcat/detector.h"
#include "train/detect/trainer.h"
#include "train/scene/selection.h"

namespace subcat::tool {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

struct DetectCommand {
  std::string model = "person";
  ScanOptions scan;
  MergeOptions merge;
  Path output;
  Paths inputs;
};

struct ClassifyCommand {
  std::string model = "scenes15";
  int top_k = 3;
  Paths inputs;
};

struct TrainCommand {
  Paths datasets;
  Paths positives;
  Paths negatives;
  std::string split;
  std::string from;
  train::TrainingOptions options;
  Path output;
};

/// A data set as named on the command line.
struct DataArguments {
  Path path;
  std::string split;
  Path groups;  ///< For scenes.
};

struct TrainSceneCommand {
  DataArguments data;
  train::SceneTrainingOptions options;
  Path output;
};

struct CalibrateCommand {
  std::string model;
  DataArguments data;
  Path output;
};

struct EvalCommand {
  std::string model;
  DataArguments data;
  ScanOptions scan;
  bool eleven_point = false;
  bool json = false;
  Path html;
};

struct CheckCommand {
  DataArguments data;
};

struct InspectCommand {
  std::string model;
  DataArguments data;
  Path html;
};

struct MergeCommand {
  std::vector<std::string> models;
  Path output;
};

int run(const DetectCommand& command);
int run(const ClassifyCommand& command);
int run(const TrainCommand& command);
int run(const TrainSceneCommand& command);
int run(const CalibrateCommand& command);
int run(const EvalCommand& command);
int run(const CheckCommand& command);
int run(const InspectCommand& command);
int run(const MergeCommand& command);

}  // namespace subcat::tool
