#include "readers.h"

#include "picture/image_file.h"
#include "train/scene/group_table.h"

namespace subcat::test {
namespace {

TEST_F(Readers, VocAsPeopleSaveIt) {
  write("set/images/a b.JPG", encoded(".jpg"));
  const std::string hand =
      "<part><name>hand</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox></"
      "part>";
  for (const std::string& xml :
       {voc(voc_object("cat")),
        "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n\r\n" + voc(voc_object(" cat\r\n", "21.0 11.00 60.1 4e1")),
        voc("<size><width>0</width><height>0</height></size>" + voc_object("cat", "21 11 60 40", hand)),
        voc("<filename>old.png</filename><path>C:\\Users\\me\\old.png</path>" + voc_object("cat")),
        voc(voc_object("cat") + voc_object("dog", "1 1 20 20", "<difficult>1</difficult>"))}) {
    write("set/labels/a b.xml", xml);
    expect_one_cat("set");
    expect_one_cat("set/labels");
  }
}

TEST_F(Readers, TheDevkitLayoutHasSplits) {
  for (const std::string name : {"cat", "chat-é猫"}) {
    write("v/JPEGImages/" + name + ".jpg", encoded(".jpg"));
    write("v/Annotations/" + name + ".xml", voc(voc_object(name)));
  }
  write("v/ImageSets/Main/train.txt",
        "\xEF\xBB\xBF"
        "cat\r\n\r\n");
  write("v/ImageSets/Main/val.txt", "chat-é猫");
  expect_one_cat("v");
  EXPECT_THAT(boxes("v", "val"), ElementsAre("chat-é猫 20 10 40 30"));
  EXPECT_THAT(error_of([&] { boxes("v", "test"); }), HasSubstr("it has: train, val"));
}

TEST_F(Readers, CocoWithOddIds) {
  write("a.png", encoded(".png"));
  write("b.png", encoded(".png"));
  for (const auto& [first, second] :
       {std::pair("900", "3"), {"9007199254740993", "9007199254740992"}, {"\"x\"", "\"y\""}}) {
    write("c.json", fmt::format("\xEF\xBB\xBF"
                                R"({{"categories": [{{"id": "7", "name": "cat"}}],
        "images": [{{"id": {1}, "file_name": "b.png"}}, {{"id": {0}, "file_name": "D:\\old\\A.PNG", "width": 100, "height": 50}}],
        "annotations": [{{"image_id": {0}, "category_id": 7, "bbox": [20, 10, 40.0, 30], "iscrowd": null}},
                        {{"image_id": {1}, "category_id": 7, "bbox": [0, 0, 40, 30], "iscrowd": 1}}]}})",
                                first, second));
    expect_one_cat("c.json");
    EXPECT_TRUE(dataset.pictures.at(0).objects.at(0).crowd);
  }
}

TEST_F(Readers, YoloInEveryArrangement) {
  write("u/images/train/a.jpg", encoded(".jpg"));
  write("u/images/train/empty.jpg", encoded(".jpg"));
  write("u/labels/train/a.txt", fmt::format("\xEF\xBB\xBF\r\n{}\r\n\r\n", kYoloCat));
  write("u/labels/train/empty.txt", "");
  write("u/data.yaml", "path: /home/gone/u\r\ntrain: images/train\r\nnames:\r\n  0: cat\r\n");
  expect_one_cat("u/data.yaml");
  expect_one_cat("u");
  EXPECT_EQ(dataset.pictures.size(), 2);

  write("r/train/images/a.jpg", encoded(".jpg"));
  write("r/train/labels/a.txt", "1 0.2 0.2 0.6 0.5 0.4 0.8");
  write("r/data.yaml", "train: ../train/images\nval: ../valid/images\nnames: ['dog', 'cat']\n");
  expect_one_cat("r");

  write("d/img/a.jpg", encoded(".jpg"));
  write("d/img/a.txt", kYoloCat);
  write("d/obj.names", "cat\r\n");
  write("d/train.txt", "C:\\darknet\\data\\img\\a.jpg\r\n");
  write("d/obj.data", "classes = 1\ntrain = data/train.txt\nnames = data/obj.names\n");
  for (const char* path : {"d", "d/obj.data", "d/train.txt"}) expect_one_cat(path);
}

TEST_F(Readers, AYoloListInTheWorkingFolder) {
  write("a.jpg", encoded(".jpg"));
  write("a.txt", kYoloCat);
  write("train.txt", "a.jpg");
  write("data.yaml", "train: train.txt\nnames:\n  0:\n");
  EXPECT_THAT(boxes("data.yaml"), ElementsAre("0 20 10 40 30"));
  write("obj.names", "cat");
  expect_one_cat("train.txt");
}

TEST_F(Readers, LabelsAreComposedAndFreeOfControlCharacters) {
  write("a.jpg", encoded(".jpg"));
  write(
      "c.json",
      R"({"categories": [{"id": 1, "name": "cafe\u0301\tcat\u0000"}], "images": [{"id": 1, "file_name": "a.jpg"}],
                      "annotations": [{"image_id": 1, "category_id": 1, "bbox": [20, 10, 40, 30]}]})");
  EXPECT_THAT(boxes("c.json"), ElementsAre("caf\u00e9 cat 20 10 40 30"));
}

