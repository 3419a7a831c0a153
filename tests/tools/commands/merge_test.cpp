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

}  // namespace
}  // namespace subcat::test
