#pragma once

#include <nlohmann/json.hpp>

#include "detect/net/network.h"
#include "io/tensor_file.h"

namespace subcat {

/// Adds the network's tensors, whose names begin with `prefix`, and returns the rest of it.
nlohmann::json write_network(const net::Network& network, const std::string& prefix, TensorFile& file);

/// Takes those tensors out of the file. Throws Error, or one of the JSON library's exceptions.
std::shared_ptr<const net::Network> take_network(const nlohmann::json& entry, const std::string& prefix,
                                                 TensorFile& file);

}  // namespace subcat
