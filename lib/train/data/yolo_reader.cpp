#include <fmt/core.h>

#include <array>
#include <sstream>

#include "subcat/error.h"
#include "train/data/readers.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

std::vector<double> numbers_in(const std::string& line) {
  std::vector<double> numbers;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const auto number = parse_number(word);
    if (!number) throw Error(fmt::format("\"{}\" is not a number", word));
    numbers.push_back(*number);
  }
  return numbers;
}

Box polygon_bounds(const std::vector<double>& v) {
  std::array<double, 2> low = {v[1], v[2]};
  std::array<double, 2> high = low;
  for (size_t i = 1; i < v.size(); ++i) {
    const size_t axis = (i - 1) % 2;
    low.at(axis) = std::min(low.at(axis), v[i]);
    high.at(axis) = std::max(high.at(axis), v[i]);
  }
  return box_from_corners(low[0], low[1], high[0], high[1]);
}

Object read_line(const std::string& line, const std::vector<std::string>& names) {
  const std::vector<double> v = numbers_in(line);
  const bool is_box = v.size() == 5 || v.size() == 6;  // A sixth number is a confidence.
  if (!is_box && (v.size() < 7 || v.size() % 2 == 0)) throw Error("expected a class and a box or a polygon");
  const double classes = names.empty() ? 1e6 : static_cast<double>(names.size());
  if (v[0] < 0 || v[0] >= classes || v[0] != std::floor(v[0])) {
    throw Error(fmt::format("class {} is not in the list of names", v[0]));
  }
  const auto index = static_cast<size_t>(v[0]);
  const Box box = is_box
                      ? box_from_corners(v[1] - v[3] / 2, v[2] - v[4] / 2, v[1] + v[3] / 2, v[2] + v[4] / 2)
                      : polygon_bounds(v);
  if (std::max(box.right(), box.bottom()) > 2)
    throw Error("coordinates must be shares of the picture, from 0 to 1");
  return {names.empty() || names[index].empty() ? std::to_string(index) : names[index], box};
}

}  // namespace

Dataset read_yolo_labels(std::string_view bytes, const std::filesystem::path& file,
                         const std::vector<std::string>& names) {
  Dataset dataset{.format = "YOLO"};
  Picture& picture = dataset.pictures.emplace_back();
  picture.path = file.stem();
  picture.normalized = true;
  picture.origin = {file};
  int number = 0;
  for (const std::string& line : split_lines(bytes)) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    try {
      picture.objects.push_back(read_line(line, names));
      picture.objects.back().origin = {file, number};
    } catch (const Error& error) {
      reject_object(dataset, picture, {file, number}, error.what());
    }
  }
  return dataset;
}

}  // namespace subcat::train
