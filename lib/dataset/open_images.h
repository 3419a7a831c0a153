// What Open Images needs beyond the readers of its files.
#pragma once

#include "subcat/dataset.h"

namespace subcat::train {

/// Replaces labels such as /m/01g317 by their names, from the table that lies near the CSV file. Notes a
/// problem if there is none.
void name_label_codes(Dataset& dataset, const std::filesystem::path& file);

/// The toolkit saves a picture again in each label's folder, with that label's boxes alone. This makes one of
/// them.
void join_label_folders(Dataset& dataset);

}  // namespace subcat::train