TEST_F(Readers, AGroupTableHasOneSeparator) {
  write("groups.csv", "Exported\r\ncategory;group\r\nabbey;old, tall\r\n");
  EXPECT_THAT(train::read_group_table("groups.csv").at("abbey"), ElementsAre("old, tall"));
}

TEST_F(Readers, Imglab) {
  write("a.jpg", encoded(".jpg"));
  write("faces.xml",
        "<dataset><images><image file='a.jpg'><box top='10' left='20' width='40' "
        "height='30'><label>cat</label></box>"
        "<box top='0' left='0' width='9' height='9' ignore='1'/></image></images></dataset>");
  expect_one_cat("faces.xml");
}

TEST_F(Readers, BadItemsAreListedByFileAndLineAndTheRestIsUsed) {
  write("a.jpg", encoded(".jpg"));
  write("a.xml", voc(voc_object("cat") + voc_object("Cat") + voc_object("cat", "90 40 70 20") +
                     voc_object("cat", "5 5 5 9") + voc_object("cat", "1 1 2 2") +
                     voc_object("cat", "200 1 260 40") + voc_object("cat", "1 1 2,500 9")));
  write("b.xml", voc(voc_object("cat")));
  write("c.xml", voc(voc_object("cat")));
  write("c.jpg", encoded(".jpg").substr(0, 1200));
  write("d.xml", "<annotation><object>");
  EXPECT_THAT(boxes("."), ElementsAre(kCat));
  for (const char* wanted : {"a.xml:3: .*duplicate", "a.xml:4: .*inverted", "a.xml:5: .*empty",
                             "a.xml:6: .*tiny", "a.xml:7: .*outside", "a.xml:8: .*2,5", "b.xml.*missing",
                             "c.jpg.*truncated", "d.xml: not valid XML"}) {
    EXPECT_THAT(problems, testing::Contains(testing::ContainsRegex(wanted)));
  }
}

TEST_F(Readers, TheStatedSizeDecidesExifRotation) {
  const std::string rotate_clockwise(
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
      36);
  write("a.jpg", encoded(".jpg").insert(2, rotate_clockwise));
  const auto width_for = [&](const std::string& size) {
    write("a.xml", voc(size + voc_object("cat", "5 5 40 40")));
    boxes(".");
    return train::load_image(dataset.pictures[0].path, dataset.pictures[0].upright).width();
  };
  EXPECT_EQ(width_for("<size><width>100</width><height>50</height></size>"), 100);
  EXPECT_EQ(width_for("<size><width>50</width><height>100</height></size>"), 50);
  EXPECT_THAT(problems, IsEmpty());
  EXPECT_EQ(width_for(""), 50);
  EXPECT_THAT(problems, ElementsAre(HasSubstr("EXIF")));
}

TEST_F(Readers, GreyAlphaAndSixteenBitPicturesAreAlike) {
  cv::Mat grey;
  cv::normalize(clutter({100, 50}, 1), grey, 0, 255, cv::NORM_MINMAX);
  cv::Mat deep;
  cv::Mat alpha;
  grey.convertTo(deep, CV_16U, 3, 7000);
  cv::merge(std::vector{grey, grey, grey, cv::Mat(grey.size(), CV_8U, 255)}, alpha);
  for (const cv::Mat& pixels : {grey, deep, alpha}) {
    write("a.png", encoded(".png", pixels));
    EXPECT_LE(cv::norm(train::as_mat(train::load_image("a.png").view()), grey, cv::NORM_INF), 1);
  }
}

TEST_F(Readers, LimitsAreEnforced) {
  write("deep.json", std::string(100000, '['));
  EXPECT_THAT(error_of([&] { boxes("deep.json"); }), HasSubstr("deep.json: JSON is nested more than 64"));
  write("deep.yaml", "names: " + std::string(100000, '['));
  EXPECT_THAT(error_of([&] { boxes("deep.yaml"); }), HasSubstr("deep.yaml: "));
  write("huge.xml", "");
  std::filesystem::resize_file("huge.xml", train::kMaxAnnotationBytes + 1);
  EXPECT_THAT(error_of([&] { boxes("huge.xml"); }), HasSubstr("larger than the limit"));
}

TEST_F(Readers, FourExportsOfOneSetAgree) {
  REQUIRE_DATA(data_path("formats"));
  const auto by_picture = [](const char* name) {
    std::map<std::string, std::vector<train::Object>> objects;
    for (const auto& picture : train::load_dataset(data_path("formats") / name, {}).pictures)
      objects[picture.path.stem()] = picture.objects;
    return objects;
  };
  const auto wanted = by_picture("voc");
  ASSERT_EQ(wanted.size(), 100);
  for (const char* name : {"coco.json", "coco-cvat.json", "yolo"}) {
    auto found = by_picture(name);
    for (const auto& [picture, objects] : wanted) {
      EXPECT_EQ(found[picture].size(), objects.size()) << name << ' ' << picture;
      for (const train::Object& a : objects) {
        EXPECT_TRUE(std::any_of(found[picture].begin(), found[picture].end(),
                                [&](const train::Object& b) {
                                  return a.label == b.label &&
                                         std::max({std::abs(a.box.x - b.box.x), std::abs(a.box.y - b.box.y),
                                                   std::abs(a.box.right() - b.box.right()),
                                                   std::abs(a.box.bottom() - b.box.bottom())}) < 1.01;
                                }))
            << name << ' ' << picture;
      }
    }
  }
}

}  // namespace
}  // namespace subcat::test
