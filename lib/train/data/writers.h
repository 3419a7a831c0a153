// Data sets as other programs read them. Boxes are those of the upright picture.
#pragma once

#include <functional>

#include "train/data/dataset.h"

namespace subcat::train {

enum class ExportFormat { kCoco, kYolo, kVoc, kLabelStudio };

/// By the names that the commands take.
const std::map<std::string, ExportFormat>& export_formats();

/// COCO's JSON for verified pictures. `name_of` gives the file name of each, by its index.
std::string as_coco(const Dataset& dataset, const std::vector<Class>& classes,
                    const std::function<std::string(size_t)>& name_of);

/// Names for the pictures in one folder, which differ in their stems, whatever the letter case.
std::vector<std::string> distinct_names(const Dataset& dataset);

/// Fills the empty `folder` with copies of the pictures, and their annotations. `classes` holds all of
/// theirs. Throws Error if a file cannot be written.
void write_dataset(const Dataset& dataset, const std::vector<Class>& classes, ExportFormat format,
                   const std::filesystem::path& folder);

/// What `format` cannot hold of the data set, a sentence for each kind.
std::vector<std::string> losses_of(const Dataset& dataset, ExportFormat format);

}  // namespace subcat::train
