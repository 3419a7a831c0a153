// Where the tests and benchmarks find what is not in the repository.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace subcat::test {

inline std::filesystem::path source_path(const std::filesystem::path& relative) {
  return SUBCAT_SOURCE_DIR / relative;
}

/// Under $SUBCAT_DATA, or else shared/data beside the checkout.
inline std::filesystem::path data_path(const std::filesystem::path& relative) {
  const char* root = std::getenv("SUBCAT_DATA");
  return (root ? root : source_path("../shared/data")) / relative;
}

/// From Debian's opencv-doc: 795 frames of 768x576, 10 a second.
inline constexpr const char* kVtest = "/usr/share/doc/opencv-doc/examples/data/vtest.avi";
inline constexpr const char* kVtestTruth = "pets2009-s2l1/gt.txt";

}  // namespace subcat::test
