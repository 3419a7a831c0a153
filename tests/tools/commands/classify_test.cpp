#include "generated.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using Classify = Workspace;

TEST_F(Classify, StartsAfreshWithEachInput) {
  write_scene_set("set", 1, 3);
  EXPECT_EQ(output_of("subcat classify set --top-k 1 --log log --model " + textures_model()), "");
  const std::vector<Json> records = json_lines(contents("log"));
  ASSERT_EQ(records.size(), 3);
  EXPECT_EQ(records[1]["scene_label"], "patterned");
  EXPECT_EQ(records[2]["scene_label"], "spotted");
  EXPECT_EQ(records[2]["scene"].size(), 1);
}

}  // namespace
}  // namespace subcat::test
