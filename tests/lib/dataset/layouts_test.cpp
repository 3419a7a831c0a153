// Finding pictures, names and splits.
#include "readers.h"

namespace subcat::test {
namespace {

using Layouts = Readers;

TEST_F(Layouts, AMissingPicturesBoxesGoToNoOtherPicture) {
  write("y/data.yaml", "train: train/images\nval: valid/images\nnames: [cat, dog]");
  for (const char* file :
       {"y/train/images/2.png", "y/valid/images/1.png", "c/images/day2/1.png", "v/day2/1.png"})
    write(file, encoded(".png"));
  write("y/train/labels/1.txt", "1 0.5 0.5 0.2 0.2");
  write("y/train/labels/2.txt", kYoloCat);
  write("c/t.csv", "file,label,x1,y1,x2,y2\nday1/1.png,dog,1,1,30,30\nday2/1.png,cat,20,10,60,40");
  write("v/day1/1.xml", voc("<filename>1.png</filename>" + voc_object("dog")));
  write("v/day2/1.xml", voc("<filename>1.png</filename>" + voc_object("cat")));
  for (const char* set : {"y", "c", "v"}) {
    EXPECT_THAT(boxes(set), ElementsAre(kCat)) << set;
    EXPECT_THAT(problems, ElementsAre(HasSubstr("missing"))) << set;
  }
}

TEST_F(Layouts, AnEmptyLineAmongTheNamesKeepsItsNumber) {
  write("a.png", encoded(".png"));
  write("a.txt", "2 0.4 0.5 0.4 0.6");
  write("Classes.TXT", "dog\r\n\r\ncat\r\nfox\r\n\r\n");
  expect_one_cat(".");
}

TEST_F(Layouts, DescriptionsAreFoundInAnyPlaceAndLetterCase) {
  for (const std::string split : {"Train", "Validation"}) {
    write("top/set/Images/" + split + "/a.png", encoded(".png"));
    write("top/set/Labels/" + split + "/a.txt",
          split == "Train" ? "0 0.4 0.5 0.4 0.6 0.3 0.3" : "1 0.4 0.5 0.4 0.6 0 0");
  }
  write("top/set/config/Data.YAML",
        "Train: ../images/train\nVALIDATION: ../images/validation\nNames: [cat, dog]\nkpt_shape: [1, 2]");
  expect_one_cat("top");
  EXPECT_THAT(dataset.other_splits, ElementsAre("VALIDATION"));
  EXPECT_THAT(boxes("top", "val"), ElementsAre("dog 20 10 40 30"));
}

TEST_F(Layouts, SplitsMayBeInsideTheFile) {
  for (const char* file : {"images/Train/a.png", "images/Test/a.png"}) write(file, encoded(".png"));
  write(
      "annotations.xml",
      R"(<annotations><image name="a.png" subset="Train"><box label="cat" xtl="20" ytl="10" xbr="60" ybr="40"/></image>
        <image name="a.png" subset="Test"><box label="dog" xtl="20" ytl="10" xbr="60" ybr="40"/></image></annotations>)");
  expect_one_cat(".");
  EXPECT_THAT(boxes(".", "test"), ElementsAre("dog 20 10 40 30"));
  EXPECT_EQ(dataset.pictures.at(0).path.parent_path().filename(), "Test");
}

TEST_F(Layouts, PicturesWithoutLabelFilesAreBackgroundsUnlessTheWorkLooksUnfinished) {
  for (const char* file : {"set/a.png", "set/b.png"}) write(file, encoded(".png"));
  write("set/a.txt", kYoloCat);
  write("set/README.txt", "Made with care.");
  boxes("set");
  EXPECT_EQ(dataset.pictures.size(), 2);
  EXPECT_THAT(problems, ElementsAre(HasSubstr("taken as background")));
  write("set/c.png", encoded(".png"));
  boxes("set");
  EXPECT_EQ(dataset.pictures.size(), 1);
  write("set/data.yaml", "train: .\nnc: 1");
  write("set/c.txt", "\xFF\xFE unreadable");
  boxes("set");
  EXPECT_EQ(dataset.pictures.size(), 2);
}

TEST_F(Layouts, APictureThatCannotBeDecodedIsNotCalledMissing) {
  write("a.cr2", "raw");
  write("a.xml", voc("<filename>a.cr2</filename>" + voc_object("cat")));
  EXPECT_THAT(error_of([&] { boxes("."); }), testing::AllOf(HasSubstr("a.cr2: not a picture in a format"),
                                                            testing::Not(HasSubstr("missing"))));
}

TEST_F(Layouts, ZipArchivesAreUnpackedWithinLimitsAndRemoved) {
  write("é.png", encoded(".png"));
  write("é.xml", voc(voc_object("cat") + voc_object("cat", "200 1 260 40")));
  write("pack.py", R"(
import zipfile
for name, extra in ("good", "README"), ("up", "../out.txt"), ("rooted", "/out.txt"), ("huge", "README"):
    with zipfile.ZipFile(name + ".zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("é.png", "set/é.png")
        archive.write("é.xml", "set/é.xml")
        archive.writestr(extra, "text")
        if name == "huge":
            archive.filelist[-1].file_size = 1 << 31
with open("huge.zip", "r+b") as file:
    file.seek(archive.filelist[-1].header_offset + 22)
    file.write((1 << 31).to_bytes(4, "little"))
)");
  output_of("/usr/bin/python3 pack.py");
  EXPECT_THAT(boxes("good.zip"), ElementsAre(kCat));
  EXPECT_THAT(problems, ElementsAre(testing::StartsWith("good.zip/set/é.xml:3")));
  const std::filesystem::path picture = dataset.pictures.at(0).path;
  EXPECT_TRUE(exists(picture));
  dataset = {};
  EXPECT_FALSE(exists(picture));
  for (const char* name : {"up.zip", "rooted.zip"})
    EXPECT_THAT(error_of([&] { boxes(name); }), HasSubstr("leaves its folder"));
  EXPECT_THAT(error_of([&] { boxes("huge.zip"); }), HasSubstr("more than its limit"));
  write("cut.zip", contents("good.zip").substr(0, 500));
  EXPECT_THAT(error_of([&] { boxes("cut.zip"); }),
              HasSubstr("cut.zip: is not a zip archive, or a truncated"));
}

}  // namespace
}  // namespace subcat::test
