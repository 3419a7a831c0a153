#include <fmt/format.h>

#include <set>

#include "io/files.h"
#include "subcat/error.h"
#include "train/data/image_file.h"
#include "train/data/image_finder.h"
#include "train/data/layouts.h"
#include "train/data/readers.h"
#include "train/data/text.h"
#include "train/data/yolo_description.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;
using Names = std::vector<std::string>;

// Exports keep the paths of the machine that made them, so ever shorter endings are tried under `root`.
std::optional<fs::path> resolve(std::string stated, const fs::path& root) {
  std::replace(stated.begin(), stated.end(), '\\', '/');
  std::optional<fs::path> fallback;
  std::error_code error;
  for (size_t start = 0; start < stated.size();
       start = std::min(stated.find('/', start), stated.size()) + 1) {
    const fs::path ending = stated.substr(start);
    if (!fs::exists(root / ending, error)) continue;
    // Roboflow writes ../train/images for the folder beside the file, whatever lies above it.
    if (*ending.begin() != "..") return (root / ending).lexically_normal();
    if (!fallback) fallback = (root / ending).lexically_normal();
  }
  return fallback;
}

bool is_names_file(const fs::path& file) {
  const std::string name = folded(file.filename().string());
  return name == "classes.txt" || name == "_darknet.labels" || name.ends_with(".names");
}

Names read_names(const fs::path& file) {
  Names names = read_lines(file);
  std::erase(names, "");
  return names;
}

Names names_near(const fs::path& folder) {
  std::error_code error;
  for (const fs::path& place : {folder, folder / "labels", folder / ".."}) {
    std::set<fs::path> found;
    for (const auto& entry : fs::directory_iterator(place, error)) {
      if (is_names_file(entry.path())) found.insert(entry.path());
    }
    if (!found.empty()) return read_names(*found.begin());
  }
  return {};
}

class YoloSet {
 public:
  YoloSet(const fs::path& root, Names names) : root_(root), names_(std::move(names)), finder_(root) {}

  // Label files in or beside the folder, and its pictures that have none.
  void add_folder(const fs::path& folder) {
    Paths files = files_below(folder);
    if (const auto labels = labels_folder(folder)) {
      const Paths more = files_below(*labels);
      files.insert(files.end(), more.begin(), more.end());
    }
    const size_t first = dataset_.pictures.size();
    for (const fs::path& file : files) {
      if (has_extension(file, ".txt") && !is_names_file(file)) add_labels(file, std::nullopt);
    }
    if (dataset_.pictures.size() == first) return;
    for (const fs::path& file : files) {
      if (is_image_file(file) && !labelled_.contains(fs::absolute(file).lexically_normal())) {
        dataset_.problems.push_back(
            {{file}, "has no label file (an empty one marks a background); left out"});
      }
    }
  }

  void add_list(const fs::path& list) {
    std::multimap<std::string, fs::path> label_files;
    for (const fs::path& file : files_below(root_)) {
      if (has_extension(file, ".txt")) label_files.emplace(folded(file.stem().string()), file);
    }
    int number = 0;
    for (const std::string& line : read_lines(list)) {
      ++number;
      if (line.empty() || line.starts_with('#')) continue;
      try {
        const auto image = finder_.find(line, list);
        if (!image) throw Error(fmt::format("the picture \"{}\" is missing", line));
        add_labels(labels_of(fs::absolute(*image), label_files), image);
      } catch (const Error& error) {
        dataset_.problems.push_back({{list, number}, fmt::format("{}; left out", error.what())});
      }
    }
  }

  void add(const fs::path& source) { fs::is_directory(source) ? add_folder(source) : add_list(source); }
  Dataset take() { return std::move(dataset_); }

 private:
  static std::optional<fs::path> labels_folder(const fs::path& images) {
    std::string text = (fs::absolute(images) / "").lexically_normal();
    const size_t at = text.rfind("/images/");
    if (at == std::string::npos) return std::nullopt;
    text.replace(at, std::string_view("/images/").size(), "/labels/");
    return fs::is_directory(text) ? std::optional<fs::path>(text) : std::nullopt;
  }

