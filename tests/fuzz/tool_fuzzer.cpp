// Hands each input to the tool's parsers of options, addresses and files. They may only return or throw
// Error.
#include <fmt/core.h>
#include <sys/mman.h>

#include <fstream>
#include <functional>

#include "console/address.h"
#include "console/console.h"
#include "counting/periods.h"
#include "output/software_tag.h"
#include "picture/image_file.h"
#include "subcat/outputs.h"
#include "video/media_kind.h"
#include "video/media_library.h"

namespace {

using namespace subcat;

void read_address(const std::string& text) {
  tool::without_secrets(text);
  const tool::Address address(text);
  std::ignore = std::tuple(address.shown(), address.host(), address.port(), address.path());
}

void read_video(int descriptor) {
  static GstCaps* const any_sound = gst_caps_new_any();
  lseek(descriptor, 0, SEEK_SET);
  const auto file = tool::media_library().open({descriptor, "", "", [] { return false; }}, 0, any_sound);
  for (int i = 0; i < 100 && file->next(); ++i) continue;
  file->loss();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gst_init(nullptr, nullptr);
  const std::string bytes(data, data + size);
  static const int descriptor = memfd_create("input", 0);
  static const std::string file = fmt::format("/proc/self/fd/{}", descriptor);
  std::ofstream(file) << bytes;
  for (const auto& read : std::initializer_list<std::function<void()>>{
           [&] { read_address(bytes); }, [&] { tool::dereferenced("@" + file); },
           [&] { tool::parse_period(bytes); }, [&] { tool::parse_memory(bytes); },
           [&] { kind_of_output(file); }, [&] { holds_camera_history(file); },
           [&] { read_video(descriptor); },
           [&] {
             if (tool::kind_of_content(file) == tool::MediaKind::kPicture) tool::software_of(file);
           },
           [&] { train::load_picture(file, true); }}) {
    try {
      read();
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}
