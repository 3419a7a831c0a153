#include "small_set.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using Merge = SmallSet;

TEST_F(Merge, JoinsLabelsAndRefusesRepeats) {
  const auto both = load_model("m.subcat");
  save_model(Model{{both->mixtures[0]}}, "a.subcat");
  save_model(Model{{both->mixtures[1]}}, "b.subcat");
  output_of("subcat merge a.subcat b.subcat -o ab.subcat");
  EXPECT_TRUE(*load_model("ab.subcat") == *both);
  EXPECT_THAT(failure_of("subcat merge a.subcat m.subcat -o x.subcat"),
              HasSubstr("\"house\" is also in a.subcat"));
}

TEST_F(Merge, KeepsEachLabelOnItsOwnFeatures) {
  output_of("subcat merge m.subcat base " + lamps_model() + " -o all.subcat");
  const auto all = load_model("all.subcat");
  ASSERT_EQ(all->mixtures.size(), 5);
  EXPECT_TRUE(all->mixtures[1] == load_model("m.subcat")->mixtures[1]);
  EXPECT_TRUE(all->mixtures[2] == load_model("base")->mixtures[0]);
  EXPECT_TRUE(all->mixtures[4] == load_model(lamps_model())->mixtures[1]);
  EXPECT_EQ(all->mixtures[3].backend.get(), all->mixtures[4].backend.get());
}

}  // namespace
}  // namespace subcat::test
