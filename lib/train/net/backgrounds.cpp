#include "train/net/backgrounds.h"

#include <opencv2/imgproc.hpp>

#include "io/model_store.h"
#include "picture/image_file.h"

namespace subcat::train {

std::vector<cv::Mat> bundled_backgrounds() {
  const std::filesystem::path path = find_model("base").replace_filename("backgrounds.jpg");
  cv::Mat sheet = load_color_image(path);
  if (sheet.cols < 4 * kBackgroundSide || sheet.rows < 4 * kBackgroundSide)
    throw Error(path, "is too small for a sheet of backgrounds");
  cv::cvtColor(sheet, sheet, cv::COLOR_BGR2RGB);
  std::vector<cv::Mat> tiles;
  for (int y = 0; y + kBackgroundSide <= sheet.rows; y += kBackgroundSide) {
    for (int x = 0; x + kBackgroundSide <= sheet.cols; x += kBackgroundSide)
      tiles.push_back(sheet({x, y, kBackgroundSide, kBackgroundSide}));
  }
  return tiles;
}

}  // namespace subcat::train
