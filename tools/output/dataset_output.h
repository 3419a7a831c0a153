#pragma once

#include "console/path.h"
#include "subcat/dataset.h"

namespace subcat::tool {

/// Throws Error unless `folder` is missing or empty: it may hold labels that someone has corrected.
void require_new_folder(const Path& folder);

/// Writes the data set into `folder`, which gets its files only when all are written, and reports what the
/// format cannot hold.
void publish_dataset(const train::Dataset& dataset, const std::vector<train::Class>& classes,
                     train::ExportFormat format, const Path& folder);

void report_losses(const train::Dataset& dataset, train::ExportFormat format);

}  // namespace subcat::tool
