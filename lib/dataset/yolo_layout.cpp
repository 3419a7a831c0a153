#include <fmt/format.h>

#include "dataset/annotation_files.h"
#include "dataset/class_names.h"
#include "dataset/image_finder.h"
#include "dataset/layouts.h"
#include "dataset/splits.h"
#include "dataset/yolo_description.h"
#include "io/folders.h"
#include "io/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

// Exports keep the paths of the machine that made them, so ever shorter endings are tried under `root`.
std::optional<fs::path> resolve(std::string stated, const fs::path& root) {
  std::ranges::replace(stated, '\\', '/');
  std::optional<fs::path> fallback;
  for (size_t start = 0; start < stated.size();
       start = std::min(stated.find('/', start), stated.size()) + 1) {
    const fs::path ending = stated.substr(start);
    const auto found = find_in(root, ending);
    if (!found) continue;
    // Roboflow writes ../train/images for the folder beside the file, whatever lies above it.
    if (*ending.begin() != "..") return found->lexically_normal();
    if (!fallback) fallback = found->lexically_normal();
  }
  return fallback;
}

// Where the last "images" in the path is "labels".
std::optional<fs::path> labels_folder(const fs::path& images) {
  fs::path below;
  for (fs::path place = (fs::absolute(images) / "").lexically_normal().parent_path();
       place != place.parent_path(); place = place.parent_path()) {
    if (folded(place.filename().string()) == "images") {
      const auto labels = find_in(place.parent_path(), "labels" / below);
      return labels ? labels : find_in(place.parent_path(), "labelTxt" / below);
    }
    below = below.empty() ? place.filename() : place.filename() / below;
  }
  return std::nullopt;
}

Paths label_files_among(Paths files) {
  std::erase_if(files,
                [](const fs::path& file) { return !has_extension(file, ".txt") || is_names_file(file); });
  return files;
}

Dataset read_picture_folder(const fs::path& folder, const fs::path& root,
                            const std::optional<ClassList>& classes) {
  const Paths files = files_below(folder);
  const auto labels = labels_folder(folder);
  Dataset dataset =
      read_annotation_files(label_files_among(labels ? files_below(*labels) : files), root, {}, classes);
  if (labels && dataset.pictures.empty())
    dataset.append(read_annotation_files(label_files_among(files), root, {}, classes));
  add_unlabelled_pictures(dataset, files, true);
  return dataset;
}

std::optional<fs::path> labels_of(const fs::path& image,
                                  const std::multimap<std::string, fs::path>& label_files) {
  const auto [first, end] = label_files.equal_range(folded(image.stem().string()));
  for (const fs::path& folder : {image.parent_path(), labels_folder(image.parent_path()).value_or("")}) {
    for (auto it = first; it != end; ++it) {
      if (it->second.parent_path() / "" == folder / "") return it->second;
    }
    if (fs::path file = folder / image.stem() += ".txt"; !folder.empty() && fs::exists(file)) return file;
  }
  // Elsewhere, it must be the only one, and in no other picture's folder or split.
  if (first == end || labels_folder(image.parent_path())) return std::nullopt;
  const fs::path place = first->second.parent_path();
  const std::string split = split_in(place.filename());
  const std::string own_split = split_in(image.parent_path().filename());
  if (std::next(first) != end || find_in(place, image.filename()) ||
      (!split.empty() && !own_split.empty() && split != own_split))
    throw Error(fmt::format("{} has no label file beside it, and {} may be another picture's", image.string(),
                            first->second.string()));
  return first->second;
}

Dataset read_list(const fs::path& list, const fs::path& root, const std::optional<ClassList>& given) {
  Dataset listed;
  int number = 0;
  for (const std::string& line : read_lines(list)) {
    ++number;
    if (!line.empty() && !line.starts_with('#'))
      listed.pictures.push_back({.path = line, .origin = {list, number}});
  }
  ImageFinder(root).locate(listed, false);
  std::multimap<std::string, fs::path> label_files;
  for (const fs::path& file : label_files_among(files_below(root)))
    label_files.emplace(folded(file.stem().string()), file);

  Dataset dataset{.problems = listed.problems};
  std::optional<ClassList> classes = given;
  Paths bare;
  for (const Picture& picture : listed.pictures) {
    try {
      const auto file = labels_of(fs::absolute(picture.path).lexically_normal(), label_files);
      if (!file) {
        bare.push_back(picture.path);
        continue;
      }
      if (!classes) classes = classes_near(file->parent_path(), root);
      Dataset one = read_annotation_file(*file, *classes);
      for (Picture& own : one.pictures) own.path = picture.path;
      dataset.append(std::move(one));
    } catch (const Error& error) {
      dataset.problems.push_back({picture.origin, fmt::format("{}; left out", error.what())});
    }
  }
  if (classes) dataset.classes = classes->numbered();
  add_unlabelled_pictures(dataset, bare, true);
  return dataset;
}

}  // namespace

Dataset read_listed_yolo(const fs::path& list) {
  return read_list(list, fs::absolute(list).lexically_normal().parent_path(), {});
}

Dataset read_described_yolo(const fs::path& file, const Split& split) {
  const fs::path root = fs::absolute(file).lexically_normal().parent_path();
  YoloDescription description = read_description(file);
  if (description.splits.empty()) return {};
  if (const auto names_file = resolve(description.names_file, root))
    description.classes.names = read_names(*names_file);
  std::optional<ClassList> classes = description.classes;
  if (classes->names.empty() && classes->keypoint_values == 0) classes.reset();
  std::vector<std::string> available;
  available.reserve(description.splits.size());
  for (const auto& entry : description.splits) available.push_back(entry.first);
  const std::string chosen = choose_split(split, available, file).value_or(available.front());
  const fs::path base = resolve(description.base, root).value_or(root);
  Dataset dataset;
  for (const std::string& stated : description.splits[chosen]) {
    std::optional<fs::path> source;
    fs::path home;
    for (const fs::path& place : {base, root, root.parent_path()}) {
      if (!source) source = resolve(stated, home = place);
    }
    if (!source) throw Error(file, fmt::format("its {} set, \"{}\", is missing", chosen, stated));
    // A set that lies outside the description's folder has its pictures there too.
    const bool outside = *source->lexically_relative(home).begin() == "..";
    if (outside) home = source->parent_path();
    dataset.append(fs::is_directory(*source) ? read_picture_folder(*source, outside ? *source : home, classes)
                                             : read_list(*source, home, classes));
  }
  if (dataset.format.empty()) dataset.format = "YOLO";
  note_split(dataset, chosen, available);
  return dataset;
}

}  // namespace subcat::train
