#include "media/file.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "media/damage.h"
#include "media/input.h"
#include "media/sound.h"
#include "media/video_frames.h"

namespace subcat::media {
namespace {

bool is_video(const AVStream& stream) {
  return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
         (stream.disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) == 0;
}

bool is_sound(const AVStream& stream) { return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

// FFmpeg's own decoders of VP8 and VP9 ignore the alpha channel, and would show what it hides.
const AVCodec* decoder_for(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  if ((codec != AV_CODEC_ID_VP8 && codec != AV_CODEC_ID_VP9) ||
      !av_dict_get(stream.metadata, "alpha_mode", nullptr, 0))
    return avcodec_find_decoder(codec);
  return avcodec_find_decoder_by_name(codec == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
}

class DemuxedFile : public File {
 public:
  DemuxedFile(const Origin& origin, int video_track, const GstCaps* stored_sound)
      : input_(origin), demuxer_(input_.open_demuxer()), wants_sound_(stored_sound != nullptr) {
    demuxer_->opaque = &damage_;
    avformat_find_stream_info(demuxer_.get(), nullptr);
    known_streams_ = static_cast<int>(demuxer_->nb_streams);
    for (AVStream* stream : std::span(demuxer_->streams, demuxer_->nb_streams)) {
      if (is_video(*stream) && contents_.video_tracks++ == video_track) add_video(*stream);
      if (is_sound(*stream) && stored_sound) add_sound(*stream, stored_sound);
      // Sound may begin before 0 with samples that only prime its decoder.
      if ((is_video(*stream) || is_sound(*stream)) && stream->start_time != AV_NOPTS_VALUE) {
        const int64_t start = nanoseconds(
            is_sound(*stream) ? std::max<int64_t>(stream->start_time, 0) : stream->start_time, *stream);
        start_ = std::min(start_.value_or(start), start);
      }
    }
    contents_.duration = std::clamp<int64_t>(demuxer_->duration, 0, INT64_MAX / 1000) * 1000;
  }

  const Contents& contents() const override { return contents_; }

  std::optional<Packet> next() override {
    while (ready_.empty() && !ended_) read_packet();
    if (ready_.empty()) return std::nullopt;
    Packet packet = std::move(ready_.front());
    ready_.pop_front();
    return packet;
  }

  std::string loss() const override {
    const std::string damage = damage_.verdict(*demuxer_);
    return damage.empty() ? unread_ : damage;
  }

 private:
  struct Track {
    AVStream* stream = nullptr;
    std::optional<size_t> sound_track;
    Owned<AVCodecContext> decoder;  // Null for sound that is copied.
    bool begun = false;
  };

  Owned<AVCodecContext> open_decoder(const AVStream& stream) {
    Owned<AVCodecContext> decoder(avcodec_alloc_context3(decoder_for(stream)));
    if (!decoder->codec || avcodec_parameters_to_context(decoder.get(), stream.codecpar) < 0) return {};
    decoder->pkt_timebase = stream.time_base;
    decoder->thread_count = 0;
    decoder->opaque = &damage_;
    return avcodec_open2(decoder.get(), nullptr, nullptr) < 0 ? nullptr : std::move(decoder);
  }

  void add_video(AVStream& stream) {
    Track& track = tracks_[stream.index] = {&stream, std::nullopt, open_decoder(stream)};
    if (!track.decoder)
      throw Error(std::string("not a video that can be decoded here: ") +
                  avcodec_get_name(stream.codecpar->codec_id));
    frames_.emplace(*demuxer_, stream);
    contents_.orientation = orientation_of(stream);
  }

  void add_sound(AVStream& stream, const GstCaps* stored_sound) {
    gst::CapsPtr format = stored_format_of(*stream.codecpar);
    const bool copied =
        format && stream.codecpar->sample_rate > 0 && gst_caps_is_subset(format.get(), stored_sound);
    Track track{&stream, contents_.sound_formats.size(), copied ? nullptr : open_decoder(stream)};
    if (!copied && !track.decoder) return;
    tracks_[stream.index] = std::move(track);
    contents_.sound_formats.emplace_back(copied ? format.release()
                                                : gst_caps_new_empty_simple("audio/x-raw"));
  }

  void read_packet() {
    Damage::listen();
    const Owned<AVPacket> packet(av_packet_alloc());
    if (const int result = av_read_frame(demuxer_.get(), packet.get()); result < 0) {
      if (result != AVERROR_EOF) damage_.note(describe(result));
      for (auto& [index, track] : tracks_) {
        if (track.decoder) decode(track, nullptr);
      }
      ended_ = true;
      return;
    }
    damage_.watch(*demuxer_, *packet);
    const auto found = tracks_.find(packet->stream_index);
    if (found == tracks_.end()) return note_unread(*demuxer_->streams[packet->stream_index]);
    Track& track = found->second;
    if (!track.decoder) {
      GstCaps* format = contents_.sound_formats[*track.sound_track].get();
      return add(track, sample_of({packet->data, static_cast<size_t>(packet->size)}, format), packet->pts,
                 packet->duration);
    }
    // A recording of a live stream begins with frames that depend on ones before it.
    track.begun |=
        (packet->flags & AV_PKT_FLAG_KEY) != 0 || (demuxer_->iformat->flags & AVFMT_TS_DISCONT) == 0;
    if (track.begun && packet->size > 0) decode(track, packet.get());
  }

  void note_unread(const AVStream& stream) {
    const bool late = stream.index >= known_streams_;
    if (is_video(stream) && late)
      unread_ = "a video track that begins in the middle of the file was not read";
    if (!is_sound(stream) || !wants_sound_) return;
    unread_ = late ? "a sound track that begins in the middle of the file was not read"
                   : std::string("its sound cannot be decoded here: ") +
                         avcodec_get_name(stream.codecpar->codec_id);
  }

  void decode(Track& track, const AVPacket* packet) {
    const Owned<AVFrame> frame(av_frame_alloc());
    int result = avcodec_send_packet(track.decoder.get(), packet);
    while (result != AVERROR(EAGAIN) && result != AVERROR_EOF) {
      if (result < 0) damage_.note(describe(result));
      const int before = std::exchange(result, avcodec_receive_frame(track.decoder.get(), frame.get()));
      if (before < 0 && result < 0) break;
      if (result < 0) continue;
      add(track, track.sound_track ? sample_of(*frame) : frames_->sample_of(*frame),
          frame->best_effort_timestamp,
          track.sound_track
              ? av_rescale_q(frame->nb_samples, {1, frame->sample_rate}, track.stream->time_base)
              : duration_of(*frame));
    }
  }

  void add(const Track& track, gst::SamplePtr sample, int64_t pts, int64_t duration) {
    static constexpr int64_t kLongest = int64_t{1} << 61;  // Sums of such times do not overflow.
    const auto tame = [](int64_t time) { return std::clamp(time, -kLongest, kLongest); };
    if (duration > 0)
      GST_BUFFER_DURATION(gst_sample_get_buffer(sample.get())) = tame(nanoseconds(duration, *track.stream));
    Packet& packet = ready_.emplace_back(Packet{track.sound_track, std::move(sample)});
    if (pts != AV_NOPTS_VALUE)
      packet.time = tame(tame(nanoseconds(pts, *track.stream)) - tame(start_.value_or(0)));
  }

  Damage damage_;
  Input input_;
  Owned<AVFormatContext> demuxer_;
  const bool wants_sound_;
  Contents contents_;
  std::map<int, Track> tracks_;  // By the stream's index.
  int known_streams_ = 0;
  std::optional<VideoFrames> frames_;
  std::optional<int64_t> start_;
  std::deque<Packet> ready_;
  std::string unread_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<File> open_file(const Origin& origin, int video_track, const GstCaps* stored_sound) {
  Damage::listen();
  return std::make_unique<DemuxedFile>(origin, video_track, stored_sound);
}

}  // namespace subcat::media
