// Threads, streams and frame sizes.
#include <fmt/core.h>
#include <malloc.h>

#include <opencv2/imgproc.hpp>
#include <thread>

#include "sections.h"

namespace subcat::bench {
namespace {

// The time for one frame, of all that the streams analyse together.
Measurement run_streams(const Clip& clip, int streams, int threads_each) {
  constexpr int kPasses = 8;
  const double seconds = seconds_of([&] {
    std::vector<std::jthread> threads;
    threads.reserve(streams);
    for (int i = 0; i < streams; ++i) {
      threads.emplace_back([&] {
        const Contender stream = detector("person", {.threads = threads_each});
        for (int pass = 0; pass < kPasses / streams; ++pass)
          std::for_each(clip.frames.begin(), clip.frames.end(), stream);
      });
    }
  });
  return {1000 * seconds / kPasses / static_cast<double>(clip.frames.size())};
}

// The same people at the same size, many times over.
Clip tiled(const Clip& clip, cv::Size size) {
  Clip result;
  for (const Still& frame : clip.frames) {
    cv::copyMakeBorder(frame.grey, result.frames.emplace_back().grey, 0, size.height - frame.grey.rows, 0,
                       size.width - frame.grey.cols, cv::BORDER_WRAP);
  }
  return result;
}

double heap_megabytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

}  // namespace

void compare_scaling() {
  const Clip clip{vtest().every(5).frames};
  Table threads("Threads, `vtest.avi`");
  threads.add("two", measure(clip, detector("person", {.threads = 2})));
  threads.add("one", measure(clip, detector("person", {.threads = 1})));

  Table streams("Streams in one process, time a frame");
  streams.add("eight, default threads", run_streams(vtest().every(10), 8, 0));
  streams.add("two, one thread each", run_streams(vtest().every(10), 2, 1));

  Table sizes("Time for 640x480 pixels, people of 96 to 400 pixels");
  const Clip small = vga().every(2);
  const Clip large = tiled(small, {3840, 2160});
  Clip pieces;  // The seams between tiles look like edges of objects, and make work. These have their share.
  for (const Still& frame : large.frames) pieces.frames.push_back({frame.grey({320, 240, 640, 480}).clone()});
  const auto add_size = [&](const char* name, const Clip& frames) {
    const Measurement whole =
        measure(frames, detector("person", {.min_height = 96, .max_height = 400, .threads = 1}));
    sizes.add(name, {whole.milliseconds * 640 * 480 / static_cast<double>(frames.frames[0].grey.total())});
  };
  add_size("640x480, cut from the tiled frames", pieces);
  add_size("3840x2160, tiled", large);
  add_size("640x480, one tile", small);

  const Clip full_hd = vtest().every(200).resized({1920, 1080});
  for (const int min_height : {0, 40}) {
    const double before = heap_megabytes();
    const Contender stream = detector("person", {.min_height = min_height, .threads = 1});
    const double milliseconds = measure(full_hd, stream).milliseconds;
    fmt::print("\n1080p, min-height={}: {:.0f} ms, {:.0f} MB of heap.\n", min_height, milliseconds,
               heap_megabytes() - before);
  }
}

}  // namespace subcat::bench
