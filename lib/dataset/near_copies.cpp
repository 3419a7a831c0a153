#include "picture/likeness.h"
#include "subcat/dataset.h"

#include <fmt/core.h>

namespace subcat::train {

void note_near_copies(Dataset& dataset, const Dataset& other) {
  NearIndex index;
  for (size_t i = 0; i < dataset.pictures.size(); ++i) index.add(dataset.pictures[i].likeness, i);
  const auto name = [](const Dataset& set, const Picture& picture) {
    return (set.unpacked.empty() ? picture.path : picture.path.lexically_relative(*set.unpacked[0])).string();
  };
  for (const Picture& picture : other.pictures) {
    if (const std::vector<size_t> near = index.near(picture.likeness); !near.empty()) {
      const Picture* own = &dataset.pictures[near[0]];
      dataset.problems.push_back(
          {{name(other, picture)},
           fmt::format("in the split {}, it is a {} of {} in {}, which flatters any figure measured there",
                       other.split, own->likeness.exact == picture.likeness.exact ? "copy" : "near-copy",
                       name(dataset, *own), dataset.split)});
    }
  }
}

}  // namespace subcat::train
