#include "dataset/layouts.h"

#include <fmt/format.h>

#include "dataset/annotation_files.h"
#include "dataset/class_names.h"
#include "dataset/formats/table.h"
#include "dataset/splits.h"
#include "dataset/yolo_description.h"
#include "io/files.h"
#include "io/folders.h"
#include "io/text.h"
#include "picture/picture_format.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

Paths with_extension(const Paths& files, std::initializer_list<std::string_view> extensions) {
  Paths chosen;
  std::ranges::copy_if(files, std::back_inserter(chosen), [&](const fs::path& file) {
    return std::ranges::count(extensions, folded(file.extension().string())) > 0 && !is_names_file(file);
  });
  return chosen;
}

bool has_objects(const Dataset& dataset) {
  return std::ranges::any_of(dataset.pictures,
                             [](const Picture& picture) { return !picture.objects.empty(); });
}

Dataset read_devkit(const fs::path& root, const Paths& lists, const Paths& xml_files, const Split& split) {
  std::vector<std::string> names;
  for (const fs::path& list : lists) names.push_back(list.stem());
  const auto chosen = choose_split(split, names, root);
  if (!chosen) return read_annotation_files(xml_files, root, {});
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
  Dataset dataset = read_annotation_files(files, root, {});
  note_split(dataset, *chosen, names);
  dataset.problems.insert(dataset.problems.end(), missing.begin(), missing.end());
  return dataset;
}

// The split that a file's folders or its own name put it in: valid/x.xml, train.json, instances_val2017.json.
std::string split_of(const fs::path& relative, bool by_name, const Split& split) {
  std::string found;
  for (const fs::path& part : by_name ? relative.parent_path() / relative.stem() : relative.parent_path()) {
    if (!split.name.empty() &&
        std::ranges::count(words_of(folded(part.string()), "_-. "), folded(split.name)) > 0)
      return folded(split.name);
    if (const std::string own = split_in(part); !own.empty()) found = own;
  }
  return found;
}

struct LooseSet {
  Dataset dataset;
  bool as_asked = false;  // It is of the split that was asked for, or of none.
};

LooseSet read_loose_files(const fs::path& folder, const Paths& files, const Paths& everything,
                          const Split& split) {
  std::set<std::string> pictures;
  for (const fs::path& file : everything) {
    if (is_image_file(file)) pictures.insert(folded(file.stem().string()));
  }
  // Files called train_001.xml are pictures' annotations, not splits.
  constexpr size_t kMostSplitFiles = 12;
  std::map<std::string, Paths> splits;
  for (const fs::path& file : files) {
    const bool by_name = files.size() <= kMostSplitFiles &&
                         !pictures.contains(folded(file.stem().string())) && !has_extension(file, ".txt");
    splits[split_of(file.lexically_relative(folder), by_name, split)].push_back(file);
  }
  std::vector<std::string> names;
  for (const auto& entry : splits) {
    if (!entry.first.empty()) names.push_back(entry.first);
  }
  const auto chosen = names.empty() ? std::nullopt : choose_split(split, names, folder);
  LooseSet result{read_annotation_files(splits[chosen.value_or("")], folder, chosen ? Split() : split), true};
  if (chosen) note_split(result.dataset, *chosen, names);
  if (!chosen && !names.empty() && result.dataset.format.empty())
    result = {read_annotation_files(files, folder, {}), false};
  if (result.dataset.format != "YOLO") return result;

  std::set<fs::path> folders;
  for (const Picture& picture : result.dataset.pictures)
    folders.insert(fs::absolute(picture.path).lexically_normal().parent_path());
  Paths beside = everything;
  std::erase_if(beside, [&](const fs::path& file) {
    return !folders.contains(fs::absolute(file).lexically_normal().parent_path());
  });
  add_unlabelled_pictures(result.dataset, beside, false);
  return result;
}

