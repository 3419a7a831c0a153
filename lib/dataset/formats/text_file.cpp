#include "dataset/formats/text_file.h"

#include <fmt/core.h>

#include "io/text.h"

namespace subcat::train {
namespace {

// Without a mark in its place, an empty field would shift those after it.
std::string with_gaps_marked(std::string line) {
  for (size_t i = line.find_last_not_of(",; \t"), first = line.find_first_not_of(",; \t"); i > first; --i) {
    if ((line[i] == ',' || line[i] == ';') && line[i - 1] == line[i]) line.insert(i, "(empty)");
  }
  return line;
}

// Spaces, tabs or semicolons part the words, and commas may then be decimal ones. Without those, commas do.
std::vector<std::string> row_words(const std::string& line) {
  std::vector<std::string> words = words_of(line, " \t;");
  if (words.size() == 1) words = words_of(line, ",");
  for (std::string& word : words) {
    if (word.ends_with(',')) word.pop_back();
    if (word.size() > 1 && word.starts_with('"') && word.ends_with('"'))
      word = word.substr(1, word.size() - 2);
  }
  std::erase(words, "");
  return words;
}

}  // namespace

std::string ClassList::label(double number) const {
  const double count = names.empty() ? 1e6 : static_cast<double>(names.size());
  if (number < 0 || number >= count || number != std::floor(number))
    throw Error(fmt::format("class {} is not in the list of names", number));
  const auto index = static_cast<size_t>(number);
  return names.empty() || names[index].empty() ? std::to_string(index) : names[index];
}

std::vector<Class> ClassList::numbered() const {
  std::vector<Class> all;
  all.reserve(names.size());
  for (int64_t i = 0; i < std::ssize(names); ++i) all.push_back({label(static_cast<double>(i)), i + 1});
  return all;
}

TextFile::TextFile(std::string_view bytes, const std::filesystem::path& file, const ClassList& class_list)
    : path(file), lines(split_lines(bytes, " ")), classes(class_list) {
  int number = 0;
  for (const std::string& line : lines) {
    ++number;
    std::vector<std::string> words = row_words(with_gaps_marked(line));
    if (!words.empty() && !line.starts_with("# ")) rows.push_back({{path, number}, line, std::move(words)});
  }
}

Dataset TextFile::own_picture(const std::function<Object(const Row&)>& read) const {
  Dataset dataset{.pictures = {{.origin = {path}}}};
  for (const Row& row : rows) {
    // DOTA's files begin with such keys.
    const bool remark =
        row.text.starts_with('#') || row.text.starts_with("imagesource:") || row.text.starts_with("gsd:");
    if (!remark) add_object(dataset, dataset.pictures[0], row.origin, [&] { return read(row); });
  }
  return dataset;
}

Dataset TextFile::numbered_frames(const std::string& folder,
                                  const std::function<Object(const Row&)>& read) const {
  Dataset dataset;
  PictureList frames(dataset);
  for (const Row& row : rows) {
    const auto frame = parse_number(row.words[0]);
    if (!frame) {
      dataset.problems.push_back({row.origin, "it does not begin with a frame's number; left out"});
      continue;
    }
    Picture& picture = frames.named(fmt::format("{}/{:06.0f}", folder, *frame), row.origin);
    picture.clip = path;
    add_object(dataset, picture, row.origin, [&] { return read(row); });
  }
  return dataset;
}

std::vector<double> numbers_in(std::span<const std::string> words) {
  std::vector<double> numbers;
  for (const std::string& word : words) numbers.push_back(required_number(word, "a value"));
  return numbers;
}

bool are_numbers(std::span<const std::string> words) {
  return std::ranges::all_of(words, [](const std::string& word) { return parse_number(word).has_value(); });
}

}  // namespace subcat::train
