#include "media/input.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace subcat::media {
namespace {

constexpr int kBufferBytes = 1 << 16;
constexpr int kPollMilliseconds = 50;
constexpr int64_t kStallMicroseconds = 10'000'000;

}  // namespace

Input::Input(Origin origin) : origin_(std::move(origin)) {
  if (origin_.descriptor < 0) {
    connect(origin_.url);
    return;
  }
  const bool seekable = lseek(origin_.descriptor, 0, SEEK_CUR) >= 0;
  const auto on_read =
      +[](void* self, uint8_t* bytes, int size) { return static_cast<Input*>(self)->read(bytes, size); };
  const auto on_seek =
      +[](void* self, int64_t offset, int whence) { return static_cast<Input*>(self)->seek(offset, whence); };
  bytes_ = avio_alloc_context(static_cast<uint8_t*>(av_malloc(kBufferBytes)), kBufferBytes, 0, this, on_read,
                              nullptr, seekable ? on_seek : nullptr);
}

Input::~Input() {
  if (origin_.descriptor < 0) {
    avio_close(bytes_);
    return;
  }
  av_freep(static_cast<void*>(&bytes_->buffer));
  avio_context_free(&bytes_);
}

void Input::connect(const std::string& url) {
  AVDictionary* options = nullptr;
  // A download that stalls goes on from where it stopped, if the server allows that.
  av_dict_set_int(&options, "rw_timeout", kStallMicroseconds, 0);
  av_dict_set_int(&options, "reconnect", 1, 0);
  av_dict_set_int(&options, "reconnect_delay_max", 8, 0);
  av_dict_set_int(&options, "read_ahead_limit", -1, 0);
  av_dict_set_int(&options, "tls_verify", 1, 0);
  av_dict_set(&options, "protocol_whitelist", "cache,http,https,httpproxy,tcp,tls", 0);
  if (!origin_.ca_file.empty()) av_dict_set(&options, "ca_file", origin_.ca_file.c_str(), 0);
  const AVIOInterruptCB interrupt{
      [](void* self) -> int { return static_cast<Input*>(self)->origin_.stopped(); }, this};
  const int result = avio_open2(&bytes_, url.c_str(), AVIO_FLAG_READ, &interrupt, &options);
  av_dict_free(&options);
  const bool refused = result == AVERROR_HTTP_BAD_REQUEST || result == AVERROR_HTTP_UNAUTHORIZED ||
                       result == AVERROR_HTTP_FORBIDDEN || result == AVERROR_HTTP_NOT_FOUND ||
                       result == AVERROR_HTTP_OTHER_4XX;
  if (refused) throw Error(describe(result));
  if (result == AVERROR(EIO) && origin_.url.starts_with("https"))
    throw UnreachableError(
        "it cannot be reached, or its certificate is not trusted; for your own, give --ca FILE");
  if (result < 0) throw UnreachableError("it cannot be reached: " + describe(result));
  uint8_t* type = nullptr;
  if (av_opt_get(bytes_, "mime_type", AV_OPT_SEARCH_CHILDREN, &type) >= 0)
    media_type_ = reinterpret_cast<char*>(type);
  av_free(type);
}

// A pipe is polled, so that a stop is heard while its writer is silent.
int Input::read(uint8_t* bytes, int size) const {
  for (pollfd waiting{origin_.descriptor, POLLIN}; !origin_.stopped();) {
    if (poll(&waiting, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = ::read(origin_.descriptor, bytes, size);
    if (count >= 0) return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
    if (errno != EAGAIN && errno != EINTR) return AVERROR(errno);
  }
  return AVERROR_EXIT;
}

int64_t Input::seek(int64_t offset, int whence) const {
  if (whence != AVSEEK_SIZE) return lseek(origin_.descriptor, offset, whence & ~AVSEEK_FORCE);
  struct stat status {};
  return fstat(origin_.descriptor, &status) == 0 ? status.st_size : AVERROR(errno);
}

const AVInputFormat& Input::format() {
  if (!format_ && av_probe_input_buffer2(bytes_, &format_, "", nullptr, 0, 0) < 0)
    throw Error("not a video or a picture");
  return *format_;
}

Owned<AVFormatContext> Input::open_demuxer() {
  // MP4 may have its index at its end, which a server without ranges gives only after all the rest.
  if (std::string_view(format().name).starts_with("mov,") && origin_.descriptor < 0 && !bytes_->seekable &&
      avio_size(bytes_) > 0) {
    avio_closep(&bytes_);
    connect("cache:" + origin_.url);
  }
  AVFormatContext* demuxer = avformat_alloc_context();
  demuxer->pb = bytes_;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "none", 0);
  av_dict_set_int(&options, "merge_pmt_versions", 1, 0);  // Recordings that were joined end to end.
  const int result = avformat_open_input(&demuxer, "", format_, &options);
  av_dict_free(&options);
  if (result < 0) throw Error("the file is truncated or damaged: its header cannot be read");
  return Owned<AVFormatContext>(demuxer);
}

}  // namespace subcat::media
