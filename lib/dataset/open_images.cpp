#include "dataset/open_images.h"

#include "dataset/csv_rows.h"
#include "io/folders.h"
#include "io/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

bool is_label_code(const std::string& label) { return label.starts_with("/m/") || label.starts_with("/g/"); }

// Such as class-descriptions-boxable.csv, or FiftyOne's metadata/classes.csv.
std::map<std::string, std::string> names_near(const fs::path& file) {
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  std::map<std::string, std::string> names;
  for (const fs::path& place :
       {folder, folder.parent_path(), folder / "metadata", folder.parent_path() / "metadata"}) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
      const fs::path& table = entry.path();
      const std::string stem = folded(table.stem().string());
      if (!has_extension(table, ".csv") ||
          (stem != "classes" && stem.find("class-descriptions") == std::string::npos))
        continue;
      for (const CsvRow& row : read_csv_rows(table)) {
        if (row.fields.size() > 1 && is_label_code(row.fields[0]) && !row.fields[1].empty())
          names.emplace(row.fields[0], row.fields[1]);
      }
    }
  }
  return names;
}

}  // namespace

void name_label_codes(Dataset& dataset, const fs::path& file) {
  std::optional<std::map<std::string, std::string>> names;
  bool noted = false;
  for (Picture& picture : dataset.pictures) {
    for (Object& object : picture.objects) {
      if (!is_label_code(object.label)) continue;
      if (!names) names = names_near(file);
      if (names->contains(object.label)) {
        object.label = names->at(object.label);
      } else if (!std::exchange(noted, true)) {
        dataset.problems.push_back({object.origin, "the label " + object.label +
                                                       " is a code of Open Images; for the names, put its "
                                                       "class-descriptions CSV beside this file"});
      }
    }
  }
}

void join_label_folders(Dataset& dataset) {
  std::map<fs::path, size_t> first;
  std::vector<Picture> joined;
  for (Picture& picture : dataset.pictures) {
    const fs::path key = picture.path.parent_path().parent_path() / picture.path.filename();
    const auto [entry, is_new] = first.emplace(key, joined.size());
    std::error_code ignored;
    if (is_new ||
        fs::file_size(picture.path, ignored) != fs::file_size(joined[entry->second].path, ignored)) {
      joined.push_back(std::move(picture));
      continue;
    }
    Picture& kept = joined[entry->second];
    std::ranges::move(picture.objects, std::back_inserter(kept.objects));
    if (picture.use != Use::kEverything) kept.use = picture.use;
  }
  dataset.pictures = std::move(joined);
}

}  // namespace subcat::train
