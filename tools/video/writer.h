#pragma once

#include <gst/app/app.h>
#include <gst/pbutils/pbutils.h>

#include <map>
#include <vector>

#include "video/containers.h"
#include "video/streams.h"

namespace subcat::tool {

/// Encodes on threads of its own. Only pixels, sound and times reach the file, beside the software tag.
/// All calls throw Error.
class VideoWriter {
 public:
  /// What goes into the file beside the frames.
  struct Extras {
    std::vector<CapsPtr> sound_formats;
    Paths further_tracks;  ///< Files of the same container, with one track of video each.
    const char* software;
  };

  /// `path` chooses the container, and names the file in errors. Later frames are fitted into the first one's
  /// size.
  VideoWriter(const Path& path, int descriptor, const VideoFrame& first, const Extras& extras);

  /// A bare copy to draw on and write. Colours that the file cannot state, such as HDR in WebM, are
  /// converted.
  VideoFrame copy_of(const VideoFrame& frame) const;

  /// Waits while the encoder is a few frames behind.
  void write(VideoFrame frame);
  void write(const std::vector<SoundPacket>& packets);
  void finish();

 private:
  void choose_rate(const VideoFrame& first);
  void set_profile(const GstVideoInfo& info, const std::vector<CapsPtr>& sound_formats);
  GstAppSrc* add_source(const std::string& stream, const std::string& filter);
  void add_track(const Path& file, GstElement* muxer);
  GstElement* configure(const Encoding& encoding);
  void let_video_wait_for_sound(GstPad* video_pad);
  void end_sound(size_t track);
  void push_held(GstClockTime end);
  void push(GstClockTime time, GstClockTime duration);

  Path path_;
  const Container& container_;
  int rate_n_ = 0;
  int rate_d_ = 1;
  std::optional<VideoFrame> held_;  // It lasts until the next one.
  uint64_t slots_ = 0;              // Filled so far, at a fixed rate.
  GstAppSrc* video_ = nullptr;
  std::vector<GstAppSrc*> sound_;
  std::map<size_t, GstPad*> silent_;  // The muxer's pads of the tracks that have had no sound yet.
  Pipeline pipeline_;
};

}  // namespace subcat::tool
