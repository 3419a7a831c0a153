#include "dataset/image_finder.h"

#include <fmt/core.h>
#include <glib.h>

#include "dataset/splits.h"
#include "io/folders.h"
#include "io/text.h"
#include "picture/picture_format.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr size_t kRings = 3;

Names parts_of(const fs::path& path) {
  Names names = words_of(folded(path.lexically_normal().string()), "/");
  if (!names.empty() && is_image_file(names.back())) names.back().erase(names.back().rfind('.'));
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
    } else if (entry.path() != home && (name == "data" || std::ranges::any_of(words, mentions))) {
      const std::vector<fs::path> below = files_below(entry.path());
      files.insert(files.end(), below.begin(), below.end());
    }
  }
  return files;
}

// The split that the deepest of these names mentions.
std::string split_among(std::span<const std::string> names) {
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    if (const std::string split = split_in(*name); !split.empty()) return canonical_split(split);
  }
  return {};
}

ptrdiff_t common_end(const Names& a, const Names& b, int skipped) {
  return std::mismatch(a.rbegin() + skipped, a.rend(), b.rbegin() + skipped, b.rend()).first - a.rbegin() -
         skipped;
}

// The names that labelling tools may have made of a picture's.
std::vector<std::string> spellings_of(std::string stated) {
  std::ranges::replace(stated, '\\', '/');
  std::vector<std::string> spellings = {trimmed(stated)};
  if (g_autofree char* plain = g_uri_unescape_string(spellings[0].c_str(), nullptr);
      plain && plain != spellings[0])
    spellings.emplace_back(plain);
  // Label Studio puts eight hexadecimal digits before an upload's name, and underscores for its spaces.
  const std::string name = fs::path(spellings.back()).filename();
  if (name.find_first_not_of("0123456789abcdef") == 8 && (name[8] == '-' || name.substr(8, 2) == "__")) {
    spellings.push_back(name.substr(name[8] == '-' ? 9 : 10));
    spellings.push_back(spellings.back());
    std::ranges::replace(spellings.back(), '_', ' ');
  }
  return spellings;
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
      if (has_extension(file, ".txt") || has_extension(file, ".xml") || has_extension(file, ".json"))
        continue;
      const Names names = parts_of(file);
      index.emplace(names.back(), File{file, names});
    }
  }
  return rings_[ring];
}

std::optional<ImageFinder::Match> ImageFinder::find(const fs::path& stated, const Picture& picture,
                                                    std::string& refused) {
  const Names wanted = parts_of(stated);
  if (wanted.empty()) return std::nullopt;
  const fs::path annotation = fs::absolute(picture.origin.file);
  std::error_code error;
  const fs::path direct = (fs::path(picture.origin.file).parent_path() / stated).lexically_normal();
  if (is_image_file(direct) && fs::is_regular_file(direct, error)) return Match{direct, {PTRDIFF_MAX}};

  const Names near = parts_of(annotation);
  const auto fit_of = [&](const File& file) -> std::optional<Fit> {
    const Names& have = file.names;
    const auto shared =
        std::mismatch(have.begin(), have.end() - 1, near.begin(), near.end() - 1).first - have.begin();
    const ptrdiff_t continued = common_end(have, wanted, 0);
    const std::string& folder = have.size() > 1 ? have[have.size() - 2] : have[0];
    if (continued < 2) {
      // A whole set's file may be named for its split; a picture's own file is named for the picture.
      const bool own_file = near.back().starts_with(wanted.back() + ".");
      const std::string own =
          !picture.split.empty()
              ? canonical_split(picture.split)
              : split_among(std::span(near).first(near.size() - (own_file ? 1 : 0)).subspan(shared));
      const std::string other = split_among(std::span(have).first(have.size() - 1).subspan(shared));
      // day1/a.png is not day2/a.png, where both folders are there.
      const fs::path meant = fs::path(file.path).parent_path().parent_path() /
                             (wanted.size() > 1 ? stated : annotation).parent_path().filename();
      const bool astray = (wanted.size() > 1 || own_file) && folded(meant.filename().string()) != folder &&
                          std::ssize(have) > shared + (wanted.size() > 1 ? 1 : 2) &&
                          fs::is_directory(meant, error);
      if (astray ||
          (!own.empty() && !other.empty() && own != other && own != "trainval" && other != "trainval"))
        return std::nullopt;
    }
    // images/a belongs to labels/a, and images/val to instances_val.json.
    const ptrdiff_t mirrored =
        common_end(have, near, 1) + (near.back().find(folder) != std::string::npos ? 1 : 0);
    return Fit{continued, has_extension(file.path, folded(stated.extension().string())) ? 1 : 0, shared,
               mirrored, folder.find("image") != std::string::npos ? 1 : 0};
  };

  // The widest ring is for labels/<split>/ beside images/<split>/.
  const std::string parent = folded(home_.parent_path().filename().string());
  const bool nested = parent.starts_with("label") || parent.starts_with("annot");
  for (size_t ring = 0; ring < (nested ? kRings : kRings - 1); ++ring) {
    std::vector<Match> found;
    const auto [first, end] = index(ring).equal_range(wanted.back());
    // Where a name is in many folders, few continue the stated path, and the rest need no look.
    ptrdiff_t most = 0;
    for (auto it = first; it != end; ++it) most = std::max(most, common_end(it->second.names, wanted, 0));
    for (auto it = first; it != end; ++it) {
      if (common_end(it->second.names, wanted, 0) < most) continue;
      if (const auto fit = fit_of(it->second)) {
        found.push_back({it->second.path, *fit});
      } else {
        refused = it->second.path;
      }
    }
    if (found.empty()) continue;
    std::ranges::sort(found, [](const Match& a, const Match& b) {
      return std::tie(b.fit, a.path) < std::tie(a.fit, b.path);
    });
    if (found.size() == 1 || found[0].fit != found[1].fit) return found.front();
    const auto exact = std::ranges::find(found, stated.filename(),
                                         [](const Match& match) { return fs::path(match.path).filename(); });
    if (exact != found.end() && folded(found[0].path) == folded(found[1].path)) return *exact;
    throw Error(fmt::format("\"{}\" could be {} or {}", stated.string(), found[0].path, found[1].path));
  }
  return std::nullopt;
}

