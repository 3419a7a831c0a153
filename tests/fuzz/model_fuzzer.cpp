// A checksum stops nearly every mutation of a whole file. So an input that starts like JSON becomes the
// description of a fixture, with a fresh checksum. Whatever loads must also run.
#include "files.h"
#include "model_file.h"
#include "scene/model_file.h"
#include "subcat/detector.h"
#include "subcat/error.h"
#include "subcat/record.h"
#include "subcat/scene_classifier.h"
#include "tensor_file.h"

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

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  static std::array fixtures = {fixture("shapes-v1.subcat"), fixture("textures-v1.subcat")};
  static const Image image = pattern();
  std::string bytes(data, data + size);
  const bool scene = bytes.find("gist") != std::string::npos;
  if (bytes.starts_with("{\"")) {
    fixtures.at(scene ? 1 : 0).description = bytes;
    bytes = fixtures.at(scene ? 1 : 0).serialize();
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
