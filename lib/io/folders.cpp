#include "io/folders.h"

#include <algorithm>

#include "io/text.h"

namespace subcat {

namespace fs = std::filesystem;

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  const auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, options), end; it != end; ++it) {
    const std::string name = it->path().filename();
    const bool is_folder = it->is_directory(error);
    const bool loops = is_folder && it->is_symlink(error) &&
                       (fs::canonical(it->path().parent_path()) / "")
                           .string()
                           .starts_with((fs::canonical(it->path()) / "").string());
    if (name.starts_with('.') || name == "__MACOSX" || loops) {
      it.disable_recursion_pending();
    } else if (!is_folder) {
      files.push_back(it->path());
    }
  }
  // As paths compare, but several times faster.
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    const auto rank = [](char c) { return c == '/' ? 0 : static_cast<uint8_t>(c); };
    return std::ranges::lexicographical_compare(a.native(), b.native(), {}, rank, rank);
  });
  return files;
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return folded(path.extension().string()) == extension;
}

std::optional<fs::path> find_in(fs::path folder, const fs::path& relative) {
  std::error_code error;
  if (fs::exists(folder / relative, error)) return folder / relative;
  for (const fs::path& name : relative) {
    if (fs::exists(folder / name, error)) {
      folder /= name;
      continue;
    }
    const fs::directory_iterator entries(folder.empty() ? "." : folder, error);
    const auto same =
        std::find_if(begin(entries), end(entries), [wanted = folded(name.string())](const auto& entry) {
          return folded(entry.path().filename().string()) == wanted;
        });
    if (same == end(entries)) return std::nullopt;
    folder /= same->path().filename();
  }
  return folder;
}

}  // namespace subcat
