#include "dataset/formats/json_file.h"

namespace subcat::train {

Reading read_create_ml(const JsonFile& file) {
  const auto& entries = items(file.root);
  const auto name_of = [](const auto& entry) {
    return text_of(entry, entry.contains("image") ? "image" : "imagefilename");
  };
  const auto boxes_of = [](const auto& entry) -> auto& {
    return field(entry, entry.contains("annotations") ? "annotations" : "annotation");
  };
  if (entries.empty() || name_of(entries[0]).empty() || !boxes_of(entries[0]).is_array()) return {};
  Dataset dataset;
  for (size_t i = 0; i < entries.size(); ++i) {
    const Origin origin = file.origin("", i, entries[i]);
    Picture& picture = dataset.pictures.emplace_back(Picture{.path = name_of(entries[i]), .origin = origin});
    for (const auto& entry : items(boxes_of(entries[i]))) {
      add_object(dataset, picture, origin, [&] {
        const auto& box = field(entry, "coordinates");
        return labelled(text_of(entry, "label"),
                        box_from_centre(number_of(box, "x"), number_of(box, "y"), number_of(box, "width"),
                                        number_of(box, "height")));
      });
    }
  }
  return dataset;
}

}  // namespace subcat::train
