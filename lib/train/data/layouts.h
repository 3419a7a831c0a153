// How annotation files are arranged in folders. The results have real picture paths, but are not verified.
#pragma once

#include <optional>

#include "train/data/dataset.h"

namespace subcat::train {

/// Finds and reads the annotations at `path`, a file or a folder. The format is empty if there are none.
Dataset read_annotations(const std::filesystem::path& path, const Split& split);

/// `path` is a data.yaml, a darknet .data file, a list of pictures, or a folder of label files.
Dataset read_yolo(const std::filesystem::path& path, const Split& split);

/// The name to use among `available`, or none if there is no preferred one. Throws Error, naming `source`, if
/// a required one is missing.
std::optional<std::string> choose_split(const Split& split, const std::vector<std::string>& available,
                                        const std::filesystem::path& source);

/// Whether the file's extension is `extension`, in any letter case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace subcat::train