  static fs::path labels_of(const fs::path& image, const std::multimap<std::string, fs::path>& label_files) {
    for (const fs::path& folder : {image.parent_path(), labels_folder(image.parent_path()).value_or("")}) {
      fs::path file = (folder / image.filename()).replace_extension(".txt");
      if (!folder.empty() && fs::exists(file)) return file;
    }
    const std::string stem = folded(image.stem().string());
    if (label_files.count(stem) == 1) return label_files.find(stem)->second;
    throw Error(
        fmt::format("{} has no label file of its own (an empty one marks a background)", image.string()));
  }

  void add_labels(const fs::path& file, std::optional<fs::path> image) {
    try {
      if (!image) image = finder_.find(file.stem(), file);
      Dataset one = read_yolo_labels(read_file(file, kMaxSmallFileBytes), file, names_);
      if (!image && one.pictures[0].objects.empty()) return;  // A README or a list.
      if (!image) throw Error("its picture is missing");
      one.pictures[0].path = *image;
      labelled_.insert(fs::absolute(*image).lexically_normal());
      dataset_.append(std::move(one));
    } catch (const Error& error) {
      dataset_.problems.push_back({{file}, fmt::format("{}; left out", error.what())});
    }
  }

  fs::path root_;
  Names names_;
  ImageFinder finder_;
  std::set<fs::path> labelled_;
  Dataset dataset_;
};

YoloDescription read_description(const fs::path& file) {
  const std::string bytes = read_file(file, kMaxSmallFileBytes);
  try {
    return has_extension(file, ".data") ? read_darknet_data(bytes) : read_data_yaml(bytes);
  } catch (const Error& error) {
    throw Error(file, error.what());
  }
}

Dataset read_described(const fs::path& file, const fs::path& root, const Split& split) {
  YoloDescription description = read_description(file);
  if (description.splits.empty()) return {};
  if (has_extension(file, ".data")) {
    const auto names_file = resolve(description.names_file, root);
    description.names = names_file ? read_names(*names_file) : names_near(root);
  }
  Names available;
  for (const auto& entry : description.splits) available.push_back(entry.first);
  const std::string chosen = choose_split(split, available, file).value_or(available.front());
  const fs::path base = resolve(description.base, root).value_or(root);
  YoloSet set(base, description.names);
  for (const std::string& stated : description.splits[chosen]) {
    auto source = resolve(stated, base);
    if (!source) source = resolve(stated, root);
    if (!source) throw Error(file, fmt::format("its {} set, \"{}\", is missing", chosen, stated));
    set.add(*source);
  }
  Dataset dataset = set.take();
  dataset.format = "YOLO";
  dataset.split = chosen;
  return dataset;
}

// Without a description, splits are folders: train/ or labels/train/.
Dataset read_undescribed(const fs::path& folder, const Split& split) {
  std::map<std::string, fs::path> splits;
  Names available;
  for (const char* name : {"train", "val", "valid", "test"}) {
    for (const fs::path& place : {folder / name, folder / "labels" / name, folder / "images" / name}) {
      if (fs::is_directory(place)) splits[name] = place;
    }
    if (splits.contains(name)) available.emplace_back(name);
  }
  const auto chosen = available.empty() ? std::nullopt : choose_split(split, available, folder);
  const fs::path source = chosen ? splits[*chosen] : folder;
  const Names names = names_near(folder);
  YoloSet set(folder, names.empty() ? names_near(source) : names);
  set.add_folder(source);
  Dataset dataset = set.take();
  dataset.split = chosen.value_or("");
  return dataset;
}

}  // namespace

Dataset read_yolo(const fs::path& path, const Split& split) {
  if (fs::is_directory(path)) return read_undescribed(path, split);
  const fs::path root = fs::absolute(path).parent_path();
  if (has_extension(path, ".txt")) {
    YoloSet set(root, names_near(root));
    set.add_list(path);
    return set.take();
  }
  const bool describes =
      has_extension(path, ".yaml") || has_extension(path, ".yml") || has_extension(path, ".data");
  return describes ? read_described(path, root, split) : Dataset{};
}

}  // namespace subcat::train
