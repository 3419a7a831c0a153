#include "generated.h"
#include "subcat/model.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using Calibrate = Workspace;

TEST_F(Calibrate, ChangesOnlyTheSigmoids) {
  write_detection_set("unseen", 10, 2);
  output_of("subcat calibrate unseen -o m.subcat --model " + shapes_model());
  const Subcategory before = load_model(shapes_model())->mixtures[0].subcategories[0];
  Subcategory after = load_model("m.subcat")->mixtures[0].subcategories[0];
  EXPECT_NE(std::exchange(after.sigmoid, before.sigmoid), before.sigmoid);
  EXPECT_TRUE(after == before);
}

}  // namespace
}  // namespace subcat::test
