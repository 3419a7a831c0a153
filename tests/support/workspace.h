// What most tests share: a folder of their own, a shell, and the fixtures.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "data.h"

/// Skips the test, and says why, unless the path exists.
#define REQUIRE_DATA(file)            \
  if (!std::filesystem::exists(file)) \
  GTEST_SKIP() << "Data test skipped, as this is missing: " << std::filesystem::path(file).string()

namespace subcat::test {

using testing::HasSubstr;
using Json = nlohmann::json;

/// Finds wheels (with parts) and houses (rigid), as generated.h draws them.
inline std::string shapes_model() { return source_path("tests/fixtures/shapes-v1.subcat"); }
/// Finds "green" and "red" lamps, on a small network.
inline std::string lamps_model() { return source_path("tests/fixtures/lamps-v2.subcat"); }
/// Tells pictures of those apart, on the same network.
inline std::string lamp_scenes_model() { return source_path("tests/fixtures/lamp-scenes-v2.subcat"); }
/// Tells "patterned" from "spotted".
inline std::string textures_model() { return source_path("tests/fixtures/textures-v1.subcat"); }

std::string contents(const std::filesystem::path& file);
std::vector<Json> json_lines(const std::string& text);
/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

/// Each test runs inside a new, empty folder.
class Workspace : public testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  static void write(const std::filesystem::path& file, const std::string& bytes);
  static Finished shell(const std::string& command);
  /// The standard output of a command that must succeed.
  static std::string output_of(const std::string& command);
  /// The standard error of one that must fail.
  static std::string failure_of(const std::string& command);

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

}  // namespace subcat::test
