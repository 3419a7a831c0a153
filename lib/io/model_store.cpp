#include "io/model_store.h"

#include <fmt/format.h>
#include <glib.h>
#include <sys/stat.h>

#include <cerrno>
#include <set>

namespace subcat {
namespace fs = std::filesystem;

fs::path find_model(const std::string& name_or_path) {
  if (name_or_path.empty()) throw Error("no model is named");
  fs::path given = name_or_path;
  std::error_code ignored;
  if (given.has_parent_path() || given.has_extension() || fs::is_regular_file(given, ignored)) return given;

  const char* extra = g_getenv("SUBCAT_MODEL_PATH");
  g_auto(GStrv) folders = g_strsplit(
      fmt::format("{}:{}/models:{}", extra ? extra : "", library_folder().string(), SUBCAT_MODEL_DIR).c_str(),
      ":", 0);
  std::set<std::string> names;
  for (char** folder = folders; *folder; ++folder) {
    for (const auto& entry : fs::directory_iterator(*folder, ignored)) {
      if (entry.path().extension() != ".subcat") continue;
      if (entry.path().stem() == given) return entry.path();
      names.insert(entry.path().stem());
    }
  }
  throw Error(given, names.empty() ? "no such file, and no bundled models are installed"
                                   : fmt::format("no such file or bundled model (bundled: {})",
                                                 fmt::join(names, ", ")));
}

std::string bundled_model_for(const std::vector<std::string>& labels) {
  const std::set<std::string> distinct(labels.begin(), labels.end());
  if (distinct.empty()) return "person";
  return distinct.size() == 1 && (labels[0] == "face" || labels[0] == "person") ? labels[0] : "voc20";
}

bool is_scene_model(const std::string& name_or_path) {
  const auto decode = +[](std::string_view bytes) { return TensorFile::parse(bytes, {}); };
  return load_shared(name_or_path, decode)->kind == kSceneKind;
}

std::string file_identity(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw Error(path, g_strerror(errno));
  return fmt::format("{} {} {} {}.{}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace subcat
