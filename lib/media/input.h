#pragma once

#include "media/libav.h"
#include "media/media.h"
#include "subcat/error.h"

namespace subcat::media {

struct UnreachableError : Error {
  using Error::Error;
};

/// The bytes of an Origin. All calls throw Error.
class Input {
 public:
  /// Throws UnreachableError if a server does not answer, or is out of order.
  explicit Input(Origin origin);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  AVIOContext* bytes() const { return bytes_; }
  /// What a web server calls it; else empty.
  const std::string& media_type() const { return media_type_; }
  const AVInputFormat& format();
  /// Reads the header. The result must not outlive this object, and opens no other file or address.
  Owned<AVFormatContext> open_demuxer();

 private:
  void connect(const std::string& url);
  int read(uint8_t* bytes, int size) const;
  int64_t seek(int64_t offset, int whence) const;

  Origin origin_;
  AVIOContext* bytes_ = nullptr;
  const AVInputFormat* format_ = nullptr;
  std::string media_type_;
};

}  // namespace subcat::media
