#include "train/data/image_finder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "subcat/error.h"
#include "train/data/image_file.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr size_t kRings = 3;

std::vector<std::string> components(const fs::path& path) {
  std::vector<std::string> names;
  for (const fs::path& name : path.lexically_normal()) names.push_back(folded(name.string()));
  return names;
}

// Beyond the annotations' own tree, only folders that are named like picture folders or like the annotations'
// own are searched: the parent may be a home directory.
std::vector<fs::path> files_beside(const fs::path& parent, const fs::path& home) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(parent, error)) {
    const std::string name = folded(entry.path().filename().string());
    const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
    const auto words = {"image", "img", "jp", "png", "photo", "pic", "frame", "train", "val", "test"};
    if (!entry.is_directory(error)) {
      files.push_back(entry.path());
    } else if (entry.path() != home && std::any_of(words.begin(), words.end(), mentions)) {
      const std::vector<fs::path> below = files_below(entry.path());
      files.insert(files.end(), below.begin(), below.end());
    }
  }
  return files;
}

// Compared in order; larger is better.
auto fitness(const fs::path& candidate, const fs::path& stated, const fs::path& annotation) {
  const auto have = components(candidate);
  const auto want = components(stated);
  const auto near = components(fs::absolute(annotation));
  const auto common_end =
      std::mismatch(have.rbegin(), have.rend(), want.rbegin(), want.rend()).first - have.rbegin();
  const auto common_start =
      std::mismatch(have.begin(), have.end(), near.begin(), near.end()).first - have.begin();
  // images/val belongs to labels/val and to instances_val.json.
  const std::string& folder = have[have.size() - 2];
  const bool same_split = folder == near[near.size() - 2] || near.back().find(folder) != std::string::npos;
  const bool picture_folder = folder.find("image") != std::string::npos;
  return std::tuple(common_end, common_start, same_split, picture_folder,
                    candidate.filename() == stated.filename());
}

}  // namespace

ImageFinder::ImageFinder(const fs::path& home)
    : home_((fs::absolute(home) / "").lexically_normal().parent_path()) {}

const ImageFinder::Index& ImageFinder::index(size_t ring) {
  while (rings_.size() <= ring) {
    const fs::path inner = rings_.size() < 2 ? home_ : home_.parent_path();
    const auto files = rings_.empty() ? files_below(home_) : files_beside(inner.parent_path(), inner);
    Index& index = rings_.emplace_back();
    for (const fs::path& file : files) {
      if (is_image_file(file)) index.emplace(folded(file.stem().string()), file);
    }
  }
  return rings_[ring];
}

std::optional<fs::path> ImageFinder::find(std::string stated, const fs::path& annotation) {
  std::replace(stated.begin(), stated.end(), '\\', '/');
  const fs::path given = trimmed(stated);
  std::error_code error;
  const fs::path direct = annotation.parent_path() / given;
  if (is_image_file(direct) && fs::is_regular_file(direct, error)) return direct.lexically_normal();

  const std::string stem = folded((is_image_file(given) ? given.stem() : given.filename()).string());
  // The widest ring is for labels/<split>/ beside images/<split>/.
  const std::string parent = folded(home_.parent_path().filename().string());
  const bool nested = parent.starts_with("label") || parent.starts_with("annot");
  for (size_t ring = 0; ring < (nested ? kRings : kRings - 1); ++ring) {
    std::vector<fs::path> found;
    for (auto [it, end] = index(ring).equal_range(stem); it != end; ++it) found.push_back(it->second);
    if (found.empty()) continue;
    const auto fit = [&](const fs::path& path) { return fitness(path, given, annotation); };
    std::stable_sort(found.begin(), found.end(),
                     [&](const auto& a, const auto& b) { return fit(a) > fit(b); });
    if (found.size() > 1 && fit(found[0]) == fit(found[1])) {
      throw Error(
          fmt::format("\"{}\" could be {} or {}", given.string(), found[0].string(), found[1].string()));
    }
    return found.front();
  }
  return std::nullopt;
}

}  // namespace subcat::train
