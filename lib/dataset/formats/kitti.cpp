// A name, three numbers, the corners, and seven numbers in space, which some tools leave out.
#include <fmt/format.h>

#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

// A name may have spaces. 0 if the row is not KITTI's.
size_t kitti_name_words(const TextFile::Row& row) {
  const auto first_number = std::find_if(row.words.begin() + 1, row.words.end(), [](const std::string& word) {
    return parse_number(word).has_value();
  });
  const auto numbers = row.words.end() - first_number;
  const bool named = !parse_number(row.words[0]) && !row.words[0].ends_with(':') &&
                     !row.words[0].starts_with("R_") && !row.words[0].starts_with("Tr_");
  return named && (numbers == 7 || numbers == 14 || numbers == 15) ? first_number - row.words.begin() : 0;
}

}  // namespace

Reading read_kitti(const TextFile& file) {
  if (std::ranges::none_of(file.rows, kitti_name_words)) return {};
  return file.own_picture([](const TextFile::Row& row) {
    const size_t name_words = kitti_name_words(row);
    if (name_words == 0) throw Error("expected a name and 14 numbers");
    const std::vector<double> v = numbers_in(std::span(row.words).subspan(name_words + 3, 4));
    const std::string name = fmt::format("{}", fmt::join(std::span(row.words).first(name_words), " "));
    const bool ignored = folded(name) == "dontcare";
    return Object{ignored ? kEveryLabel : name, box_from_corners(v[0], v[1], v[2], v[3]), false, ignored};
  });
}

}  // namespace subcat::train
