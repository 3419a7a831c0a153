// How annotation files are arranged in folders. The results have real picture paths, but are not verified.
#pragma once

#include "subcat/dataset.h"

namespace subcat::train {

/// Finds and reads the annotations at `path`, a file or a folder. The format is empty if there are none.
Dataset read_annotations(const std::filesystem::path& path, const Split& split);

/// `file` is a data.yaml or a darknet .data file. The format is empty if it describes no data set.
Dataset read_described_yolo(const std::filesystem::path& file, const Split& split);

/// `list` names a picture a line.
Dataset read_listed_yolo(const std::filesystem::path& list);

/// Says what the files at `path` seem to be, when no reader knows them; empty if there is no telling.
std::string explain_unread(const std::filesystem::path& path);

}  // namespace subcat::train
