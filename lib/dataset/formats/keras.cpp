// A picture a line, then x1,y1,x2,y2,class for each box.
#include "dataset/formats/text_file.h"
#include "io/text.h"
#include "picture/picture_format.h"

namespace subcat::train {

Reading read_keras(const TextFile& file) {
  const auto is_box = [](const std::string& word) { return std::ranges::count(word, ',') == 4; };
  const auto name_of = [&](const TextFile::Row& row) {
    const auto first_box = std::ranges::find_if(row.words, is_box);
    return trimmed(first_box == row.words.end() ? row.text : row.text.substr(0, row.text.find(*first_box)));
  };
  const auto has_boxes = [&](const TextFile::Row& row) {
    return is_box(row.words.back()) && is_image_file(name_of(row));
  };
  if (std::ranges::none_of(file.rows, has_boxes)) return {};
  Dataset dataset;
  PictureList pictures(dataset);
  for (const TextFile::Row& row : file.rows) {
    Picture& picture = pictures.named(name_of(row), row.origin);
    for (auto word = std::ranges::find_if(row.words, is_box); word != row.words.end(); ++word) {
      add_object(dataset, picture, row.origin, [&] {
        const std::vector<double> v = numbers_in(words_of(*word, ","));
        if (v.size() != 5) throw Error("expected x1,y1,x2,y2,class");
        return Object{file.classes.label(v[4]), box_from_corners(v[0], v[1], v[2], v[3])};
      });
    }
  }
  return dataset;
}

}  // namespace subcat::train
