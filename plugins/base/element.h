// The GObject and GstBaseTransform glue that all elements share. No exception crosses it.
#pragma once

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "base/property.h"
#include "gst/video_frame.h"
#include "subcat/error.h"

GST_DEBUG_CATEGORY_EXTERN(subcat_debug);
#define GST_CAT_DEFAULT subcat_debug

namespace subcat::gst {

/// An Error with the code under which it goes on the bus. Plain ones count as bad settings, or, while
/// streaming, as a failed stream.
class ResourceError : public Error {
 public:
  ResourceError(GstResourceError error_code, const std::string& message) : Error(message), code(error_code) {}
  GstResourceError code;
};

/// A buffer on its way through. Its metas are writable.
struct Frame {
  GstBuffer* buffer;
  const GstVideoInfo& info;
  int64_t index;    ///< Counted from the element's start.
  double time;      ///< Seconds that grow within a segment, even in reverse or without timestamps.
  double duration;  ///< Seconds; estimated if the stream does not say.
};

/// The state and behaviour of one in-place video element. It is constructed for each run, from READY to
/// PAUSED.
class Element {
 public:
  class Host;
  explicit Element(Host& host) : host_(host) {}
  virtual ~Element() = default;
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  /// Called before the first frame, and then with its name on the thread that sets a property. If it then
  /// throws, the property goes back and a warning is posted, so it must change nothing unless it succeeds.
  virtual void configure(std::string_view /*changed*/) {}
  /// Returns false to drop the frame.
  virtual bool process(const Frame& frame) = 0;
  /// The next frame does not follow the last: there was a seek, or the size changed.
  virtual void discontinue() {}

 protected:
  template <typename Property>
  auto get(const Property& property) const;
  GstBaseTransform* transform() const;
  /// Posts each text once a run.
  void warn(const std::string& text);
  /// Tells the pipeline how long this element may hold a live frame.
  void report_latency(double seconds);

 private:
  Host& host_;
  std::set<std::string> warned_;
};

struct ElementClass {
  const char* name;
  const char* type_name;
  const char* long_name;
  const char* classification;
  const char* description;
  std::function<std::vector<GParamSpec*>()> properties;
  std::unique_ptr<Element> (*create)(Element::Host&);
};

template <typename T>
std::unique_ptr<Element> create(Element::Host& host) {
  return std::make_unique<T>(host);
}

template <typename... Properties>
auto specs(const Properties&... properties) {
  return [=] { return std::vector<GParamSpec*>{properties.spec()...}; };
}

bool register_element(GstPlugin* plugin, ElementClass description);

/// What lives as long as the GObject: its property values, and the Element while it runs.
class Element::Host {
 public:
  Host(GstBaseTransform* transform, const ElementClass& description);
  ~Host();

  void set_property(const GValue* value, GParamSpec* spec);
  void get_property(GValue* value, const GParamSpec* spec) const;
  bool start();
  void stop();
  bool set_caps(const GstCaps* caps);
  void discontinue() { discontinuous_ = true; }
  GstFlowReturn process(GstBuffer* buffer);
  GstClockTime latency() const { return latency_; }

 private:
  friend class Element;
  Frame describe(GstBuffer* buffer);
  void post(GstMessageType type, GQuark domain, int code, const std::string& text);
  void post(GstMessageType type, const std::exception& problem, bool streaming);

  GstBaseTransform* transform_;
  const ElementClass& description_;
  mutable std::mutex values_mutex_;  // Guards `values_`.
  std::map<std::string_view, GValue> values_;
  std::mutex configuring_;  // Orders configure() calls, and guards the creation and end of `element_`.
  std::unique_ptr<Element> element_;
  std::atomic<GstClockTime> latency_ = 0;

  // Only the streaming thread uses these.
  GstVideoInfo info_{};
  int64_t frames_ = 0;
  double time_ = 0;
  bool discontinuous_ = false;
};

template <typename Property>
auto Element::get(const Property& property) const {
  const std::lock_guard lock(host_.values_mutex_);
  return property.read(&host_.values_.at(property.name));
}

/// A value that configure() replaces while the streaming thread reads it.
template <typename T>
class Guarded {
 public:
  T load() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }
  void store(T value) {
    const std::lock_guard lock(mutex_);
    std::swap(value_, value);
  }

 private:
  mutable std::mutex mutex_;
  T value_{};
};

}  // namespace subcat::gst
