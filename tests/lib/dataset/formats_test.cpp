// Each format's ways of saying "a cat at 20, 10, of 40 x 30", in a picture of 100 x 50.
#include "readers.h"

namespace subcat::test {
namespace {

class Formats : public Readers {
 protected:
  // As it is, and as Windows and editors may save it.
  void expect_cat(const std::string& file, const std::string& text, const std::string& format,
                  const std::string& picture = "a.png") {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : text + "\n") saved += c == '\n' ? "\r\n\r\n" : std::string(1, c);
    for (const std::string& bytes : {text, saved}) {
      std::filesystem::remove_all("set");
      write("set/" + picture, encoded(".png"));
      write("set/" + file, bytes);
      if (format.starts_with("YOLO")) write("set/classes.txt", "cat");
      SCOPED_TRACE(bytes);
      EXPECT_EQ(error_of([&] { expect_one_cat("set"); }), "no error");
      EXPECT_EQ(dataset.format, format);
    }
  }

  static std::string coco(const std::string& shape) {
    return R"({"images": [{"id": 1, "file_name": "a.png"}], "categories": [{"id": 1, "name": "cat"}],
               "annotations": [{"image_id": 1, "category_id": 1, )" +
           shape + "}]}";
  }

  static std::string studio(const std::string& results) {
    return R"([{"data": {"photo": "/data/upload/3/0123abcd-a%20b.png"}, "annotations": [{"result": [)" +
           results + R"(]}, {"was_cancelled": true, "result": []}]}])";
  }
};

TEST_F(Formats, CocoShapes) {
  std::string runs = "1010";
  for (int column = 0; column < 40; ++column) runs += ",30,20";
  // 1010, 30, 20, then 77 changes of nothing.
  const std::string packed = "bo0n0d0" + std::string(77, '0');
  for (const std::string& shape : std::vector<std::string>{
           R"("bbox": [25, 5, 30, 40], "attributes": {"rotation": 270})", R"("bbox": [0.2, 0.2, 0.4, 0.6])",
           R"("bbox": [], "segmentation": [[20, 10, 30, 20, 25, 25], [60, 40, 50, 30, 55, 31]])",
           R"("segmentation": {"size": [50, 100], "counts": [)" + runs + "]}",
           R"("segmentation": {"size": [50, 100], "counts": ")" + packed + "\"}",
           R"("keypoints": [20, 10, 2, 0, 0, 0, 60, 40, 1])"})
    expect_cat("labels.JSON", coco(shape), "COCO");
}

TEST_F(Formats, OtherJson) {
  const std::string size = R"("original_width": 100, "original_height": 50, )";
  for (
      const std::string& results :
      {"{" + size + R"("value": {"x": 20, "y": 20, "width": 40, "height": 60, "rectanglelabels": ["cat"]}})",
       "{" + size +
           R"("value": {"x": 60, "y": 20, "width": 30, "height": 80, "rotation": 90, "rectanglelabels": ["cat"]}})",
       "{" + size + R"("value": {"x": 40, "y": 50, "radiusX": 20, "radiusY": 30, "ellipselabels": ["cat"]}})",
       std::string(
           R"({"id": "r", "value": {"points": [[20, 20], [60, 50], [30, 80]]}}, {"id": "r", "value": {"labels": ["cat"]}},
                          {"value": {"choices": ["day"]}})")})
    expect_cat("export.json", studio(results), "Label Studio", "a b.png");
  expect_cat("min.json", R"([{"image": "/data/local-files/?d=x/a.png", "annotation_id": 1,
             "label": [{"x": 20, "y": 20, "width": 40, "height": 60, "rectanglelabels": ["cat"]}]}])",
             "Label Studio");
  expect_cat(
      "a.json",
      R"({"imagePath": "..\\old\\a.jpg", "shapes": [{"label": "cat", "points": [[60, 40], [20, 10]], "shape_type": "rectangle"}]})",
      "LabelMe");
  expect_cat(
      "c.json",
      R"([{"image": "a.png", "annotations": [{"label": "cat", "coordinates": {"x": 40, "y": 25, "width": 40, "height": 30}}]}])",
      "CreateML");
  expect_cat("labels.json",
             R"({"classes": ["cat"], "labels": {"a": [{"label": 0, "bounding_box": [0.2, 0.2, 0.4, 0.6]}]}})",
             "FiftyOne", "data/a.png");
}

