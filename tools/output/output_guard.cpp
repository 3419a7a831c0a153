#include "output/output_guard.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <set>

#include "console/descriptor.h"
#include "io/files.h"
#include "output/software_tag.h"
#include "subcat/model.h"
#include "video/media_kind.h"

namespace subcat::tool {
namespace {

Path resolved(const Path& path) {
  std::error_code error;
  Path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : result;
}

std::string identity(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return resolved(path);
  return fmt::format("{} {}", status.st_dev, status.st_ino);
}

bool holds_something(const Path& path) { return fs::exists(path) && fs::file_size(path) > 0; }

bool may_describe_data(const Path& path) {
  static const std::set<std::string> extensions = {".csv", ".data", ".json", ".names",
                                                   ".txt", ".xml",  ".yaml", ".yml"};
  return extensions.contains(extension_of(path));
}

Error input_error(const Path& output, const Path& input) {
  return {output, "would overwrite the input " + input.string()};
}

}  // namespace

OutputGuard& OutputGuard::reads(const Path& file) {
  if (file.empty()) return *this;
  const std::string key = identity(file);
  if (const auto output = outputs_.find(key); output != outputs_.end())
    throw input_error(output->second, file);
  inputs_.emplace(key, file);
  return *this;
}

OutputGuard& OutputGuard::reads_model(const std::string& name) {
  return name.empty() ? *this : reads(find_model(name));
}

OutputGuard& OutputGuard::reads_data(const Path& path) {
  if (path.empty()) return *this;
  data_folders_.push_back((fs::is_directory(path) ? resolved(path) : resolved(path).parent_path()) / "");
  return reads(path);
}

OutputGuard& OutputGuard::reads(const train::Dataset& dataset) {
  for (const train::Picture& picture : dataset.pictures) {
    reads(picture.path).reads(picture.origin.file);
    if (!picture.objects.empty()) reads(picture.objects.front().origin.file);
  }
  return *this;
}

void OutputGuard::claim(const Path& path) {
  const std::string key = identity(path);
  if (const auto input = inputs_.find(key); input != inputs_.end()) throw input_error(path, input->second);
  if (!outputs_.emplace(key, path).second) throw Error(path, "would overwrite another output");
  if (!fs::exists(path)) return;
  require_writable(path);
  if (access(path.c_str(), W_OK) != 0) throw write_error(path);
}

bool OutputGuard::may_overwrite(const Path& path) const {
  return overwrite_ == Overwrite::kYes && kind_of_output(path) != OutputKind::kModel &&
         !holds_camera_history(path);
}

void OutputGuard::refuse_to_replace(const Path& path, const char* reason) const {
  throw Error(path, fmt::format("{}, so it is not replaced. Name another output, or {}", reason,
                                overwrite_ == Overwrite::kNo ? "give --overwrite" : "remove it"));
}

OutputGuard& OutputGuard::writes_document(const Path& path, OutputKind kind) {
  if (path.empty()) return *this;
  claim(path);
  require_writable(path);
  if (!holds_something(path)) return *this;
  const Path target = resolved(path);
  for (const Path& folder : data_folders_) {
    if (may_describe_data(target) && target.string().starts_with(folder.string()))
      throw Error(path, "would overwrite a file of the data set");
  }
  if (may_overwrite(path)) return *this;
  if (kind_of_content(path) != MediaKind::kOther) refuse_to_replace(path, "is a picture or video");
  require_replaceable(path, kind);
  return *this;
}

void OutputGuard::writes_media(const Path& path, bool from_camera) {
  claim(path);
  if (!holds_something(path) || may_overwrite(path)) return;
  require_replaceable(path, OutputKind::kOther);
  const std::string software = software_of(path);
  if (software.empty()) refuse_to_replace(path, "exists and was not written by subcat");
  // A further recording goes beside it.
  if (software == kRecordingSoftware && !from_camera) refuse_to_replace(path, "is a camera's recording");
}

void OutputGuard::writes_standard_output() const {
  const Path path = "/dev/stdout";
  std::error_code ignored;
  const auto input = inputs_.find(identity(path));
  if (input != inputs_.end() && fs::is_regular_file(path, ignored))
    throw input_error("standard output", input->second);
}

}  // namespace subcat::tool
