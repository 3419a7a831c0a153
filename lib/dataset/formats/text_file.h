#pragma once

#include <functional>

#include "dataset/formats/reading.h"

namespace subcat::train {

/// What a file of class numbers needs to be told.
struct ClassList {
  std::vector<std::string> names;  ///< Empty if numbers are the labels.
  int keypoint_values = 0;         ///< After each YOLO box; 0 if that is not stated.

  /// Throws Error unless `number` is one of the classes. One without a name is called by its number.
  std::string label(double number) const;
  std::vector<Class> numbered() const;
};

struct TextFile {
  struct Row {
    Origin origin;
    std::string text;
    std::vector<std::string> words;
  };

  /// Throws Error unless it is UTF-8.
  TextFile(std::string_view bytes, const std::filesystem::path& file, const ClassList& class_list);

  /// For formats with a file for each picture: one picture, with what `read` makes of each row.
  Dataset own_picture(const std::function<Object(const Row&)>& read) const;

  /// For formats whose rows begin with the number of a frame, which is a picture in `folder`.
  Dataset numbered_frames(const std::string& folder, const std::function<Object(const Row&)>& read) const;

  std::filesystem::path path;
  std::vector<std::string> lines;
  std::vector<Row> rows;  ///< Without the empty ones and the comments.
  const ClassList& classes;
};

/// Throws Error for a word that is not a number.
std::vector<double> numbers_in(std::span<const std::string> words);
bool are_numbers(std::span<const std::string> words);

Reading read_csv(const TextFile& file);
Reading read_dota(const TextFile& file);
Reading read_keras(const TextFile& file);
Reading read_kitti(const TextFile& file);
Reading read_mot(const TextFile& file);
Reading read_open_images_labels(const TextFile& file);
Reading read_visdrone(const TextFile& file);
Reading read_visdrone_video(const TextFile& file);
Reading read_yolo_labels(const TextFile& file);

}  // namespace subcat::train
