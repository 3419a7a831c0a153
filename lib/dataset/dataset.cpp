#include "subcat/dataset.h"

#include <fmt/core.h>

#include <iterator>

#include "dataset/archive.h"
#include "dataset/layouts.h"
#include "dataset/verification.h"
#include "picture/image_file.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

std::string first_problem(const Dataset& dataset) {
  if (dataset.problems.empty()) return {};
  return fmt::format(". The first of {} problems: {}", dataset.problems.size(),
                     dataset.problems.front().describe());
}

Dataset with_boxes(const fs::path& path, const Split& split) {
  Dataset dataset = read_annotations(path, split);
  verify(dataset);
  if (std::ranges::any_of(dataset.pictures, [](const Picture& picture) { return !picture.objects.empty(); }))
    return dataset;
  if (!dataset.format.empty()) {
    throw Error(path, fmt::format("looks like {}, but {}{}", dataset.format,
                                  dataset.pictures.empty() ? "no picture is usable" : "has no box",
                                  first_problem(dataset)));
  }
  const std::string explanation = explain_unread(path);
  throw Error(
      path, !explanation.empty()
                ? explanation
                : "found no annotations of any picture, in the formats that `subcat check --formats` lists" +
                      first_problem(dataset));
}

Dataset as_backgrounds(const fs::path& path, const Split& split) {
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
  verify(dataset);
  if (dataset.pictures.empty()) throw Error(path, "found no pictures" + first_problem(dataset));
  return dataset;
}

// Messages speak of an archive as if it were a folder.
Dataset load(const fs::path& path, const Split& split, Dataset (*read)(const fs::path&, const Split&)) {
  if (!has_extension(path, ".zip") || !fs::is_regular_file(path)) return read(path, split);
  const auto folder = unpack_zip(path);
  const auto renamed = [&](std::string text) {
    for (size_t at = 0; (at = text.find(folder->native(), at)) != std::string::npos;
         at += path.native().size())
      text.replace(at, folder->native().size(), path);
    return text;
  };
  try {
    Dataset dataset = read(*folder, split);
    for (Problem& problem : dataset.problems) problem = {{}, renamed(problem.describe())};
    dataset.unpacked.push_back(folder);
    return dataset;
  } catch (const Error& error) {
    throw Error(renamed(error.what()));
  }
}

}  // namespace

std::string Origin::describe() const {
  return fmt::format("{}{}{}", file, line > 0 ? fmt::format(":{}", line) : "",
                     item.empty() ? "" : ": " + item);
}

std::string Problem::describe() const {
  return origin.file.empty() ? cause : origin.describe() + ": " + cause;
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
  if (classes.empty()) classes = std::move(other.classes);
  std::move(other.pictures.begin(), other.pictures.end(), std::back_inserter(pictures));
  std::move(other.problems.begin(), other.problems.end(), std::back_inserter(problems));
  unreadable.merge(other.unreadable);
  std::ranges::move(other.unpacked, std::back_inserter(unpacked));
}

Dataset load_dataset(const fs::path& path, const Split& split) { return load(path, split, with_boxes); }

Dataset load_backgrounds(const fs::path& path, const Split& split) {
  return load(path, split, as_backgrounds);
}

}  // namespace subcat::train
