// A box a row, under a header that names the columns.
#include <fmt/core.h>

#include "dataset/csv_rows.h"
#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

using Fields = std::vector<std::string>;

class Header {
 public:
  explicit Header(const std::string& line) : separator_(separator_of(line)) {
    for (const std::string& field : csv_fields(line, separator_))
      std::erase_if(keys_.emplace_back(folded(field)),
                    [](char c) { return c == '_' || c == '-' || c == ' ' || c == '.'; });
    name = column({"filename", "imagename", "imagepath", "filepath", "imagefile", "image", "file", "path",
                   "img", "imageid", "frame"});
    label = column({"class", "label", "classname", "labelname", "category", "categoryname", "name", "type",
                    "classid", "categoryid"});
    left = column({"xmin", "x1", "left", "xtl", "minx", "bboxx", "bboxleft", "x"});
    top = column({"ymin", "y1", "top", "ytl", "miny", "bboxy", "bboxtop", "y"});
    right = column({"xmax", "x2", "right", "xbr", "maxx"});
    bottom = column({"ymax", "y2", "bottom", "ybr", "maxy"});
    centre_x = column({"xcenter", "centerx", "cx", "xc", "xcentre"});
    centre_y = column({"ycenter", "centery", "cy", "yc", "ycentre"});
    width = column({"bboxwidth", "boxwidth", "bboxw", "w", "width"});
    height = column({"bboxheight", "boxheight", "bboxh", "h", "height"});
    // Beside two corners, or beside the box's own size, plain "width" is the picture's.
    const auto picture_side = [&](Column box_side, const char* key) {
      const Column own = column({fmt::format("image{}", key), fmt::format("img{}", key)});
      return own || (!has_corners() && box_side == column({key})) ? own : column({key});
    };
    picture_width = picture_side(width, "width");
    picture_height = picture_side(height, "height");
    split = column({"split", "subset", "set"});
    difficult = column({"difficult", "ignore"});
    crowd = column({"iscrowd", "isgroupof"});
  }

  char separator() const { return separator_; }
  size_t size() const { return keys_.size(); }
  bool has_corners() const { return left && top && right && bottom; }
  bool has_boxes() const {
    return name && (has_corners() || (((left && top) || (centre_x && centre_y)) && width && height));
  }

  using Column = std::optional<size_t>;
  Column name, label, left, top, right, bottom, centre_x, centre_y, width, height, picture_width,
      picture_height, split, difficult, crowd;

 private:
  Column column(std::initializer_list<std::string> spellings) const {
    for (const std::string& key : spellings) {
      if (const auto found = std::ranges::find(keys_, key); found != keys_.end())
        return found - keys_.begin();
    }
    return std::nullopt;
  }

  char separator_;
  std::vector<std::string> keys_;
};

std::string cell(const Fields& row, Header::Column column) {
  return column && *column < row.size() ? row[*column] : "";
}

Object csv_object(const Header& header, const Fields& row) {
  if (row.size() > header.size() && !row.back().empty())
    throw Error("it has more fields than the header; a decimal comma, or a comma in a name, needs quotes");
  const auto number = [&](Header::Column column, const char* what) {
    return required_number(cell(row, column), what);
  };
  Box box;
  if (header.has_corners()) {
    box = box_from_corners(number(header.left, "xmin"), number(header.top, "ymin"),
                           number(header.right, "xmax"), number(header.bottom, "ymax"));
  } else {
    const bool centred = header.centre_x && header.centre_y;
    box = (centred ? box_from_centre : box_from_corner)(number(centred ? header.centre_x : header.left, "x"),
                                                        number(centred ? header.centre_y : header.top, "y"),
                                                        number(header.width, "width"),
                                                        number(header.height, "height"));
  }
  Object object = labelled(header.label ? cell(row, header.label) : kUnnamedLabel, box);
  object.difficult = is_set(cell(row, header.difficult));
  object.crowd = is_set(cell(row, header.crowd));
  return object;
}

}  // namespace

Reading read_csv(const TextFile& file) {
  constexpr size_t kMostTitleRows = 5;
  const auto top = std::span(file.rows).first(std::min(file.rows.size(), kMostTitleRows));
  const auto heading = std::ranges::find_if(top, [](const TextFile::Row& row) {
    return !parse_number(row.words[0]) && Header(row.text).has_boxes();
  });
  if (heading == top.end()) return {};
  const Header header(heading->text);
  Dataset dataset;
  PictureList pictures(dataset);
  const int first = heading->origin.line;
  const Fields names = csv_fields(heading->text, header.separator());
  for (const auto& [line, row] :
       csv_rows(std::span(file.lines).subspan(first), header.separator(), first + 1)) {
    if (row == names || row[0].starts_with("# ")) continue;
    const Origin origin{file.path, line};
    Picture& picture = pictures.named(cell(row, header.name), origin);
    picture.width = stated_side(parse_number(cell(row, header.picture_width)).value_or(0));
    picture.height = stated_side(parse_number(cell(row, header.picture_height)).value_or(0));
    picture.split = cell(row, header.split);
    // A row with only a picture marks a background.
    if (!(cell(row, header.label) + cell(row, header.left) + cell(row, header.centre_x)).empty())
      add_object(dataset, picture, origin, [&, &fields = row] { return csv_object(header, fields); });
  }
  return dataset;
}

}  // namespace subcat::train
