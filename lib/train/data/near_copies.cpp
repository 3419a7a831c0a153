#include "train/data/near_copies.h"

#include <fmt/core.h>

namespace subcat::train {

void note_near_copies(Dataset& dataset, const Dataset& other) {
  // Near hashes differ in at most six bits, so in at most one in one of their four quarters.
  constexpr int kQuarter = 16;
  const auto key = [](uint64_t hash, int quarter) {
    return (quarter << kQuarter) + static_cast<uint16_t>(hash >> (quarter * kQuarter));
  };
  std::vector<std::vector<const Picture*>> buckets(4 << kQuarter);
  for (const Picture& picture : dataset.pictures) {
    for (int quarter = 0; quarter < 4; ++quarter)
      buckets[key(picture.likeness.rough, quarter)].push_back(&picture);
  }
  const auto find = [&](const Likeness& likeness) -> const Picture* {
    for (const uint64_t hash : {likeness.rough, likeness.mirrored()}) {
      for (int i = 0; i < 4 * (kQuarter + 1); ++i) {
        for (const Picture* picture : buckets[key(hash, i % 4) ^ (1 << (i / 4) >> 1)]) {
          if (picture->likeness.is_near(likeness)) return picture;
        }
      }
    }
    return nullptr;
  };
  const auto name = [](const Dataset& set, const Picture& picture) {
    return (set.unpacked.empty() ? picture.path : picture.path.lexically_relative(*set.unpacked[0])).string();
  };
  for (const Picture& picture : other.pictures) {
    if (const Picture* own = find(picture.likeness)) {
      dataset.problems.push_back(
          {{name(other, picture)},
           fmt::format("in the split {}, it is a {} of {} in {}, which flatters any figure measured there",
                       other.split, own->likeness.exact == picture.likeness.exact ? "copy" : "near-copy",
                       name(dataset, *own), dataset.split)});
    }
  }
}

}  // namespace subcat::train
