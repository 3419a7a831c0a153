#include "train/data/dataset.h"

#include <fmt/core.h>

#include <iterator>

#include "subcat/error.h"
#include "train/data/image_file.h"
#include "train/data/layouts.h"
#include "train/data/verification.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

Dataset verified(Dataset dataset, const fs::path& path, const char* if_empty) {
  verify(dataset);
  if (!dataset.pictures.empty()) return dataset;
  if (dataset.problems.empty()) throw Error(path, if_empty);
  throw Error(path, fmt::format("no picture is usable. The first of {} problems: {}", dataset.problems.size(),
                                dataset.problems.front().describe()));
}

}  // namespace

std::string Problem::describe() const {
  if (origin.file.empty()) return cause;
  return fmt::format("{}{}: {}{}", origin.file.string(),
                     origin.line > 0 ? fmt::format(":{}", origin.line) : "",
                     origin.item.empty() ? "" : origin.item + ": ", cause);
}

std::map<std::string, int> Dataset::label_counts() const {
  std::map<std::string, int> counts;
  for (const Picture& picture : pictures) {
    if (picture.use == Use::kBackground) continue;
    for (const Object& object : picture.objects) {
      if (object.counts()) ++counts[object.label];
    }
  }
  return counts;
}

void Dataset::append(Dataset other) {
  if (format.empty()) format = other.format;
  std::move(other.pictures.begin(), other.pictures.end(), std::back_inserter(pictures));
  std::move(other.problems.begin(), other.problems.end(), std::back_inserter(problems));
}

Dataset load_dataset(const fs::path& path, const Split& split) {
  return verified(read_annotations(path, split), path,
                  "found no VOC, COCO, YOLO or imglab annotations of any picture");
}

Dataset load_backgrounds(const fs::path& path, const Split& split) {
  Dataset dataset = read_annotations(path, split);
  if (dataset.format.empty()) {
    // Annotations that cannot be read may mark objects, which would then be learned as background.
    if (!dataset.problems.empty()) throw Error(dataset.problems.front().describe());
    dataset.format = "unlabelled";
    for (const fs::path& file : fs::is_directory(path) ? files_below(path) : std::vector{path}) {
      if (is_image_file(file)) dataset.pictures.push_back({.path = file});
    }
  }
  std::erase_if(dataset.pictures, [](const Picture& picture) { return picture.use == Use::kBoxes; });
  for (Picture& picture : dataset.pictures) picture.use = Use::kBackground;
  return verified(std::move(dataset), path, "found no pictures");
}

}  // namespace subcat::train
