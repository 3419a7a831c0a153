#include "train/net/crop.h"

#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "train/net/composition.h"
#include "train/net/picture_store.h"

namespace subcat::test {
namespace {

TEST(Crop, ShowsItsSubjectWhereTheViewSays) {
  cv::Mat picture(201, 333, CV_8UC3, cv::Scalar::all(0));
  picture(cv::Rect(210, 40, 40, 60)) = cv::Scalar::all(255);
  const Box subject{210, 40, 40, 60};
  train::Random random{1};
  for (int trial = 0; trial < 60; ++trial) {
    const float scale = random.uniform(0.3F, 2);
    train::CropView view = random_view(picture.size(), subject, scale, 192, random);
    cv::Mat white;
    cv::inRange(cut(scale < 0.5F ? train::halved(picture) : picture, picture.size(), view),
                cv::Scalar::all(129), cv::Scalar::all(255), white);
    const cv::Rect2f found = cv::boundingRect(white);
    const Box wanted = clipped(view(subject), 192, 192);
    EXPECT_GT(wanted.area(), 0.6 * view(subject).area());
    EXPECT_NEAR(found.x, wanted.x, 1);
    EXPECT_NEAR(found.y, wanted.y, 1);
    EXPECT_NEAR(found.br().x, wanted.right(), 1);
    EXPECT_NEAR(found.br().y, wanted.bottom(), 1);
  }
}

// Black, with a white disc that is a target.
train::LabelledCrop disc_crop(int side, cv::Point centre) {
  train::LabelledCrop crop{cv::Mat::zeros(side, side, CV_8UC3), {side / 16}};
  cv::circle(crop.pixels, centre, 20, cv::Scalar::all(255), cv::FILLED);
  add_target(crop.truth,
             {.box = Box::around(static_cast<float>(centre.x), static_cast<float>(centre.y), 41, 41)}, 0, 0,
             {side}, {10, 100});
  return crop;
}

TEST(Crop, TargetsFollowATiltAndAPastedPatch) {
  train::Random random{1};
  for (int trial = 0; trial < 10; ++trial) {
    train::LabelledCrop crop = disc_crop(256, {60, 170});
    tilt(crop, random.uniform(-20, 20));
    paste(disc_crop(96, {30, 60}), crop, random);
    ASSERT_EQ(crop.truth.targets.size(), 2);
    for (const train::Target& target : crop.truth.targets) {
      const Box& box = target.box;
      EXPECT_GT(cv::mean(crop.pixels(cv::Rect2f(16 * box.x, 16 * box.y, 16 * box.width, 16 * box.height)))[0],
                180);
    }
  }
}

}  // namespace
}  // namespace subcat::test
