// Hands each input to every reader of annotations, tables and shapes. They may only return or throw Error.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <functional>

#include "dataset/formats/table.h"
#include "dataset/image_finder.h"
#include "dataset/verification.h"
#include "dataset/yolo_description.h"
#include "io/text.h"
#include "subcat/counter.h"
#include "subcat/error.h"
#include "train/net/recipe.h"
#include "train/scene/group_table.h"

namespace {

using namespace subcat;

void clean(train::Dataset dataset) {
  train::unify_labels(dataset);
  for (train::Picture& picture : dataset.pictures) {
    picture.width = 100;
    picture.height = 50;
    train::clean_boxes(picture, dataset.problems);
    for (const train::Object& object : picture.objects) {
      const Box& box = object.box;
      if (!(box.x >= 0 && box.y >= 0 && box.area() > 0 && box.right() < 100.01 && box.bottom() < 50.01))
        std::abort();
    }
  }
}

void find_listed_pictures(const std::string& list) {
  static train::ImageFinder finder = [] {
    for (const std::filesystem::path folder : {"set/images/a", "set/images/b"}) {
      create_directories(folder);
      std::ofstream(folder / "photo.jpg").put(0);
    }
    std::filesystem::create_directories("set/lists");
    return train::ImageFinder("set/lists");
  }();
  train::Dataset listed;
  for (const std::string& line : split_lines(list))
    listed.pictures.push_back({.path = line, .origin = {"set/lists/train.txt"}});
  finder.locate(listed, list.size() % 2 == 0);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(data, data + size);
  static const std::string file = fmt::format("/proc/self/fd/{}", memfd_create("table", 0));
  std::ofstream(file) << bytes;
  for (const auto& read : std::initializer_list<std::function<void()>>{
           [&] { clean(train::read_any_format(bytes, "a.xml")); },
           [&] { clean(train::read_any_format(bytes, "a.json")); },
           [&] {
             clean(train::read_any_format(bytes, "a.txt", {{"cat", "dog"}, 4}));
           },
           [&] { clean(train::read_any_format(bytes, "a.txt")); },
           [&] { clean(train::read_any_format(bytes, "gt/gt.txt")); }, [&] { train::read_data_yaml(bytes); },
           [&] { train::read_darknet_data(bytes); }, [&] { find_listed_pictures(bytes); },
           [&] { train::read_group_table(file); }, [&] { train::read_recipe(file, 1); },
           [&] { parse_lines(bytes); }, [&] { parse_zones(bytes); }, [&] { parse_areas(bytes); }}) {
    try {
      read();
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}
