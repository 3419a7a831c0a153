#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <set>

#include "generated.h"
#include "workspace.h"

namespace subcat::test {
namespace {

// Two pictures of one name. One is stored on its side, and labelled as it is stored.
class Convert : public Workspace {
 protected:
  Convert() {
    std::vector<uint8_t> bytes;
    cv::imencode(".jpg", clutter({100, 50}, 1), bytes);
    std::string jpeg(bytes.begin(), bytes.end());
    write("set/a/x.jpg", jpeg);
    write(
        "set/b/X.jpg",
        jpeg.insert(2, std::string("\xFF\xE1\0\x22"
                                   "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
                                   36)));
    write("set/boxes.csv",
          "file,width,height,label,xmin,ymin,xmax,ymax,difficult\n"
          "a/x.jpg,100,50,\"no: \"\"a\"\" <b> & "
          "#c\",20,10,60,40,0\na/x.jpg,100,50,true,0,0,10,10,1\nb/X.jpg,100,50,true,20,5,60,40,0\n");
  }

  static std::multiset<std::string> boxes_in(const std::string& set) {
    output_of("rm -f read.json && subcat convert " + set + " -o read.json");
    const Json coco = Json::parse(contents("read.json"));
    std::multiset<std::string> boxes;
    for (const Json& box : coco["annotations"]) {
      boxes.insert(fmt::format(
          "{} {} {} {}", coco["categories"][box["category_id"].get<int>() - 1]["name"].get<std::string>(),
          box["bbox"].dump(), coco["images"][box["image_id"].get<int>() - 1]["width"].dump(),
          box["iscrowd"].dump()));
    }
    return boxes;
  }
};

TEST_F(Convert, ARoundTripKeepsAllThatTheFormatCanHold) {
  auto wanted = boxes_in("set");
  EXPECT_THAT(wanted,
              testing::ElementsAre("no: \"a\" <b> & #c [20.0,10.0,40.0,30.0] 100 0",
                                   "true [0.0,0.0,10.0,10.0] 100 1", "true [10.0,20.0,35.0,40.0] 50 0"));
  output_of("mkdir elsewhere && subcat convert set -o elsewhere/labels.json");
  EXPECT_EQ(boxes_in("elsewhere/labels.json"), wanted);
  for (const std::string format : {"coco", "voc", "yolo"}) {
    const Finished run = shell(fmt::format("subcat convert set -o {0} --format {0}", format));
    if (format == "yolo") wanted.erase(std::next(wanted.begin()));
    EXPECT_EQ(run.err.find("1 left out") != std::string::npos, format == "yolo") << run.err;
    EXPECT_EQ(boxes_in(format), wanted) << format;
  }
}

TEST_F(Convert, WritesWhatOtherToolsLookFor) {
  output_of(
      "for format in coco voc yolo label-studio; do subcat convert set -o $format --format $format; done");
  EXPECT_THAT(contents("yolo/data.yaml"),
              testing::AllOf(HasSubstr("\ntrain:"), HasSubstr("\nval:"), testing::Not(HasSubstr("nc:"))));
  output_of(
      "ls yolo/classes.txt voc/ImageSets/Main/train.txt voc/dataset_meta.json coco/images/train/x.jpg "
      "label-studio/label_config.xml");
  EXPECT_TRUE(Json::parse(contents("coco/annotations/instances_train.json"))["annotations"].at(0).contains(
      "segmentation"));
  EXPECT_EQ(boxes_in("label-studio").size(), 2);
}

TEST_F(Convert, KeepsTheSourcesClassNumbersInEverySplit) {
  write("source/data.yaml", "train: images/train\nval: images/val\nnames: [zebra, unused, ant]");
  for (const auto& [split, number] : {std::pair("train", 0), {"val", 2}}) {
    write(fmt::format("source/images/{}/a.jpg", split), contents("set/a/x.jpg"));
    write(fmt::format("source/labels/{}/a.txt", split), fmt::format("{} 0.5 0.5 0.5 0.5", number));
    output_of(fmt::format("subcat convert source --split {0} -o {0} --format yolo", split));
    EXPECT_THAT(contents(fmt::format("{0}/labels/{0}/a.txt", split)),
                testing::StartsWith(fmt::format("{} ", number)));
    EXPECT_EQ(contents(fmt::format("{}/classes.txt", split)), "zebra\nunused\nant\n");
  }
}

TEST_F(Convert, ReplacesNothingOfTheUsers) {
  output_of("subcat convert set -o out");
  EXPECT_THAT(failure_of("subcat convert set -o out --format voc"), HasSubstr("not a new or empty folder"));
  EXPECT_THAT(failure_of("subcat convert out -o out/annotations/instances_train.json"),
              HasSubstr("would overwrite"));
  EXPECT_THAT(failure_of("subcat convert set -o x.json --format yolo"), HasSubstr("can only be COCO"));
}

TEST_F(Convert, CopiesThePicturesOutOfAnArchive) {
  output_of("/usr/bin/python3 -m zipfile -c set.zip set && subcat convert set.zip -o out.json");
  EXPECT_EQ(boxes_in("out.json"), boxes_in("set"));
}

}  // namespace
}  // namespace subcat::test
