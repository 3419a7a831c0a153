// What is written into each kind of video file.
#pragma once

#include <string>
#include <vector>

#include "console/path.h"

namespace subcat::tool {

struct Encoding {
  const char* format;  ///< As caps.
  const char* element;
  std::vector<std::pair<const char*, const char*>> properties;
};

struct Container {
  Encoding muxer;
  Encoding video;
  const char* stored_sound;   ///< The formats of sound that are copied into it.
  const char* encoded_sound;  ///< The format that other sound gets.
  enum class OddSize { kKept, kKeptByFullChroma, kRoundedUp } odd_size;
  const char* colorimetry;  ///< The only one that players assume; null if the stream states its own.
  bool fixed_rate;
  bool holds_several_videos = true;
};

bool names_a_container(const Path& path);
/// By the extension. Throws Error if that names none.
const Container& container_for(const Path& path);

}  // namespace subcat::tool
