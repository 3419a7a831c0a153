#include "subcat/scene_training.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "dataset/splits.h"
#include "io/text.h"
#include "picture/image_file.h"
#include "picture/likeness.h"
#include "subcat/error.h"
#include "train/scene/group_table.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> subfolders(const fs::path& folder) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory() && !name.starts_with('.') && name != "__MACOSX") names.push_back(name);
  }
  if (error) throw Error(folder, error.message());
  std::sort(names.begin(), names.end());
  return names;
}

// "train" is also a fine name for a scene, so it means a split only among other splits.
fs::path enter_split(const fs::path& folder, const Split& split) {
  const std::vector<std::string> names = subfolders(folder);
  const bool only_splits =
      !names.empty() && std::all_of(names.begin(), names.end(), [&](const std::string& name) {
        return choose_split(Split::for_training(), {name}, folder) ||
               choose_split(Split::for_testing(), {name}, folder);
      });
  if (!only_splits && split.name.empty()) return folder;
  return folder / choose_split(split, names, folder).value_or(names.empty() ? "" : names.front());
}

struct Entry {
  ScenePicture picture;
  std::set<std::string> labels;
  std::string fault;
};

std::vector<Entry> list_pictures(const fs::path& root, const fs::path& table_file,
                                 const ClipReader& read_clip, std::vector<Problem>& problems) {
  const GroupTable table = table_file.empty() ? GroupTable() : read_group_table(table_file);
  std::vector<Entry> entries;
  std::set<fs::path> reported;
  std::set<fs::path> occupied;
  for (const fs::path& file : files_below(root)) {
    std::vector<fs::path> frames;
    try {
      if (read_clip) frames = read_clip(file);
    } catch (const Error& error) {
      problems.push_back({{}, fmt::format("{}; left out", error.what())});
    }
    if (frames.empty() && !is_image_file(file)) continue;
    const size_t first = entries.size();
    const fs::path place = file.lexically_relative(root).parent_path();
    const auto groups = table.find(category_key(place));
    if (place.empty() || (!table.empty() && groups == table.end())) {
      if (reported.insert(place).second) {
        problems.push_back({{root / place},
                            place.empty() ? "pictures outside the labels' folders are left out"
                                          : "this category is not in the table; left out"});
      }
    } else if (table.empty()) {
      const fs::path fine = place.lexically_relative(*place.begin());
      entries.push_back({{file, {}, fine == "." ? "" : fine.string()}, {place.begin()->string()}});
    } else {
      const bool lettered = place.begin()->string().size() == 1 && place.has_parent_path();
      entries.push_back(
          {{file, {}, lettered ? place.lexically_relative(*place.begin()) : place}, groups->second});
    }
    if (!frames.empty() && entries.size() > first) {
      entries.back().picture.take = static_cast<int>(first);
      entries.resize(first + frames.size(), Entry(entries.back()));
      for (size_t i = 0; i < frames.size(); ++i) entries[first + i].picture.path = frames[i];
    }
    if (!place.empty()) occupied.insert(*place.begin());
  }
  for (const std::string& name : subfolders(root)) {
    if (!occupied.contains(name)) problems.push_back({{root / name}, "holds no pictures; left out"});
  }
  return entries;
}

}  // namespace

SceneSet load_scene_set(const fs::path& folder, const Split& split, const fs::path& table,
                        const ClipReader& read_clip) {
  SceneSet set;
  std::vector<Entry> entries = list_pictures(enter_split(folder, split), table, read_clip, set.problems);
  tbb::parallel_for(size_t{0}, entries.size(), [&](size_t i) {
    try {
      const ExaminedPicture examined = examine_picture(entries[i].picture.path);
      entries[i].picture.side = static_cast<int>(std::sqrt(static_cast<double>(examined.size.area())));
      entries[i].picture.likeness = examined.likeness;
    } catch (const Error& error) {
      entries[i].fault = fmt::format("{}; left out", error.what());
    }
  });
  std::map<std::string, std::string> spelling;  // Labels that differ only in letter case are one.
  for (const Entry& entry : entries) {
    if (!entry.fault.empty()) {
      set.problems.push_back({{}, entry.fault});
      continue;
    }
    for (const std::string& label : entry.labels) spelling.emplace(folded(label), plain_label(label));
  }
  std::map<std::string, int> index_of;
  for (const auto& [key, label] : spelling) {
    index_of[key] = static_cast<int>(set.labels.size());
    set.labels.push_back(label);
  }
  for (Entry& entry : entries) {
    if (!entry.fault.empty()) continue;
    std::set<int> indices;
    for (const std::string& label : entry.labels) indices.insert(index_of[folded(label)]);
    entry.picture.labels.assign(indices.begin(), indices.end());
    set.pictures.push_back(std::move(entry.picture));
  }
  if (set.pictures.empty()) {
    throw Error(folder, "found no readable pictures in folders named after their labels" +
                            (set.problems.empty() ? "" : ". " + set.problems.front().describe()));
  }
  return set;
}

}  // namespace subcat::train