// The description nearest to the top, as unzipping may have added folders above it.
Dataset read_by_description(const fs::path& folder, const Paths& files, const Split& split) {
  std::multimap<std::pair<ptrdiff_t, bool>, fs::path> found;
  std::vector<Problem> problems;
  for (const fs::path& file : files) {
    try {
      if (may_describe_yolo(file) && !read_description(file).splits.empty())
        found.emplace(
            std::pair(std::distance(file.begin(), file.end()), folded(file.stem().string()) != "data"), file);
    } catch (const Error& error) {
      problems.push_back({{}, fmt::format("{}; left out", error.what())});
    }
  }
  if (found.empty()) return {.problems = problems};
  const auto& [rank, first] = *found.begin();
  for (const auto& [other_rank, other] : found) {
    if (other_rank.first == rank.first && other.parent_path() != first.parent_path())
      throw Error(folder, fmt::format("holds several data sets, such as {} and {}; name one", first.string(),
                                      other.string()));
  }
  return read_described_yolo(first, split);
}

Dataset read_folder(const fs::path& folder, const Split& split) {
  const Paths files = files_below(folder);
  const Paths xml_files = with_extension(files, {".xml"});
  Paths lists = with_extension(files, {".txt"});
  std::erase_if(lists, [](const fs::path& file) {
    return !folded(file.parent_path().string()).ends_with("imagesets/main");
  });
  if (!lists.empty() && !xml_files.empty()) {
    if (lists.front().parent_path() != lists.back().parent_path())
      throw Error(folder, "holds several VOC data sets; name each one's own folder");
    return read_devkit(folder, lists, xml_files, split);
  }

  // The first kind of file that gives boxes of the split is the data set. Any other result is kept to explain
  // a failure.
  Dataset fallback = read_by_description(folder, files, split);
  if (has_objects(fallback)) return fallback;
  const std::vector<Problem> unread = fallback.format.empty() ? fallback.problems : std::vector<Problem>();
  std::optional<Error> refusal;
  for (const Paths& kind : {with_extension(files, {".json"}), xml_files,
                            with_extension(files, {".csv", ".tsv"}), with_extension(files, {".txt"})}) {
    if (kind.empty() ||
        (has_extension(kind[0], ".txt") && !fallback.split.empty() && fallback.format == "YOLO"))
      continue;
    try {
      auto [dataset, as_asked] = read_loose_files(folder, kind, files, split);
      if (as_asked && has_objects(dataset)) {
        if (has_objects(fallback))
          dataset.problems.push_back({{fallback.pictures[0].origin.file},
                                      fmt::format("is {}, and of another split; not read", fallback.format)});
        dataset.problems.insert(dataset.problems.begin(), unread.begin(), unread.end());
        return dataset;
      }
      if (fallback.format.empty() && dataset.format.empty()) {
        fallback.append(std::move(dataset));
      } else if (fallback.format.empty() || (has_objects(dataset) && !has_objects(fallback))) {
        fallback = std::move(dataset);
      }
    } catch (const MissingSplitError& error) {
      refusal.emplace(error);
    }
  }
  if (refusal) throw Error(refusal->what());
  return fallback;
}

}  // namespace

Dataset read_annotations(const fs::path& path, const Split& split) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw Error(path, error.message());
  if (fs::is_directory(status)) return read_folder(path, split);
  if (may_describe_yolo(path)) return read_described_yolo(path, split);
  if (with_extension({path}, {".json", ".xml", ".csv", ".tsv", ".txt"}).empty()) return {};
  if (has_extension(path, ".txt") && read_annotation_file(path, {}).format == "YOLO")
    return read_listed_yolo(path);
  Dataset dataset = read_annotation_files({path}, fs::absolute(path).parent_path(), split);
  if (!dataset.unreadable.empty()) read_annotation_file(path, {});  // Throws the cause.
  return dataset;
}

std::string explain_unread(const fs::path& path) {
  constexpr size_t kMostFiles = 50;
  const Paths files =
      with_extension(fs::is_directory(path) ? files_below(path) : Paths{path},
                     {".json", ".jsonl", ".ndjson", ".manifest", ".csv", ".tsv", ".tfrecord", ".record"});
  for (const fs::path& file : std::span(files).first(std::min(files.size(), kMostFiles))) {
    const std::string format = unsupported_format(
        fs::file_size(file) <= kMaxSmallFileBytes ? read_file(file, kMaxSmallFileBytes) : "", file);
    if (!format.empty())
      return fmt::format("{} looks like {}, which cannot be read; export it as COCO, YOLO or VOC",
                         file.string(), format);
  }
  return {};
}

}  // namespace subcat::train
