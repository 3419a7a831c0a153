#include "video/containers.h"

#include <map>

#include "subcat/error.h"
#include "video/media_kind.h"

namespace subcat::tool {
namespace {

const std::map<std::string, Container>& containers() {
  using enum Container::OddSize;
  // Each aims at a quality, so the bit rate follows the frame's size. x264enc's buffer would cap it at 2
  // Mbit/s.
  static const Encoding h264 = {"video/x-h264",
                                "x264enc",
                                {{"speed-preset", "veryfast"},
                                 {"pass", "qual"},
                                 {"quantizer", "20"},
                                 {"vbv-buf-capacity", "0"},
                                 {"bframes", "0"}}};
  static const Encoding vp8 = {"video/x-vp8",
                               "vp8enc",
                               {{"deadline", "1"},
                                {"cpu-used", "-6"},
                                {"threads", "4"},
                                {"target-bitrate", "0"},
                                {"bits-per-pixel", "0.15"},
                                {"max-quantizer", "14"}}};
  static const Encoding jpeg = {"image/jpeg", "jpegenc", {{"quality", "90"}}};

  static const std::string mp3_and_ac3 = "audio/mpeg,mpegversion=1,layer=3;audio/x-ac3";
  static const std::string in_mov = mp3_and_ac3 + ";audio/mpeg,mpegversion=4,stream-format={raw,adts}";
  static const std::string in_mp4 = in_mov + ";audio/x-opus";
  static const std::string in_mkv =
      in_mp4 + ";audio/x-vorbis;audio/x-eac3;audio/x-dts;audio/mpeg,mpegversion=1";
  constexpr const char* kPcm = "audio/x-raw,format={S16LE,S24LE}";

  static const Container mp4 = {{"video/quicktime,variant=iso", "mp4mux"},
                                h264,
                                in_mp4.c_str(),
                                "audio/mpeg,mpegversion=4",
                                kRoundedUp};
  static const std::map<std::string, Container> all = {
      {".avi",
       {{"video/x-msvideo", "avimux"},
        jpeg,
        mp3_and_ac3.c_str(),
        "audio/x-raw,format=S16LE,channels=[1,2]",
        kKept,
        "1:4:0:0",
        true,
        false}},
      {".m4v", mp4},
      {".mkv", {{"video/x-matroska", "matroskamux"}, h264, in_mkv.c_str(), kPcm, kKeptByFullChroma}},
      {".mov", {{"video/quicktime,variant=apple", "qtmux"}, h264, in_mov.c_str(), kPcm, kRoundedUp}},
      {".mp4", mp4},
      {".webm",
       {{"video/webm", "webmmux"}, vp8, "audio/x-opus;audio/x-vorbis", "audio/x-opus", kKept, "bt601"}}};
  return all;
}

}  // namespace

bool names_a_container(const Path& path) { return containers().contains(extension_of(path)); }

const Container& container_for(const Path& path) {
  if (!names_a_container(path))
    throw Error(path, "a video's name must end in .mp4, .webm, .mkv, .mov or .avi");
  return containers().at(extension_of(path));
}

}  // namespace subcat::tool
