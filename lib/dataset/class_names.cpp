#include "dataset/class_names.h"

#include <algorithm>
#include <set>

#include "dataset/yolo_description.h"
#include "io/folders.h"
#include "io/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

ClassList classes_in(const fs::path& folder) {
  std::set<fs::path> lists, descriptions;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (is_names_file(entry.path())) lists.insert(entry.path());
    if (is_yaml(entry.path())) descriptions.insert(entry.path());
  }
  for (const fs::path& file : descriptions) {
    try {
      ClassList classes = read_description(file).classes;
      if (!std::ranges::all_of(classes.names, &std::string::empty)) return classes;
    } catch (const Error&) {
      continue;  // Any program's settings may lie here.
    }
  }
  ClassList classes;
  for (const fs::path& file : lists) {
    const std::vector<std::string> names = read_names(file);
    if (!classes.names.empty() && names != classes.names)
      throw Error(file, "names other classes than " + lists.begin()->string() + " does; remove one");
    classes.names = names;
  }
  return classes;
}

}  // namespace

bool is_names_file(const fs::path& file) {
  static const std::set<std::string> usual = {"classes.txt",    "_classes.txt",   "class_names.txt",
                                              "classnames.txt", "class_list.txt", "labels.txt",
                                              "label_list.txt", "names.txt",      "predefined_classes.txt"};
  const std::string name = folded(file.filename().string());
  return usual.contains(name) || name.ends_with(".names") || name.ends_with(".labels");
}

std::vector<std::string> read_names(const fs::path& file) {
  std::vector<std::string> names = read_lines(file);
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

ClassList classes_near(const fs::path& folder, const fs::path& top) {
  const auto whole = [](const fs::path& path) {
    return (fs::absolute(path.empty() ? "." : path) / "").lexically_normal().parent_path();
  };
  const size_t shortest = whole(top).parent_path().native().size();
  for (fs::path place = whole(folder); place.native().size() >= shortest; place = place.parent_path()) {
    if (ClassList classes = classes_in(place); !classes.names.empty()) return classes;
    if (place == place.parent_path()) break;
  }
  return {};
}

}  // namespace subcat::train
