#include "train/data/layouts.h"

#include <fmt/format.h>

#include <set>

#include "io/files.h"
#include "subcat/error.h"
#include "train/data/image_file.h"
#include "train/data/image_finder.h"
#include "train/data/readers.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// A VOC file's own name is more reliable than the one inside it, which goes stale when files are renamed.
void locate_pictures(Dataset& dataset, ImageFinder& finder) {
  std::erase_if(dataset.pictures, [&](Picture& picture) {
    const fs::path& file = picture.origin.file;
    try {
      std::optional<fs::path> found;
      if (dataset.format == "VOC" && picture.path.stem() != file.stem())
        found = finder.find(file.stem(), file);
      if (!found && !picture.path.empty()) found = finder.find(picture.path, file);
      if (!found) throw Error(fmt::format("the picture \"{}\" is missing", picture.path.string()));
      picture.path = *found;
      return false;
    } catch (const Error& error) {
      dataset.problems.push_back({picture.origin, fmt::format("{}; left out", error.what())});
      return true;
    }
  });
}

Dataset read_one(const fs::path& file, ImageFinder& finder) {
  const bool is_json = has_extension(file, ".json");
  const std::string bytes = read_file(file, is_json ? kMaxCocoBytes : kMaxSmallFileBytes);
  try {
    Dataset dataset = is_json ? read_coco(bytes, file) : read_xml(bytes, file);
    locate_pictures(dataset, finder);
    return dataset;
  } catch (const Error& error) {
    throw Error(file, error.what());
  }
}

Dataset read_many(const Paths& files, const fs::path& home) {
  ImageFinder finder(home);
  Dataset all;
  Paths whole_sets;
  for (const fs::path& file : files) {
    try {
      Dataset one = read_one(file, finder);
      if (!one.format.empty() && one.format != "VOC") whole_sets.push_back(file);
      all.append(std::move(one));
    } catch (const Error& error) {
      all.problems.push_back({{}, fmt::format("{}; left out", error.what())});
    }
  }
  std::set<fs::path> seen;
  const bool repeats = std::any_of(all.pictures.begin(), all.pictures.end(),
                                   [&](const Picture& picture) { return !seen.insert(picture.path).second; });
  if (whole_sets.size() > 1 && repeats) {
    throw Error(home,
                fmt::format("holds several annotations of the same pictures, such as {} and {}; name one",
                            whole_sets[0].string(), whole_sets[1].string()));
  }
  return all;
}

Paths with_extension(Paths files, std::string_view extension) {
  std::erase_if(files, [&](const fs::path& file) { return !has_extension(file, extension); });
  return files;
}

Dataset read_devkit(const fs::path& root, const Paths& lists, const Paths& xml_files, const Split& split) {
  std::vector<std::string> names;
  for (const fs::path& list : lists) names.push_back(list.stem());
  const auto chosen = choose_split(split, names, root);
  if (!chosen) return read_many(xml_files, root);
  const fs::path& list = lists[std::find(names.begin(), names.end(), *chosen) - names.begin()];

  std::map<std::string, fs::path> by_stem;
  for (const fs::path& file : xml_files) by_stem[folded(file.stem().string())] = file;
  Paths files;
  std::vector<Problem> missing;
  int number = 0;
  for (const std::string& line : read_lines(list)) {
    ++number;
    if (line.empty()) continue;
    // Lists for one class add a flag after each name.
    const auto spellings = {line, line.substr(0, line.find_first_of(" \t")), fs::path(line).stem().string()};
    const auto* known = std::find_if(spellings.begin(), spellings.end(),
                                     [&](const std::string& name) { return by_stem.contains(folded(name)); });
    if (known == spellings.end()) {
      missing.push_back({{list, number}, fmt::format("\"{}\" has no annotation file; left out", line)});
    } else {
      files.push_back(by_stem[folded(*known)]);
    }
  }
  Dataset dataset = read_many(files, root);
  dataset.split = *chosen;
  dataset.problems.insert(dataset.problems.end(), missing.begin(), missing.end());
  return dataset;
}

