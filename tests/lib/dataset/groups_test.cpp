#include "dataset/groups.h"

#include <set>

#include "readers.h"

namespace subcat::test {
namespace {

class Grouping : public Readers {
 protected:
  static void add(const std::string& name, const cv::Mat& picture) {
    write("set/" + name + ".jpg", encoded(".jpg", picture));
    write("set/" + name + ".xml", voc(voc_object("cat")));
  }
  train::Groups groups() {
    boxes("set");
    return train::group_alike(dataset.pictures);
  }
  static size_t count(const train::Groups& groups) {
    return std::set(groups.of.begin(), groups.of.end()).size();
  }
};

TEST_F(Grouping, JoinsNearCopiesAndFramesOfOneClipAndNothingElse) {
  for (int scene = 0; scene < 8; ++scene) {
    const cv::Mat view = clutter({200, 120}, scene);
    add(fmt::format("a{}", scene), view.colRange(0, 160));
    add(fmt::format("b{}", scene), view.colRange(2, 162) * 0.9);
  }
  EXPECT_EQ(count(groups()), 8);
  for (int i = 0; i < 5; ++i)
    add(fmt::format("pan{}", i), clutter({400, 120}, 20).colRange(14 * i, 14 * i + 160));
  for (int i = 0; i < 3; ++i) add(fmt::format("walk_mp4-{}", i), clutter({160, 120}, 30 + i));
  EXPECT_EQ(count(groups()), 10);
  EXPECT_FALSE(groups().flattering);
}

TEST_F(Grouping, SaysWhenNothingUnlikeTheRestCanBeHeldOut) {
  for (int i = 0; i < 20; ++i) add(fmt::format("{}", i), clutter({200, 120}, 1).colRange(i, 160 + i));
  EXPECT_TRUE(groups().flattering);
  EXPECT_GT(count(groups()), 4);
}

}  // namespace
}  // namespace subcat::test
