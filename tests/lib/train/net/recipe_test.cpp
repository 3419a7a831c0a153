#include "train/net/recipe.h"

#include "workspace.h"

namespace subcat::test {
namespace {

using Recipes = Workspace;

TEST_F(Recipes, EachStageChangesTheOneBefore) {
  write("r.yaml",
        "\xEF\xBB\xBFsteps: 5\r\nwiden: true\r\naugmentation: {mosaic: 0.5}\r\n---\r\n\r\naugmentation: "
        "{infrared: 0.25}\r\n");
  const train::Recipe second = train::read_recipe("r.yaml", 2);
  EXPECT_EQ(second.steps, 5);
  EXPECT_EQ(second.augmentation.mosaic, 0.5);
  EXPECT_EQ(second.augmentation.infrared, 0.25);
  EXPECT_FALSE(second.widen);
  EXPECT_EQ(train::read_recipe("r.yaml", 1).augmentation.infrared, 0);
}

TEST_F(Recipes, AMistakeIsNamed) {
  for (const auto& [text, cause] : {std::pair("steps: 5\nlr: 1", "r.yaml: line 2: \"lr\" is no setting"),
                                    {"augmentation: {mosaic: 2}", "mosaic must be from 0 to 1"},
                                    {"steps: many", "steps must be"},
                                    {"", "no stage 1"},
                                    {"- a", "keys and values"},
                                    {"layers: [{channels: 16, add: x}]", "no earlier layer"},
                                    {"layers: [{channels: 7}]", "unsupported shape"},
                                    {"a: [", "line"},
                                    {",", "no stage 1"}}) {
    write("r.yaml", text);
    EXPECT_THAT(error_of([] { train::read_recipe("r.yaml", 1); }), HasSubstr(cause));
  }
}

TEST_F(Recipes, PretrainedWeightsFillWholeLayers) {
  train::Random random{0};
  train::FloatNetwork network = train::random_network({{0, 16, 1}, {1, 16, 1}}, random);
  const train::FloatLayer second = network[1];
  const std::vector<float> halves(size_t{16} * 17, 0.5F);
  write("weights", {reinterpret_cast<const char*>(halves.data()), sizeof(float) * halves.size()});
  load_pretrained("weights", network);
  EXPECT_EQ(network[0].bias.back(), 0.5F);
  EXPECT_EQ(network[1].weights, second.weights);
  write("weights", contents("weights") + "more");
  EXPECT_THAT(error_of([&] { load_pretrained("weights", network); }), HasSubstr("does not fit"));
}

TEST_F(Recipes, TheBundledOnesAreValid) {
  for (const auto& file : std::filesystem::directory_iterator(source_path("models/recipes"))) {
    int stage = 1;
    std::string error;
    while ((error = error_of([&] { train::read_recipe(file, stage); })) == "no error") ++stage;
    EXPECT_GT(stage, 1);
    EXPECT_THAT(error, HasSubstr("there is no stage"));
  }
}

}  // namespace
}  // namespace subcat::test
