// Threads, streams and frame sizes.
#include <fmt/core.h>
#include <malloc.h>

#include <thread>

#include "sections.h"

namespace subcat::bench {
namespace {

// Milliseconds for one frame, of all that the streams analyse together.
double run_streams(const Clip& clip, int streams, int threads_each) {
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
  return 1000 * seconds / kPasses / static_cast<double>(clip.frames.size());
}

double heap_megabytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

}  // namespace

void compare_scaling() {
  const Clip clip{vtest().every(10).frames};
  struct Way {
    const char* name;
    int streams, threads_each;
    double least = INFINITY;
  };
  std::vector<Way> ways = {{"one thread", 1, 1},
                           {"two threads", 1, 2},
                           {"two streams, one thread each", 2, 1},
                           {"eight streams, default threads", 8, 0}};
  // They take turns, so that a slow spell of the machine meets them all.
  for (int round = 0; round < 5; ++round) {
    for (Way& way : ways) way.least = std::min(way.least, run_streams(clip, way.streams, way.threads_each));
  }
  Table threads("`person` on `vtest.avi`, time a frame");
  for (const Way& way : ways) threads.add(way.name, {way.least});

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
