#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "subcat/export.h"

namespace subcat {

/// Bad input or a failed file operation. The message is fit to show to a user.
class SUBCAT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace subcat
