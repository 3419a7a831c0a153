// Uses the library alone, on a cv::Mat: opencv_app PICTURE [MODEL]
//
//   c++ -std=c++20 opencv_app.cpp -isystem /usr/include/opencv4
//     $(pkg-config --cflags --libs subcat) -lopencv_core -lopencv_imgcodecs
#include <subcat/detector.h>

#include <iostream>
#include <opencv2/imgcodecs.hpp>

int main(int argc, char** argv) try {
  const cv::Mat picture = argc > 1 ? cv::imread(argv[1]) : cv::Mat();
  if (picture.empty()) throw std::runtime_error("usage: opencv_app PICTURE [MODEL]");
  subcat::Detector detector(subcat::load_model(argc > 2 ? argv[2] : "person"));
  const subcat::FrameView frame{
      {picture.data, picture.cols, picture.rows, static_cast<ptrdiff_t>(picture.step)}, subcat::kBgr};
  for (const subcat::Detection& object : detector.detect(frame)) {
    std::cout << object.label << ' ' << object.confidence << " at " << object.box.x << ',' << object.box.y
              << ' ' << object.box.width << 'x' << object.box.height << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
