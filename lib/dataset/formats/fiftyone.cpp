#include "dataset/formats/json_file.h"

namespace subcat::train {

Reading read_fiftyone(const JsonFile& file) {
  const auto& pictures = field(file.root, "labels");
  const auto has_boxes = [](const auto& entries) {
    return !items(entries).empty() && entries[0].contains("bounding_box");
  };
  if (!pictures.is_object() || std::none_of(pictures.begin(), pictures.end(), has_boxes)) return {};
  const auto& classes = items(field(file.root, "classes"));
  Dataset dataset;
  for (const auto& name : classes)
    dataset.classes.push_back({text_of(name), std::ssize(dataset.classes) + 1});
  for (const auto& item : pictures.items()) {
    const Origin origin{file.path, 0, item.key()};
    if (item.value().is_null()) {
      dataset.problems.push_back({origin, "was not labelled; left out"});
      continue;
    }
    Picture& picture =
        dataset.pictures.emplace_back(Picture{.path = item.key(), .normalized = true, .origin = origin});
    for (const auto& entry : items(item.value())) {
      add_object(dataset, picture, origin, [&] {
        const std::vector<double> v = numbers_of(field(entry, "bounding_box"), "bounding_box");
        if (v.size() != 4) throw Error("bounding_box is not four numbers");
        const auto& label = field(entry, "label");
        const bool listed = label.is_number_unsigned() && label < classes.size();
        Object object =
            labelled(text_of(listed ? classes[label] : label), box_from_corner(v[0], v[1], v[2], v[3]));
        object.crowd = is_set(text_of(field(entry, "attributes"), "iscrowd"));
        return object;
      });
    }
  }
  return dataset;
}

}  // namespace subcat::train
