#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "subcat/export.h"

namespace subcat {

/// Throws Error unless `path` is a readable regular file of at most `max_bytes`.
SUBCAT_API std::string read_file(const std::filesystem::path& path, size_t max_bytes);

/// Readers see the old file or the new one, whole, even after a crash.
SUBCAT_API void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Where this library's own file lies.
SUBCAT_API std::filesystem::path library_folder();

/// A symbol of a library that lies in that folder, and stays loaded.
SUBCAT_API const void* load_module(const char* file, const char* symbol);

/// Throws Error if `path` could not be written, so that long work is not begun in vain.
SUBCAT_API void require_writable(const std::filesystem::path& path);

}  // namespace subcat