// The split that a file's folders or its own name put it in: valid/x.xml, train.json, instances_val2017.json.
std::string split_of(const fs::path& relative, bool by_name, const Split& split) {
  std::set<std::string> names = {"train", "training",   "trainval", "val",
                                 "valid", "validation", "test",     "testing"};
  if (!split.name.empty()) names.insert(folded(split.name));
  for (const fs::path& part : by_name ? relative.parent_path() / relative.stem() : relative.parent_path()) {
    std::string name = folded(part.string());
    if (names.contains(name)) return name;
    std::string word;
    for (const char c : name + ' ') {
      if (c >= 'a' && c <= 'z') {
        word += c;
      } else if (names.contains(word)) {
        return word;
      } else {
        word.clear();
      }
    }
  }
  return {};
}

Dataset read_loose_files(const fs::path& folder, const Paths& files, const Split& split) {
  // Thousands of files called train_001.xml are pictures' annotations, not splits.
  constexpr size_t kMostSplitFiles = 6;
  std::map<std::string, Paths> splits;
  for (const fs::path& file : files) {
    splits[split_of(file.lexically_relative(folder), files.size() <= kMostSplitFiles, split)].push_back(file);
  }
  std::vector<std::string> names;
  for (const auto& entry : splits) {
    if (!entry.first.empty()) names.push_back(entry.first);
  }
  const auto chosen = names.empty() ? std::nullopt : choose_split(split, names, folder);
  Dataset dataset = read_many(chosen ? splits[*chosen] : files, folder);
  dataset.split = chosen.value_or("");
  return dataset;
}

Dataset read_folder(const fs::path& folder, const Split& split) {
  const Paths files = files_below(folder);
  const Paths xml_files = with_extension(files, ".xml");
  Paths lists = with_extension(files, ".txt");
  std::erase_if(lists, [](const fs::path& file) {
    return !folded(file.parent_path().string()).ends_with("imagesets/main");
  });
  if (!lists.empty() && !xml_files.empty()) {
    if (lists.front().parent_path() != lists.back().parent_path()) {
      throw Error(folder, "holds several VOC data sets; name each one's own folder");
    }
    return read_devkit(folder, lists, xml_files, split);
  }
  Dataset unreadable;
  for (const Paths& candidates : {with_extension(files, ".json"), xml_files}) {
    Dataset dataset = read_loose_files(folder, candidates, split);
    if (!dataset.format.empty()) return dataset;
    unreadable.append(std::move(dataset));
  }
  for (const fs::path& file : files) {
    const bool describes =
        has_extension(file, ".yaml") || has_extension(file, ".yml") || has_extension(file, ".data");
    if (!describes || file.lexically_relative(folder).has_parent_path()) continue;
    if (Dataset dataset = read_yolo(file, split); !dataset.format.empty()) return dataset;
  }
  Dataset dataset = read_yolo(folder, split);
  return dataset.format.empty() ? unreadable : dataset;
}

}  // namespace

bool has_extension(const fs::path& path, std::string_view extension) {
  return folded(path.extension().string()) == extension;
}

std::optional<std::string> choose_split(const Split& split, const std::vector<std::string>& available,
                                        const fs::path& source) {
  const auto canonical = [](const std::string& name) {
    static const std::map<std::string, std::string> synonyms = {
        {"training", "train"}, {"valid", "val"}, {"validation", "val"}, {"testing", "test"}};
    const auto synonym = synonyms.find(folded(name));
    return synonym == synonyms.end() ? folded(name) : synonym->second;
  };
  for (const std::string& wanted : split.name.empty() ? split.preferred : std::vector{split.name}) {
    for (const std::string& name : available) {
      if (canonical(name) == canonical(wanted)) return name;
    }
  }
  if (split.name.empty()) return std::nullopt;
  throw Error(source, fmt::format("has no split \"{}\"; it has: {}", split.name, fmt::join(available, ", ")));
}

Dataset read_annotations(const fs::path& path, const Split& split) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw Error(path, error.message());
  if (fs::is_directory(status)) return read_folder(path, split);
  if (is_image_file(path)) return {};
  if (!has_extension(path, ".json") && !has_extension(path, ".xml")) return read_yolo(path, split);
  ImageFinder finder(fs::absolute(path).parent_path());
  return read_one(path, finder);
}

}  // namespace subcat::train
