#include "dataset/annotation_files.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <set>

#include "dataset/class_names.h"
#include "dataset/formats/table.h"
#include "dataset/image_finder.h"
#include "dataset/open_images.h"
#include "dataset/splits.h"
#include "io/files.h"
#include "io/folders.h"
#include "io/text.h"
#include "picture/picture_format.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

std::string whole_path(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

std::vector<Dataset> read_each(const Paths& files, const fs::path& home,
                               const std::optional<ClassList>& given) {
  std::map<fs::path, ClassList> by_folder;
  std::vector<const ClassList*> classes;
  for (const fs::path& file : files) {
    const auto [entry, is_new] = by_folder.try_emplace(file.parent_path(), given.value_or(ClassList()));
    if (is_new && !given && has_extension(file, ".txt"))
      entry->second = classes_near(file.parent_path(), home);
    classes.push_back(&entry->second);
  }
  std::vector<Dataset> each(files.size());
  tbb::parallel_for(size_t{0}, files.size(), [&](size_t i) {
    try {
      each[i] = read_annotation_file(files[i], *classes[i]);
      // Once for each folder, as a set may have a million files.
      if (each[i].classes.empty() && !each[i].format.empty() && (i == 0 || classes[i] != classes[i - 1]))
        each[i].classes = classes[i]->numbered();
    } catch (const Error& error) {
      each[i].problems.push_back({{}, fmt::format("{}; left out", error.what())});
      each[i].unreadable.insert(folded(files[i].stem().string()));
    }
  });
  return each;
}

void keep_split(Dataset& dataset, const Split& split, const fs::path& home) {
  std::set<std::string> distinct;
  for (const Picture& picture : dataset.pictures) distinct.insert(picture.split);
  distinct.erase("");
  const std::vector<std::string> names(distinct.begin(), distinct.end());
  const auto chosen = names.empty() ? std::nullopt : choose_split(split, names, home);
  if (!chosen) return;
  std::erase_if(dataset.pictures, [&](const Picture& picture) {
    return canonical_split(picture.split) != canonical_split(*chosen);
  });
  note_split(dataset, *chosen, names);
}

// Any text passes for YOLO's, so a file with no box and no picture is a README or a list.
void drop_other_text(Dataset& dataset, const std::set<std::string>& boxless) {
  std::set<std::string> strays = boxless;
  for (const Picture& picture : dataset.pictures) strays.erase(picture.origin.file);
  std::erase_if(dataset.problems,
                [&](const Problem& problem) { return strays.contains(problem.origin.file); });
}

void note_unnamed_classes(Dataset& dataset) {
  std::map<std::string, Origin> numbered;
  bool any_named = false;
  for (const Picture& picture : dataset.pictures) {
    for (const Object& object : picture.objects) {
      const bool is_number = object.label.find_first_not_of("0123456789") == std::string::npos;
      if (is_number) numbered.try_emplace(object.label, object.origin);
      any_named |= !is_number;
    }
  }
  for (const auto& [label, origin] : any_named ? numbered : decltype(numbered)())
    dataset.problems.push_back(
        {origin, fmt::format("the label {} is only a number; an empty line among the names counts as a class",
                             label)});
}

}  // namespace

Dataset read_annotation_file(const fs::path& file, const ClassList& classes) {
  const std::string bytes = read_file(file, kMaxAnnotationBytes);
  try {
    return read_any_format(bytes, file, classes);
  } catch (const Error& error) {
    throw Error(file, error.what());
  }
}

Dataset read_annotation_files(const Paths& files, const fs::path& home, const Split& split,
                              const std::optional<ClassList>& classes) {
  // A set is one file, or all the files that describe a picture each.
  std::map<std::string, Dataset> sets;
  std::set<std::string> boxless;
  std::vector<Dataset> each = read_each(files, home, classes);
  Dataset all;
  for (size_t i = 0; i < files.size(); ++i) {
    Dataset& one = each[i];
    if (one.format == "YOLO" && one.pictures[0].objects.empty()) boxless.insert(files[i]);
    Dataset& set = one.format.empty() ? all : sets[has_file_for_each_picture(one.format) ? "" : files[i]];
    // An empty text file could be of any format.
    if (set.format == "YOLO" && !one.format.empty()) set.format = one.format;
    set.append(std::move(one));
  }
  // Beside a table of all boxes, text without any is no label file.
  if (sets.size() > 1 && sets.contains("") && sets[""].pictures.size() == boxless.size()) sets.erase("");

  ImageFinder finder(home);
  std::map<std::string, std::string> describers;  // By picture.
  for (auto& [file, set] : sets) {
    keep_split(set, split, home);
    finder.locate(set, file.empty());
    if (file.empty()) drop_other_text(set, boxless);
    if (set.format == "YOLO") note_unnamed_classes(set);
    if (set.format == "CSV") name_label_codes(set, file);
    if (set.format == kOpenImagesToolkit) join_label_folders(set);
    if (set.format == "YOLO" && set.pictures.empty() && set.problems.empty()) continue;
    for (const Picture& picture : sets.size() > 1 ? set.pictures : std::vector<Picture>()) {
      const std::string& first =
          describers.emplace(whole_path(picture.path), picture.origin.file).first->second;
      if (first != picture.origin.file && (!file.empty() || sets.contains(first)))
        throw Error(home,
                    fmt::format("holds several annotations of the same pictures, such as {} and {}; name one",
                                first, picture.origin.file));
    }
    if (!set.split.empty()) note_split(all, set.split, set.other_splits);
    all.append(std::move(set));
  }
  return all;
}

void add_unlabelled_pictures(Dataset& dataset, const Paths& files, bool certain) {
  std::set<std::string> labelled;
  for (const Picture& picture : dataset.pictures) labelled.insert(whole_path(picture.path));
  // A picture whose labels could not be read or placed is no background.
  std::set<std::string> doubtful = dataset.unreadable;
  for (const Problem& problem : dataset.problems)
    doubtful.insert(folded(fs::path(problem.origin.file).stem().string()));
  Paths bare;
  std::ranges::copy_if(files, std::back_inserter(bare), [&](const fs::path& file) {
    return is_image_file(file) && !labelled.contains(whole_path(file)) &&
           !doubtful.contains(folded(file.stem().string()));
  });
  if (bare.empty() || dataset.pictures.empty()) return;
  const bool backgrounds = certain || bare.size() <= dataset.pictures.size();
  dataset.problems.push_back(
      {{bare[0]},
       fmt::format("{} no label file; {}",
                   bare.size() == 1 ? "has" : fmt::format("this and {} more have", bare.size() - 1),
                   backgrounds
                       ? "taken as background"
                       : "left out, as that is most of the pictures (an empty one marks a background)")});
  for (const fs::path& file : backgrounds ? bare : Paths())
    dataset.pictures.push_back({.path = file, .origin = {file}});
}

}  // namespace subcat::train
