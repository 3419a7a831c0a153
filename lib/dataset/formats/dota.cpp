// Four corners in pixels, a name, and whether the object is difficult.
#include <fmt/format.h>

#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {

Reading read_dota(const TextFile& file) {
  constexpr size_t kCorners = 8;
  const auto is_dota = [](const TextFile::Row& row) {
    return row.words.size() > kCorners && are_numbers(std::span(row.words).first(kCorners)) &&
           !parse_number(row.words[kCorners]);
  };
  const bool in_own_folder = folded(file.path.parent_path().filename().string()) == "labeltxt";
  if (!in_own_folder && std::ranges::none_of(file.rows, is_dota)) return {};
  return file.own_picture([](const TextFile::Row& row) {
    if (row.words.size() <= kCorners) throw Error("expected four corners and a name");
    const auto rest = std::span(row.words).subspan(kCorners);
    const bool flagged = rest.size() > 1 && parse_number(rest.back());
    return Object{fmt::format("{}", fmt::join(rest.first(rest.size() - (flagged ? 1 : 0)), " ")),
                  box_round(numbers_in(std::span(row.words).first(kCorners))),
                  flagged && is_set(rest.back())};
  });
}

}  // namespace subcat::train