TEST_F(Formats, Xml) {
  for (const std::string shape :
       {R"(<box label="cat" xtl="25" ytl="5" xbr="55" ybr="45" rotation="90"/>)",
        R"(<polygon label="cat" points="20,10;60,20;30,40"/><tag label="day"/>)",
        R"(<ellipse label="cat" cx="40" cy="25" rx="20" ry="15"/>)",
        R"(<mask label="cat" rle="1, 2" left="20" top="10" width="40" height="30"/>)"})
    expect_cat("annotations.xml", "<annotations>\n<image name=\"a.png\">" + shape + "</image></annotations>",
               "CVAT", "images/a.png");
  expect_cat("annotations.xml",
             R"(<annotations><track label="cat"><box frame="7" xtl="20" ytl="10" xbr="60" ybr="40"/></track>
             <track label="cat"><box frame="7" outside="1" xtl="1" ytl="1" xbr="20" ybr="20"/></track></annotations>)",
             "CVAT", "images/frame_000007.PNG");
  for (const std::string& object :
       {voc_object("cat", "21,0 11 60 40,00"), voc_object("cat", "0.2 0.2 0.6 0.8"),
        std::string("<object><name>cat</name><robndbox><cx>40</cx><cy>25</cy><w>30</w><h>40</"
                    "h><angle>1.5707963</angle></robndbox></object>"),
        std::string("<object><name>cat</name><polygon><pt><x>20</x><y>10</y></pt><pt><x>60</x><y>40</y></"
                    "pt></polygon></object>")})
    expect_cat("a.xml", voc(object), "VOC");
}

TEST_F(Formats, XmlHonoursItsDeclaredEncoding) {
  write("a.png", encoded(".png"));
  write("a.xml", "<?xml version='1.0' encoding='Shift_JIS'?>" + voc(voc_object("\x94\x4C")));
  EXPECT_THAT(boxes("."), ElementsAre("猫 20 10 40 30"));
  write("a.xml", voc(voc_object("\x94\x4C")));
  EXPECT_THAT(error_of([&] { boxes("."); }), HasSubstr("not UTF-8"));
}

TEST_F(Formats, Text) {
  for (const char* row : {"0, 0.4, 0.5, 0.4, 0.6", "0,0.4,0.5,0.4,0.6", "0 0,4 0,5 0,4 0,6",
                          "0;0,4;0,5;0,4;0,6", "0\t0.4\t0.5\t0.4\t0.6\t0.93",
                          "0 0.4 0.2 0.6 0.5 0.4 0.8 0.2 0.5", "0 0.4 0.5 0.4 0.6 0.3 0.3 2 0.5 0.6 2"})
    expect_cat("a.txt", row, "YOLO");
  expect_cat("_annotations.txt", "a b.png 20,10,60,40,0", "YOLO Keras", "a b.png");
  expect_cat("label_2/a.txt",
             "cat 0 0 0 20 10 60 40 0 0 0 0 0 0 0\nDontCare -1 -1 -10 70 0 99 40 -1 -1 -1 -1 -1 -1 -1",
             "KITTI", "image_2/a.png");
  EXPECT_TRUE(dataset.pictures.at(0).objects.at(1).crowd);
  expect_cat("labelTxt/a.txt", "gsd:0.1\n40 10 60 25 40 40 20 25 cat 0", "DOTA", "images/a.png");
  for (const char* table :
       {"filename,width,height,class,xmin,ymin,xmax,ymax\na.png,100,50,cat,20,10,60,40",
        "Exported today\nLabel;Image;X;Y;Width;Height\n;;;;;\n\"cat\";a.png;20,0;10;40;30",
        "image_name\tlabel_name\tx_center\ty_center\tw\th\na.png\tcat\t0.4\t0.5\t0.4\t0.6"})
    expect_cat("boxes.CSV", table, "CSV");
}

