// What to_json() writes, for callers that want the values and not the text.
#pragma once

#include <nlohmann/json.hpp>

#include "subcat/record.h"

namespace subcat {

nlohmann::ordered_json as_json(const CountEvent& event, const Record& record);
nlohmann::ordered_json as_json(const Counts& counts, const std::optional<std::string>& camera = {});

}  // namespace subcat
