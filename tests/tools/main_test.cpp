#include "workspace.h"

namespace subcat::test {
namespace {

using CommandLine = Workspace;

TEST_F(CommandLine, NamesAnUnknownCommand) {
  EXPECT_THAT(failure_of("subcat detcet a.mp4"),
              testing::ContainsRegex("\"detcet\" is not a command.*detect"));
}

}  // namespace
}  // namespace subcat::test
