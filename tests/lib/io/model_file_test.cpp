#include "io/detector_file.h"

#include "io/tensor_file.h"
#include "picture/image_file.h"
#include "subcat/detector.h"
#include "subcat/record.h"
#include "subcat/scene_classifier.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using ModelFile = Workspace;

// Numbers may differ in their last digits between CPUs.
void expect_same_record(const Record& record, const char* fixture) {
  const Json found = Json::parse(to_json(record)).flatten();
  const Json wanted = Json::parse(contents(source_path("tests/fixtures") / fixture)).flatten();
  for (const auto& [key, value] : wanted.items()) {
    ASSERT_TRUE(found.contains(key)) << key;
    if (value.is_number_float()) {
      EXPECT_NEAR(found[key].get<double>(), value.get<double>(), 1e-3) << key;
    } else {
      EXPECT_EQ(found[key], value) << key;
    }
  }
}

TEST_F(ModelFile, AVersionOneDetectorGivesItsRecordedResults) {
  const Image picture = train::load_image(source_path("tests/fixtures/shapes.png"));
  const auto objects = Detector(load_model(shapes_model())).detect({picture.view()});
  EXPECT_EQ(objects.size(), 2);
  expect_same_record({.objects = objects}, "shapes-v1.json");
}

TEST_F(ModelFile, AVersionOneSceneModelGivesItsRecordedResults) {
  const Image picture = train::load_image(source_path("tests/fixtures/texture.png"));
  expect_same_record(
      {.scene = SceneClassifier(load_scene_model(textures_model())).read({picture.view()}).decide()},
      "textures-v1.json");
}

TEST_F(ModelFile, VersionTwoModelsGiveTheirRecordedResults) {
  const OwnedFrame picture = train::load_frame(source_path("tests/fixtures/lamp.png"), true);
  const auto objects = Detector(load_model(lamps_model())).detect(picture.view());
  EXPECT_EQ(objects.size(), 1);
  expect_same_record(
      {.objects = objects,
       .scene = SceneClassifier(load_scene_model(lamp_scenes_model())).read(picture.view()).decide()},
      "lamps-v2.json");
}

TEST_F(ModelFile, OnlyANetworkMakesAFileThatEarlierReleasesRefuse) {
  EXPECT_THAT(encode_model(*load_model(shapes_model())), HasSubstr(R"("version":"1")"));
  EXPECT_THAT(encode_model(*load_model(lamps_model())), HasSubstr(R"("version":"2")"));
}

TEST_F(ModelFile, SavingKeepsEverything) {
  for (const std::string& file : {shapes_model(), lamps_model()}) {
    save_model(*load_model(file), "a.subcat");
    EXPECT_TRUE(*load_model("a.subcat") == *load_model(file));
  }
  for (const std::string& file : {textures_model(), lamp_scenes_model()}) {
    save_model(*load_scene_model(file), "b.subcat");
    EXPECT_TRUE(*load_scene_model("b.subcat") == *load_scene_model(file));
  }
}

TEST_F(ModelFile, StreamsShareOneCopyUntilTheFileChanges) {
  Model model = *load_model(shapes_model());
  save_model(model, "a.subcat");
  const auto first = load_model("a.subcat");
  EXPECT_EQ(load_model("./a.subcat"), first);
  model.mixtures.pop_back();
  save_model(model, "a.subcat");
  EXPECT_EQ(load_model("a.subcat")->mixtures.size(), 1);
}

TEST_F(ModelFile, DamageIsNamed) {
  const std::string bytes = contents(shapes_model());
  const auto cause = [](const std::string& damaged) {
    write("bad.subcat", damaged);
    return error_of([] { load_model("bad.subcat"); });
  };
  EXPECT_EQ(cause(""), "bad.subcat: the file is empty");
  EXPECT_THAT(cause(bytes.substr(0, 200)), HasSubstr("truncated"));
  EXPECT_THAT(cause(bytes.substr(0, bytes.size() - 1)), HasSubstr("truncated"));
  EXPECT_THAT(cause(bytes + "x"), HasSubstr("extra bytes"));
  EXPECT_THAT(cause(bytes.substr(0, bytes.size() - 1) + static_cast<char>(~bytes.back())),
              HasSubstr("checksum"));
  EXPECT_THAT(cause("<annotation>not a model</annotation>"), HasSubstr("not a subcat model"));
  EXPECT_THAT(cause(contents(textures_model())), HasSubstr("wrong kind"));
  const std::string version = R"("version":"1")";
  EXPECT_THAT(cause(std::string(bytes).replace(bytes.find(version), version.size(), R"("version":"9")")),
              HasSubstr("version 9"));
  EXPECT_THAT(error_of([] { load_model("gone.subcat"); }), HasSubstr("gone.subcat: No such file"));
  EXPECT_THAT(error_of([] { load_model("persn"); }), HasSubstr("bundled: base, coco, face, pedestrian"));
}

TEST_F(ModelFile, ValuesThatCannotRunAreRefusedDespiteAGoodChecksum) {
  const std::vector<std::pair<std::string, Json>> changes = {{"/mixtures/1/subcategories/0/parts/0/x", 60},
                                                             {"/mixtures/0/subcategories/0/sigmoid/a", 1},
                                                             {"/mixtures/0/subcategories/0/object_rows", 0},
                                                             {"/mixtures/0/subcategories/0/root", nullptr},
                                                             {"/mixtures/0/subcategories", Json::array()},
                                                             {"/mixtures/0/label", "wheel"},
                                                             {"/mixtures/0/threshold", "high"},
                                                             {"/features/channels", 31},
                                                             {"/networks/0/layers/3/input", 9},
                                                             {"/networks/0/level_step", 0},
                                                             {"/networks/0/finest_level", -99},
                                                             {"/mixtures/0/network", 1}};
  for (const auto& [place, value] : changes) {
    TensorFile file = TensorFile::parse(
        contents(place.find("network") == std::string::npos ? shapes_model() : lamps_model()), kDetectorKind);
    Json description = Json::parse(file.description);
    description.at(Json::json_pointer(place)) = value;
    file.description = description.dump();
    EXPECT_THAT(error_of([&] { decode_model(file.serialize()); }), HasSubstr("invalid model")) << place;
  }
}

TEST_F(ModelFile, AnInvalidModelDoesNotReplaceAGoodOne) {
  write("a.subcat", contents(shapes_model()));
  EXPECT_THAT(error_of([] { save_model(Model{}, "a.subcat"); }), HasSubstr("not written"));
  EXPECT_EQ(contents("a.subcat"), contents(shapes_model()));
}

}  // namespace
}  // namespace subcat::test
