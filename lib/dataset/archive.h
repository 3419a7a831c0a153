#pragma once

#include <filesystem>
#include <memory>

namespace subcat::train {

inline constexpr uint64_t kMaxUnpackedBytes = uint64_t{64} << 30;
inline constexpr int kMaxArchiveEntries = 1'000'000;
inline constexpr int kMaxArchiveRatio =
    200;  ///< Of the unpacked size to the archive's, beyond the first gigabyte.

/// Unpacks the regular files into a private temporary folder, which is removed with the last copy of the
/// result, or by a later call if the process was killed. Throws Error for a damaged archive, one beyond the
/// limits, or a path that would leave the folder.
std::shared_ptr<const std::filesystem::path> unpack_zip(const std::filesystem::path& zip);

}  // namespace subcat::train
