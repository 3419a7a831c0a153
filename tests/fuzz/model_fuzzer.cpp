// A checksum stops nearly every mutation of a whole file. So an input that is JSON becomes the
// description of a fixture, with a fresh checksum. Whatever loads must also run.
#include <nlohmann/json.hpp>
#include <random>

#include "io/detector_file.h"
#include "io/files.h"
#include "io/scene_file.h"
#include "io/tensor_file.h"
#include "subcat/detector.h"
#include "subcat/error.h"
#include "subcat/record.h"
#include "subcat/scene_classifier.h"

namespace {

using namespace subcat;

TensorFile fixture(const std::string& name) {
  return TensorFile::parse(read_file(SUBCAT_SOURCE_DIR "/tests/fixtures/" + name, kMaxModelBytes), {});
}

Image pattern() {
  Image image(40, 40);
  for (int i = 0; i < 40 * 40; ++i) image.row(0)[i] = static_cast<uint8_t>(i * i / 7);
  return image;
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// Changing bytes seldom leaves JSON whole, so most mutations change one value.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  using nlohmann::json;
  static const json extremes = json::parse(
      R"([0, 1, -1, 0.25, 2, 32, 33, 512, 1e-9, 1e-20, 1e3, 1e9, -1e9, 1e300, "", null, [], {}])");
  std::minstd_rand random(seed);
  json document = json::parse(data, data + size, nullptr, false);
  if (document.is_discarded() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  json* value = &document;
  while (value->is_structured() && !value->empty() && random() % 16 != 0)
    value = &*std::next(value->begin(), random() % value->size());
  *value = extremes[random() % extremes.size()];
  return document.dump().copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  static std::array fixtures = {fixture("shapes-v1.subcat"), fixture("textures-v1.subcat"),
                                fixture("lamps-v2.subcat"), fixture("lamp-scenes-v2.subcat")};
  static const Image image = pattern();
  std::string bytes(data, data + size);
  const bool scene = bytes.find("gist") != std::string::npos;
  if (bytes.find('\0') == std::string::npos && nlohmann::json::accept(bytes)) {
    TensorFile& file = fixtures.at((scene ? 1 : 0) + (bytes.find("layers") != std::string::npos ? 2 : 0));
    file.description = bytes;
    bytes = file.serialize();
  }
  if (scene) {
    to_json({.scene = SceneClassifier(std::make_shared<SceneModel>(decode_scene_model(bytes)))
                          .read({image.view()})
                          .decide()});
  } else {
    to_json({.objects = Detector(std::make_shared<Model>(decode_model(bytes)), {.threads = 1})
                            .detect({image.view()}, {.threshold = 0})});
  }
  return 0;
} catch (const Error&) {
  return 0;
}
