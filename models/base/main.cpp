// Trains the base network: see models/train.sh.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "imitation.h"
#include "io/files.h"
#include "io/tensor_file.h"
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
  Mixture mixture{.label = "object", .score_floor = -3.5F, .confidence = {-3, -2.5F}};
  mixture.extractor = features;
  const FloatLayer& head = *std::ranges::find_if(network, &FloatLayer::head);
  for (int k = 0; k < Imitation::kObjective.subcategories; ++k)
    mixture.subcategories.push_back(quantize_template(head, k, *features, 2.5F));
  return {{mixture}};
}

void train_base(const Arguments& arguments) {
  constexpr int kStepsPerCheckpoint = 250;
  const std::vector<Picture> pictures = base_pictures(arguments.data);
  const Imitation lesson(pictures, arguments.maps);
  Descent descent(Imitation::untrained_network(), Imitation::kBatch, 300, 0);
  if (fs::exists(arguments.state)) descent.restore(read_file(arguments.state, kMaxModelBytes));
  for (float loss = 0; descent.steps() < arguments.steps;) {
    const auto step = static_cast<float>(descent.steps());
    const float share =
        std::min({(step + 1) / 100, 1.F, (1 - step / static_cast<float>(arguments.steps)) / 0.6F});
    loss += descent.step(std::cref(lesson), {8e-3F * share, 3e-4F * share, 0.05F});
    if (descent.steps() % kStepsPerCheckpoint != 0) continue;
    fmt::print(stderr, "step {}: loss {:.1f}\n", descent.steps(),
               std::exchange(loss, 0) / kStepsPerCheckpoint);
    write_file_atomically(arguments.state, descent.save());
  }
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
  CLI::App app("Makes what subcat train starts from");
  app.require_subcommand(1);
  app.add_option("data", arguments.data, "The folder of the public data sets")->required();
  CLI::App* network = app.add_subcommand("network")->callback([&] { train_base(arguments); });
  network->add_option("maps", arguments.maps, "What teacher.py wrote")->required();
  network->add_option("state", arguments.state, "A file to resume from")->required();
  CLI::App* backgrounds = app.add_subcommand("backgrounds")->callback([&] { write_backgrounds(arguments); });
  backgrounds->add_option("base", arguments.state, "The base network")->required();
  backgrounds->add_option("--across", arguments.across, "Tiles along each side")->required();
  for (CLI::App* command : {network, backgrounds}) {
    command->add_option("output", arguments.output)->required();
    command->add_option("--steps", arguments.steps)->required();
  }
  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
