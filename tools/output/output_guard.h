#pragma once

#include <map>
#include <string>

#include "console/path.h"
#include "subcat/dataset.h"
#include "subcat/outputs.h"

namespace subcat::tool {

/// Refuses, by throwing Error, outputs that would cost the user a file. A command names its inputs and then
/// its outputs, before the work begins. Files are told apart by what they are, not by their names. Empty
/// paths are ignored.
class OutputGuard {
 public:
  enum class Overwrite { kNotOffered, kNo, kYes };

  explicit OutputGuard(Overwrite overwrite = Overwrite::kNotOffered) : overwrite_(overwrite) {}

  OutputGuard& reads(const Path& file);
  OutputGuard& reads_model(const std::string& name);
  /// A data set's file or folder, and with it the descriptions and lists that may lie there.
  OutputGuard& reads_data(const Path& path);
  /// Its pictures and annotations, wherever they lie. As they are known late, this may follow the outputs.
  OutputGuard& reads(const train::Dataset& dataset);

  /// It replaces only a file of its own kind. With Overwrite::kYes, it replaces any but a model.
  OutputGuard& writes_document(const Path& path, OutputKind kind);
  /// A picture or video. It replaces only one that subcat made from a file. Its folder need not exist yet.
  void writes_media(const Path& path, bool from_camera = false);
  /// For a shell's `>>`.
  void writes_standard_output() const;

 private:
  void claim(const Path& path);
  bool may_overwrite(const Path& path) const;
  void refuse_to_replace(const Path& path, const char* reason) const;

  Overwrite overwrite_;
  std::map<std::string, Path> inputs_;  // By identity.
  std::map<std::string, Path> outputs_;
  Paths data_folders_;
};

}  // namespace subcat::tool
