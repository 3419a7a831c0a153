#pragma once

#include "generated.h"
#include "workspace.h"

namespace subcat::test {

/// "set" has three labelled pictures of what "m.subcat" finds.
class SmallSet : public Workspace {
 protected:
  SmallSet() {
    write_detection_set("set", 3, 2);
    write("m.subcat", contents(shapes_model()));
  }
};

}  // namespace subcat::test