TEST_F(Formats, MotChallenge) {
  write("seq/img1/000002.jpg", encoded(".jpg"));
  write("seq/gt/gt.txt", "2,1,21,11,40,30,1,1,0.5\n2,2,71,1,20,30,0,7,1\n");
  write("seq/det/det.txt", "2,-1,1,1,40,30,0.9\n");
  EXPECT_THAT(boxes("seq"), ElementsAre("person 20 10 40 30"));
  write("seq/gt/labels.txt", "cat\na\nb\nc\nd\ne\nf\n");
  EXPECT_THAT(boxes("seq/gt/gt.txt"), ElementsAre(kCat));
  write("seq/gt/gt.txt", "2,1,21,11,40,30,1,1,,\n2,2,,11,40,30,1,1,1\n");
  EXPECT_THAT(boxes("seq"), ElementsAre(kCat));
  EXPECT_THAT(problems, ElementsAre(testing::AllOf(HasSubstr("gt.txt:2"), HasSubstr("empty"))));
}

TEST_F(Formats, MotFramesHaveAnyNumberOfDigits) {
  write("seq/gt/gt.txt", "2,1,21,11,40,30,1,1,1\n");
  for (const std::string name : {"2.jpg", "00002.jpg", "00000002.png"}) {
    std::filesystem::remove_all("seq/img1");
    write("seq/img1/" + name, encoded(".png"));
    EXPECT_THAT(boxes("seq"), ElementsAre("person 20 10 40 30")) << name;
  }
}

TEST_F(Formats, OpenImages) {
  write("table/oidv7-class-descriptions.csv", "LabelName,DisplayName\n/m/01yrx,cat\n");
  write("table/train/a.jpg", encoded(".jpg"));
  write("table/boxes.csv",
        "ImageID,LabelName,XMin,XMax,YMin,YMax,IsGroupOf\na,/m/01yrx,0.2,0.6,0.2,0.8,0\na,/m/"
        "01yrx,0,1,0,1,1\n");
  expect_one_cat("table");
  write("toolkit/cat/a.jpg", encoded(".jpg"));
  write("toolkit/cat/Label/a.txt", "Black cat 20.0 10.0 60.0 40.0\n");
  EXPECT_THAT(boxes("toolkit"), ElementsAre("Black cat 20 10 40 30"));
}

TEST_F(Formats, VisDrone) {
  write("set/images/a.jpg", encoded(".jpg"));
  write("set/annotations/a.txt", "20,10,40,30,1,4,0,0,\r\n70,0,20,20,0,0,0,0\r\n");
  EXPECT_THAT(boxes("set"), ElementsAre("car 20 10 40 30"));
  EXPECT_TRUE(dataset.pictures.at(0).objects.at(1).crowd);
}

TEST_F(Formats, KeypointsBesideABoxAreNoProblem) {
  expect_cat(
      "a.json",
      R"({"imagePath": "a.png", "shapes": [{"label": "ear", "points": [[30, 15]], "shape_type": "point"},
      {"label": "cat", "points": [[20, 10], [60, 40]], "shape_type": "rectangle"}]})",
      "LabelMe");
  expect_cat("annotations.xml",
             R"(<annotations><image name="a.png"><box label="cat" xtl="20" ytl="10" xbr="60" ybr="40"/>
      <points label="ear" points="30,15"/></image></annotations>)",
             "CVAT", "images/a.png");
}

TEST_F(Formats, WhatIsAmbiguousOrUnknownIsRefusedByName) {
  for (const auto& [file, text, word] :
       {std::tuple("a.txt", "0 40 25 40 30", "pixels"),
        {"a.txt", "0 0.7 0.7 0.2 0.2 0.65 0.7 0.75 0.72", "kpt_shape"},
        {"a.txt", "", "looks like YOLO, but has no box"},
        {"t.csv", "a.png,20,10,60,40,cat", "CSV with no header"},
        {"t.csv", "file,label,x1,y1,x2,y2\na.png,cat,20,5,10,60,40", "decimal comma"},
        {"t.csv", "file;label;x1;y1;x2;y2\na.png;cat;20;10;1,060;40", "thousands"},
        {"c.json", R"({"images": [], "annotations": [{"image_id": 1},]})", "column"},
        {"via.json", R"({"a": {"regions": [{"shape_attributes": {}}]}})", "VGG Image Annotator"}}) {
    std::filesystem::remove_all("set");
    write("set/a.png", encoded(".png"));
    write(std::filesystem::path("set") / file, text);
    EXPECT_THAT(error_of([&] { boxes("set"); }), HasSubstr(word));
  }
}

}  // namespace
}  // namespace subcat::test