ImageFinder::Match ImageFinder::find_by_any_name(const Picture& picture, bool named_after) {
  const fs::path own = fs::path(picture.origin.file).stem();
  std::vector<std::string> names = spellings_of(picture.path);
  if (named_after && fs::path(names[0]).stem() != own) {
    const std::vector<std::string> first = spellings_of(own);
    names.insert(names.begin(), first.begin(), first.end());
  }
  // A numbered frame's file may have any count of digits.
  constexpr int kMostDigits = 12;
  const auto frame = picture.clip.empty() ? std::nullopt : parse_number(picture.path.filename().string());
  for (int digits = 1; frame && digits <= kMostDigits; ++digits)
    names.push_back(picture.path.parent_path() / fmt::format("{:0{}.0f}", *frame, digits));
  std::string refused;
  for (const std::string& name : names) {
    if (auto match = find(name, picture, refused)) {
      // a.xml has more right to a.jpg than b.xml has, whatever b.xml says.
      if (named_after && parts_of(match->path).back() != parts_of(own).back()) match->fit = {};
      return *match;
    }
  }
  throw Error(fmt::format("the picture \"{}\" is missing{}",
                          (picture.path.empty() ? own : picture.path).string(),
                          refused.empty() ? "" : "; " + refused + " is in another split or folder"));
}

void ImageFinder::locate(Dataset& dataset, bool named_after) {
  std::vector<Match> matches(dataset.pictures.size());
  std::vector<std::string> faults(matches.size());
  std::unordered_map<std::string, std::vector<size_t>> claims;
  for (size_t i = 0; i < matches.size(); ++i) {
    try {
      matches[i] = find_by_any_name(dataset.pictures[i], named_after);
      claims[fs::absolute(matches[i].path).lexically_normal()].push_back(i);
    } catch (const Error& error) {
      faults[i] = error.what();
    }
  }
  for (auto& [file, rivals] : claims) {
    std::ranges::stable_sort(rivals, std::greater(), [&](size_t i) { return matches[i].fit; });
    const Picture& best = dataset.pictures[rivals[0]];
    for (const size_t i : std::span(rivals).subspan(1)) {
      const Picture& other = dataset.pictures[i];
      const bool tied = matches[i].fit == matches[rivals[0]].fit;
      // The same name in the same file, or a path that is right as it stands, is only listed again.
      if (tied && (matches[i].fit[0] == PTRDIFF_MAX ||
                   (other.path == best.path && other.origin.file == best.origin.file)))
        continue;
      faults[i] = fmt::format("its picture is missing, or else it is {}, which {} names too", file,
                              best.origin.describe());
      if (tied)
        faults[rivals[0]] =
            fmt::format("its picture may be {}, but {} names that too", file, other.origin.describe());
    }
  }
  std::vector<Picture> located;
  for (size_t i = 0; i < matches.size(); ++i) {
    Picture& picture = dataset.pictures[i];
    if (faults[i].empty()) {
      located.emplace_back(std::move(picture)).path = matches[i].path;
    } else {
      dataset.problems.push_back({picture.origin, faults[i] + "; left out"});
    }
  }
  dataset.pictures = std::move(located);
}

}  // namespace subcat::train
