// gst-launch-1.0 videotestsrc ! subcathog visualize=true ! videoconvert ! autovideosink
#include <optional>

#include "elements.h"
#include "gst/canvas.h"
#include "meta/pyramid_meta.h"
#include "subcat/glyphs.h"

namespace subcat::gst {
namespace {

constexpr BoolProperty kVisualize{"visualize", "Replace the picture by glyphs of its features", false};
constexpr int kGlyphLevel = kLevelsPerOctave;
constexpr int kGlyphPixels = 16;  // The size of that level's cells.

// Pyramids whose frames have gone, kept for their memory. Frames may outlive the element.
class PyramidPool : public std::enable_shared_from_this<PyramidPool> {
 public:
  std::shared_ptr<const Pyramid> lend(const Frame& frame) {
    auto loan = std::make_shared<Loan>(frame, shared_from_this());
    return {loan, loan->pyramid.get()};
  }

 private:
  // A second buffer on the same memory: whoever writes to the frame from now on gets a copy.
  static BufferPtr share_pixels(GstBuffer* buffer) {
    BufferPtr shared(gst_buffer_copy_region(buffer, GST_BUFFER_COPY_MEMORY, 0, -1));
    if (GstVideoMeta* meta = gst_buffer_get_video_meta(buffer)) {
      gst_buffer_add_video_meta_full(shared.get(), meta->flags, meta->format, meta->width, meta->height,
                                     meta->n_planes, meta->offset, meta->stride);
    }
    return shared;
  }

  struct Loan {
    Loan(const Frame& frame, std::shared_ptr<PyramidPool> owner)
        : pool(std::move(owner)),
          pixels(share_pixels(frame.buffer)),
          mapped(pixels.get(), frame.info, GST_MAP_READ) {
      if (const std::lock_guard lock(pool->mutex_); !pool->idle_.empty()) {
        pyramid = std::move(pool->idle_.back());
        pool->idle_.pop_back();
      }
      if (!pyramid) pyramid = std::make_unique<Pyramid>();
      pyramid->reset(mapped.view());
    }
    ~Loan() {
      const std::lock_guard lock(pool->mutex_);
      if (pool->idle_.size() < kMostIdle) pool->idle_.push_back(std::move(pyramid));
    }

    std::shared_ptr<PyramidPool> pool;
    BufferPtr pixels;
    MappedFrame mapped;
    std::unique_ptr<Pyramid> pyramid;
  };

  static constexpr size_t kMostIdle = 2;
  std::mutex mutex_;  // Guards `idle_`.
  std::vector<std::unique_ptr<Pyramid>> idle_;
};

class Hog : public Element {
 public:
  using Element::Element;

  bool process(const Frame& frame) override {
    PyramidMeta::remove(frame.buffer);
    const auto pyramid = PyramidMeta::add(frame.buffer, pool_->lend(frame));
    if (!get(kVisualize)) return true;
    if (!canvas_) canvas_.emplace();
    canvas_->begin(frame.info.width, frame.info.height);
    canvas_->image(draw_glyphs(pyramid->level(kGlyphLevel), kGlyphPixels).view());
    canvas_->blend_into(MappedFrame(frame.buffer, frame.info, GST_MAP_READWRITE).get());
    return true;
  }

 private:
  std::shared_ptr<PyramidPool> pool_ = std::make_shared<PyramidPool>();
  std::optional<Canvas> canvas_;
};

}  // namespace

ElementClass hog_class() {
  return {"subcathog",
          "GstSubcatHog",
          "HOG feature pyramid",
          "Filter/Analyzer/Video",
          "Attaches a pyramid of HOG features that detectors downstream share; each level is computed on "
          "first use",
          specs(kVisualize),
          create<Hog>};
}

}  // namespace subcat::gst
