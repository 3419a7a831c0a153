#include "small_set.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using Pages = SmallSet;

TEST_F(Pages, AreSelfContainedAndKeepLabelsAsText) {
  Model model = *load_model("m.subcat");
  model.mixtures[1].label = "<script>";
  save_model(model, "m.subcat");
  output_of("sed -i 's/wheel/\\&lt;script\\&gt;/' set/*.xml");
  EXPECT_THAT(output_of("subcat inspect m.subcat set --html inspect.html"), HasSubstr("parts of"));
  output_of("subcat eval --model m.subcat set --html eval.html");
  for (const char* file : {"inspect.html", "eval.html"}) {
    const std::string page = contents(file);
    EXPECT_THAT(page, testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("<svg"),
                                     testing::Not(HasSubstr("<script")), testing::Not(HasSubstr("://"))));
  }
  EXPECT_THAT(contents("inspect.html"), HasSubstr("mean of"));

  write_scene_set("scenes", 2, 3);
  output_of("subcat inspect " + textures_model() +
            " scenes --html inspect.html && subcat eval scenes --html eval.html --model " + textures_model());
  EXPECT_THAT(contents("inspect.html"),
              testing::AllOf(HasSubstr("patterned / stripes"), HasSubstr("data:image/jpeg")));
  EXPECT_THAT(contents("eval.html"), HasSubstr("mean accuracy 100"));
}

}  // namespace
}  // namespace subcat::test
