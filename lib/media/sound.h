// Hands FFmpeg's sound to GStreamer.
#pragma once

#include <span>

#include "media/libav.h"
#include "media/media.h"

namespace subcat::media {

/// The caps of a track's packets as they are stored; null for a codec that is never copied.
gst::CapsPtr stored_format_of(const AVCodecParameters& track);

gst::SamplePtr sample_of(std::span<const uint8_t> bytes, GstCaps* format);
/// Decoded sound, interleaved. Throws Error.
gst::SamplePtr sample_of(const AVFrame& frame);

}  // namespace subcat::media
