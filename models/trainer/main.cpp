// Trains the base network and the bundled detectors: see models/train.sh.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "course.h"
#include "imitation.h"
#include "long_descent.h"
#include "subcat/error.h"
#include "synthesis.h"
#include "train/net/quantization.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  fs::path data, maps, state, output;
  int steps = 0;
  int across = 0;
};

std::vector<Picture> base_pictures(const fs::path& data) {
  Dataset all = load_dataset(data / "voc2007", Split::for_training("train"));
  for (Dataset more :
       {load_dataset(data / "faces/train.json", {}), load_dataset(data / "inria/train.json", {}),
        load_backgrounds(data / "scene15/train", {})}) {
    for (Picture& picture : more.pictures) picture.use = Use::kBoxes;
    all.append(std::move(more));
  }
  return all.pictures;
}

Model base_model(const FloatNetwork& network, const Imitation& lesson) {
  const auto features = std::make_shared<const net::Network>(
      quantize_layers(network, Imitation::kBatch, std::cref(lesson)), -5, 3);
  Mixture mixture = quantize_mixture(*std::ranges::find_if(network, &FloatLayer::head), 0,
                                     Imitation::kObjective.subcategories, features, 2.5F);
  mixture.label = "object";
  mixture.confidence = {-3, -2.5F};
  return {{mixture}};
}

void train_base(const Arguments& arguments) {
  const std::vector<Picture> pictures = base_pictures(arguments.data);
  const Imitation lesson(pictures, arguments.maps);
  Descent descent(Imitation::untrained_network(), Imitation::kBatch, 300, 0);
  descend_long(descent, arguments.state, arguments.steps, [&] {
    const auto step = static_cast<float>(descent.steps());
    const float share =
        std::min({(step + 1) / 100, 1.F, (1 - step / static_cast<float>(arguments.steps)) / 0.6F});
    return descent.step(std::cref(lesson), {8e-3F * share, 3e-4F * share, 0.05F});
  });
  save_model(base_model(descent.average(), lesson), arguments.output);
}

void write_backgrounds(const Arguments& arguments) {
  constexpr int kQuality = 75;
  const auto base = load_model(arguments.state);
  cv::Mat sheet =
      synthesize_backgrounds(*net::as_network(base->mixtures[0].extractor),
                             load_dataset(arguments.data / "voc2007", Split::for_training("train")).pictures,
                             arguments.across, arguments.steps);
  cv::cvtColor(sheet, sheet, cv::COLOR_RGB2BGR);
  if (!cv::imwrite(arguments.output, sheet,
                   {cv::IMWRITE_JPEG_QUALITY, kQuality, cv::IMWRITE_JPEG_OPTIMIZE, 1}))
    throw Error(arguments.output, "cannot be written");
}

}  // namespace
}  // namespace subcat::train

int main(int argc, char** argv) try {
  using namespace subcat::train;
  cv::setNumThreads(0);
  Arguments arguments;
  CLI::App app("Makes the bundled networks");
  app.require_subcommand(1);
  app.add_option("data", arguments.data, "The folder of the public data sets")->required();
  CLI::App* network = app.add_subcommand("network")->callback([&] { train_base(arguments); });
  network->add_option("maps", arguments.maps, "What teacher_maps.py wrote")->required();
  network->add_option("state", arguments.state, "A file to resume from")->required();
  CLI::App* backgrounds = app.add_subcommand("backgrounds")->callback([&] { write_backgrounds(arguments); });
  backgrounds->add_option("base", arguments.state, "The base network")->required();
  backgrounds->add_option("--across", arguments.across, "Tiles along each side")->required();
  for (CLI::App* command : {network, backgrounds}) {
    command->add_option("output", arguments.output)->required();
    command->add_option("--steps", arguments.steps)->required();
  }
  for (const Recipe& recipe : {face_recipe(), person_recipe(), voc20_recipe()}) {
    CLI::App* command = app.add_subcommand(recipe.name)->callback([&arguments, recipe] {
      Course(recipe, arguments.data, arguments.state).run(arguments.output);
    });
    command->add_option("work", arguments.state, "A folder with what the teachers wrote, to resume from")
        ->required();
    command->add_option("output", arguments.output, "The folder for the models")->required();
  }
  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
