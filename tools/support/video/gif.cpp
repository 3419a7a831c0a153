#include "support/video/gif.h"

#include <cstdint>

namespace subcat::tool {

Gif split_gif(std::string_view bytes) {
  constexpr int kExtension = 0x21;
  constexpr int kImage = 0x2C;
  constexpr int kTrailer = 0x3B;
  constexpr int kGraphicControl = 0xF9;
  constexpr int kUsualDelay = 10;  // Browsers use it for any delay under 2.
  const auto byte = [&](size_t i) { return i < bytes.size() ? static_cast<uint8_t>(bytes[i]) : 0; };
  const auto palette_size = [](int flags) { return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0; };

  Gif gif;
  size_t start = 0;
  size_t at = 13 + palette_size(byte(10));
  int delay = 0;  // In hundredths of a second.
  GstClockTime time = 0;
  while (byte(at) == kExtension || byte(at) == kImage) {
    const bool image = byte(at) == kImage;
    if (!image && byte(at + 1) == kGraphicControl) delay = byte(at + 4) + 256 * byte(at + 5);
    at += image ? 11 + palette_size(byte(at + 9)) : 2;
    while (byte(at) != 0) at += 1 + byte(at);
    if (++at > bytes.size()) return gif;
    if (!image) continue;
    const GstClockTime duration = GST_MSECOND * 10 * (delay < 2 ? kUsualDelay : delay);
    gif.frames.push_back({bytes.substr(start, at - start), time, duration});
    gif.steady &= duration == gif.frames.front().duration;
    time += duration;
    start = at;
  }
  gif.whole = byte(at) == kTrailer;
  return gif;
}

}  // namespace subcat::tool
