#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace subcat {

/// Throws Error unless `path` is a readable regular file of at most `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

/// Readers see the old file or the new one, whole, even after a crash.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Throws Error if `path` could not be written, so that long work is not begun in vain.
void require_writable(const std::filesystem::path& path);

}  // namespace subcat
