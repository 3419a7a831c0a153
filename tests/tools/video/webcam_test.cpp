#include "video/webcam.h"

#include "workspace.h"

namespace subcat::test {
namespace {

TEST(Webcam, TakesTheModeNearestToTheWish) {
  tool::start_gstreamer();
  const tool::CapsPtr offered(gst_caps_from_string(
      "video/x-raw,width=2592,height=1944,framerate=2/1; video/x-raw,width=1280,height=720,framerate=10/1;"
      "video/x-raw,width=640,height=480,framerate={30/1,15/1}; "
      "image/jpeg,width=1280,height=720,framerate={60/1,30/1}"));
  for (const auto& [wish, mode] :
       {std::pair(tool::CameraMode{}, "image/jpeg,width=1280,height=720,framerate=30/1"),
        {{2600, 2000, 0}, "video/x-raw,width=2592,height=1944,framerate=2/1"},
        {{640, 480, 15}, "video/x-raw,width=640,height=480,framerate=15/1"}}) {
    const tool::CapsPtr wanted(gst_caps_from_string(mode));
    EXPECT_TRUE(gst_caps_is_equal(tool::choose_mode(offered.get(), wish).get(), wanted.get())) << mode;
  }
}

}  // namespace
}  // namespace subcat::test
