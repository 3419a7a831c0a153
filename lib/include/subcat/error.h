#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace subcat {

/// Bad input or a failed file operation. The message is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace subcat
