// From annotation files to pictures with real paths, which are not verified yet.
#pragma once

#include <optional>

#include "dataset/formats/text_file.h"

namespace subcat::train {

using Paths = std::vector<std::filesystem::path>;

/// Reads one file, with its pictures' names as it states them. Errors name it.
Dataset read_annotation_file(const std::filesystem::path& file, const ClassList& classes);

/// Reads files of any formats, and finds their pictures in or beside `home`. Without `classes`, the nearest
/// names file is used. Files that are not annotations are passed over. Where the files give their pictures a
/// split, takes `split`. Throws Error if two sets describe the same pictures.
Dataset read_annotation_files(const Paths& files, const std::filesystem::path& home, const Split& split,
                              const std::optional<ClassList>& classes = {});

/// Adds those of `files` that are pictures without a label file, as backgrounds. That is what YOLO's trainers
/// take them for. Unless `certain`, more of them than of labelled ones mean unfinished work, and are left
/// out.
void add_unlabelled_pictures(Dataset& dataset, const Paths& files, bool certain);

}  // namespace subcat::train
