#include "job/inputs.h"

#include <unistd.h>

#include "console/console.h"
#include "job/remote.h"
#include "picture/image_file.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

// What files_below passes over.
void report_unlisted(const Path& folder) {
  std::error_code ignored;
  for (fs::recursive_directory_iterator it(folder, fs::directory_options::skip_permission_denied), end;
       it != end; ++it) {
    const bool hidden = it->path().filename().string().starts_with('.');
    const bool closed = it->is_directory(ignored) && access(it->path().c_str(), R_OK | X_OK) != 0;
    if (!hidden && !closed) continue;
    report_skipped(it->path(), hidden ? "hidden" : "cannot be read");
    it.disable_recursion_pending();
  }
}

}  // namespace

std::vector<Input> list_inputs(const Paths& arguments, const Path& ca_file) {
  std::vector<Input> inputs;
  for (const Path& argument : arguments) {
    const Path given = dereferenced(argument);
    if (std::optional<Input> remote = as_remote(given, ca_file)) {
      inputs.push_back(std::move(*remote));
      continue;
    }
    g_autofree char* local = given.native().starts_with("file://")
                                 ? g_filename_from_uri(given.c_str(), nullptr, nullptr)
                                 : nullptr;
    const Path path = local ? local : given;
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      inputs.push_back({path, path.filename(), kind_of(path)});
      continue;
    }
    report_unlisted(path);
    const size_t before = inputs.size();
    for (const Path& file : files_below(path)) {
      if (const MediaKind kind = kind_of(file); kind != MediaKind::kOther) {
        inputs.push_back({file, file.lexically_relative(path), kind, true});
      } else {
        report_skipped(file, "not a picture or a video");
      }
    }
    if (inputs.size() == before) throw Error(path, "holds no pictures or videos");
  }
  return inputs;
}

std::string safe_name(const std::string& text) {
  constexpr gssize kLongest = 60;
  g_autofree char* valid = g_utf8_make_valid(text.c_str(), std::min<gssize>(std::ssize(text), kLongest));
  std::string name = valid;
  std::ranges::replace_if(
      name, [](char c) { return static_cast<signed char>(c) > 0 && !g_ascii_isalnum(c) && c != '-'; }, '_');
  return name.starts_with('-') ? "_" + name : name;
}

}  // namespace subcat::tool
