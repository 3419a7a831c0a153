#pragma once

#include "dataset/formats/text_file.h"

namespace subcat::train {

inline constexpr const char* kOpenImagesToolkit = "Open Images";

/// Reads one JSON, XML or text file, as its extension says, by the first reader that knows it. The result has
/// no format if none does. Throws Error as the readers do.
Dataset read_any_format(std::string_view bytes, const std::filesystem::path& file,
                        const ClassList& classes = {});

/// Whether each picture has a file of its own, which is named after it.
bool has_file_for_each_picture(const std::string& format);

/// The format that a file which no reader knows seems to have; empty if there is no telling.
std::string unsupported_format(std::string_view bytes, const std::filesystem::path& file);

}  // namespace subcat::train
