// dlib is templates, and this file is compiled for the very CPU that it runs on.
#include <dlib/image_processing.h>
#include <dlib/image_transforms.h>
#include <dlib/opencv/cv_image.h>
#include <dlib/svm_threaded.h>

#include <thread>

#include "picture/image_file.h"
#include "rivals.h"
#include "train/common/statistics.h"

namespace subcat::bench {
namespace {

using Scanner = dlib::scan_fhog_pyramid<dlib::pyramid_down<6>>;
using Pixels = dlib::matrix<uint8_t>;

Pixels to_dlib(const cv::Mat& grey) {
  return dlib::mat(grey.data, grey.rows, grey.cols, static_cast<long>(grey.step));
}

Contender run_with(const dlib::object_detector<Scanner>& trained, double lowering, bool enlarge) {
  return [detector = trained, lowering, enlarge](const Still& frame) mutable {
    std::vector<dlib::rect_detection> objects;
    Pixels pixels = to_dlib(frame.grey);
    if (enlarge) dlib::pyramid_up(pixels);
    detector(pixels, objects, -lowering);
    std::vector<Detection> found;
    for (const auto& object : objects) {
      const dlib::drectangle r =
          enlarge ? dlib::pyramid_down<2>().rect_down(object.rect) : dlib::drectangle(object.rect);
      const cv::Rect2f box = cv::Rect2d(r.left(), r.top(), r.width(), r.height());
      found.push_back({.confidence = static_cast<float>(object.detection_confidence),
                       .box = {box.x, box.y, box.width, box.height}});
    }
    return found;
  };
}

}  // namespace

Contender dlib_hog() {
  return [planes = std::make_shared<dlib::array<dlib::array2d<float>>>()](const Still& frame) {
    dlib::extract_fhog_features(dlib::cv_image<uint8_t>(frame.grey), *planes);
    return std::vector<Detection>();
  };
}

Contender dlib_scan(int templates) {
  Scanner scanner;
  scanner.set_detection_window_size(48, 112);  // dlib adds a cell on each side.
  std::vector<Scanner::feature_vector_type> weights;
  for (int i = 0; i < templates; ++i) {
    weights.emplace_back(dlib::gaussian_randm(scanner.get_num_dimensions() + 1, 1, i));
    weights.back()(scanner.get_num_dimensions()) = 1000;  // The threshold.
  }
  return run_with({scanner, dlib::test_box_overlap(), weights}, 0, false);
}

Contender train_with_dlib(const train::Dataset& dataset, const std::string& label,
                          const DlibSettings& settings) {
  std::vector<Pixels> images;
  std::vector<std::vector<dlib::rectangle>> boxes;
  std::vector<std::vector<dlib::rectangle>> ignored;
  std::vector<float> aspects;
  for (const train::Picture& picture : dataset.pictures) {
    images.push_back(to_dlib(train::as_mat(train::load_image(picture.path).view())));
    boxes.emplace_back();
    ignored.emplace_back();
    for (const train::Object& object : picture.objects) {
      if (object.label != label) continue;
      const Box& box = object.box;
      (object.counts() ? boxes : ignored)
          .back()
          .push_back(dlib::drectangle(box.x, box.y, box.right() - 1, box.bottom() - 1));
      if (object.counts()) aspects.push_back(box.width / box.height);
    }
  }
  if (settings.enlarge) dlib::upsample_image_dataset<dlib::pyramid_down<2>>(images, boxes, ignored);
  dlib::add_image_left_right_flips(images, boxes, ignored);
  Scanner scanner;
  const float stretch = std::sqrt(train::quantile(aspects, 0.5));
  scanner.set_detection_window_size(std::lround(80 * stretch), std::lround(80 / stretch));
  dlib::structural_object_detection_trainer<Scanner> trainer(scanner);
  trainer.set_num_threads(std::thread::hardware_concurrency());
  trainer.set_c(settings.cost);
  trainer.set_epsilon(settings.epsilon);
  const auto unreachable = dlib::remove_unobtainable_rectangles(trainer, images, boxes);
  for (size_t i = 0; i < images.size(); ++i)
    ignored[i].insert(ignored[i].end(), unreachable[i].begin(), unreachable[i].end());
  return run_with(trainer.train(images, boxes, ignored), 0.7, settings.enlarge);
}

}  // namespace subcat::bench
