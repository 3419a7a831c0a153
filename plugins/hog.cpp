// gst-launch-1.0 videotestsrc ! subcathog visualize=true ! videoconvert ! autovideosink
#include <optional>

#include "base/element.h"
#include "base/neighbours.h"
#include "gst/canvas.h"
#include "gst/upright.h"
#include "meta/pyramid_meta.h"
#include "subcat/glyphs.h"

namespace subcat::gst {
namespace {

struct HogSettings {
  bool visualize = false;
};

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
    // From 1.24 the copy refers to its parent, which would then be neither writable nor ever freed.
    while (GstParentBufferMeta* parent = gst_buffer_get_parent_buffer_meta(shared.get()))
      gst_buffer_remove_meta(shared.get(), &parent->parent);
    if (GstVideoMeta* meta = gst_buffer_get_video_meta(buffer)) {
      gst_buffer_add_video_meta_full(shared.get(), meta->flags, meta->format, meta->width, meta->height,
                                     meta->n_planes, meta->offset, meta->stride);
    }
    return shared;
  }

  struct Loan {
    Loan(const Frame& frame, std::shared_ptr<PyramidPool> owner) : pool(std::move(owner)) {
      if (const std::lock_guard lock(pool->mutex_); !pool->idle_.empty()) {
        pyramid = std::move(pool->idle_.back());
        pool->idle_.pop_back();
      }
      if (!pyramid) pyramid = std::make_unique<Pyramid>();
      if (frame.picture.is_identity()) {
        shared = share_pixels(frame.buffer);
        pyramid->reset(mapped.emplace(shared.get(), frame.info, GST_MAP_READ).view());
      } else {
        const bool color = ask_downstream(frame.element, gst_structure_new_empty(kColorQuestion));
        upright = upright_copy(frame.map(GST_MAP_READ).view(), frame.picture, color);
        pyramid->reset(upright.view());
      }
    }
    ~Loan() {
      const std::lock_guard lock(pool->mutex_);
      if (pool->idle_.size() < kMostIdle) pool->idle_.push_back(std::move(pyramid));
    }

    std::shared_ptr<PyramidPool> pool;
    BufferPtr shared;
    std::optional<MappedFrame> mapped;
    OwnedFrame upright;
    std::unique_ptr<Pyramid> pyramid;
  };

  static constexpr size_t kMostIdle = 2;
  std::mutex mutex_;  // Guards `idle_`.
  std::vector<std::unique_ptr<Pyramid>> idle_;
};

class Hog {
 public:
  bool process(const Frame& frame, const HogSettings& settings) {
    constexpr int kGlyphLevel = kLevelsPerOctave;
    constexpr int kGlyphPixels = 16;  // The size of that level's cells.
    PyramidMeta::remove(frame.buffer);
    const auto pyramid = PyramidMeta::add(frame.buffer, pool_->lend(frame));
    if (!settings.visualize) return true;
    if (!canvas_) canvas_.emplace();
    canvas_->begin(frame.picture);
    canvas_->image(draw_glyphs(pyramid->level(kGlyphLevel), kGlyphPixels).view());
    canvas_->blend_into(frame.map(GST_MAP_READWRITE).get());
    return true;
  }

 private:
  std::shared_ptr<PyramidPool> pool_ = std::make_shared<PyramidPool>();
  std::optional<Canvas> canvas_;
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatHog, gst_subcat_hog, GST, SUBCAT_HOG, GstSubcatFilter)
struct _GstSubcatHog {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::HogSettings, subcat::gst::Hog> element;
};
G_DEFINE_TYPE(GstSubcatHog, gst_subcat_hog, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcathog, "subcathog", GST_RANK_NONE, gst_subcat_hog_get_type())

static void gst_subcat_hog_init(GstSubcatHog* self) { std::construct_at(&self->element); }

static void gst_subcat_hog_class_init(GstSubcatHogClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatHog> type(klass, "HOG feature pyramid", "Filter/Analyzer/Video",
                                  "Attaches a pyramid of HOG features that detectors downstream share; each "
                                  "level is computed on first use");
  type.add("visualize", &HogSettings::visualize, "Replace the picture by glyphs of its features");
}
