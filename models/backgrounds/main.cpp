// Synthesises backgrounds.jpg from the base network: see models/train.sh.
#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "io/files.h"
#include "picture/jpeg_file.h"
#include "subcat/model.h"
#include "synthesis.h"

int main(int argc, char** argv) try {
  using namespace subcat;
  if (argc != 4) throw std::runtime_error("usage: synthesize-backgrounds BASE PICTURES OUTPUT");
  constexpr int kTilesAcross = 18;
  constexpr int kSteps = 100;
  constexpr int kQuality = 75;
  const auto base = load_model(argv[1]);
  cv::Mat sheet = train::synthesize_backgrounds(
      *net::as_network(base->mixtures[0].backend),
      train::load_dataset(argv[2], train::Split::for_training()).pictures, kTilesAcross, kSteps);
  cv::cvtColor(sheet, sheet, cv::COLOR_RGB2BGR);
  write_file_atomically(argv[3], train::encode_jpeg(sheet, kQuality));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
