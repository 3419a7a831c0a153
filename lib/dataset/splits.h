#pragma once

#include <optional>

#include "subcat/dataset.h"
#include "subcat/error.h"

namespace subcat::train {

/// "train", "val", "test" or "trainval" for any of their usual spellings; else the name in lower case.
std::string canonical_split(const std::string& name);

/// The usual split that a file's or folder's name mentions, as in "valid" or "instances_train2017"; else
/// empty.
std::string split_in(const std::string& name);

struct MissingSplitError : Error {
  using Error::Error;
};

/// The name to use among `available`, or none if there is no preferred one. Throws MissingSplitError, naming
/// `source`, if a required one is missing.
std::optional<std::string> choose_split(const Split& split, const std::vector<std::string>& available,
                                        const std::filesystem::path& source);

/// Notes in `dataset` that it is the split `chosen`, and which others there are.
void note_split(Dataset& dataset, const std::string& chosen, std::vector<std::string> available);

}  // namespace subcat::train
