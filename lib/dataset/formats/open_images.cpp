// As the OIDv4 toolkit downloads it: Label/PICTURE.txt, with a name and two corners in pixels a row.
#include <fmt/format.h>

#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {

Reading read_open_images_labels(const TextFile& file) {
  constexpr size_t kCorners = 4;
  const auto is_box = [](const TextFile::Row& row) {
    return row.words.size() > kCorners && !parse_number(row.words[0]) &&
           are_numbers(std::span(row.words).last(kCorners));
  };
  const std::string folder = folded(file.path.parent_path().filename().string());
  const bool in_own_folder =
      folder == "label" || (folder == "labels" && file.path.stem().native().size() == 16);
  if (!in_own_folder || std::ranges::none_of(file.rows, is_box)) return {};
  return file.own_picture([&](const TextFile::Row& row) {
    if (!is_box(row)) throw Error("expected a name and two corners");
    const std::vector<double> v = numbers_in(std::span(row.words).last(kCorners));
    return Object{fmt::format("{}", fmt::join(std::span(row.words).first(row.words.size() - kCorners), " ")),
                  box_from_corners(v[0], v[1], v[2], v[3])};
  });
}

}  // namespace subcat::train
