// The network alone, and the tracker.
#include <fmt/core.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include "detect/net/network.h"
#include "picture/image_file.h"
#include "rivals.h"
#include "sections.h"
#include "subcat/tracker.h"

namespace subcat::bench {

void show_network() {
  constexpr int kRepeats = 300;
  const RgbImage picture = resized_rgb(train::as_frame(vga().frames[0].color), 640, 480);
  const double peak = peak_byte_products();
  fmt::print(
      "\n| One level of 640x480 | ms | G multiply-adds/s | share of the peak, {:.0f} |\n|---|--:|--:|--:|\n",
      peak / 1e9);
  const auto row = [&](const char* name, bool widest) {
    const auto model = load_model(name);
    const net::Network& network = *net::as_network(model->mixtures[0].backend);
    std::vector<net::Map> maps;
    network.run(picture, maps);
    const double seconds = tbb::task_arena(1).execute([&] {
      return seconds_of([&] {
               for (int i = 0; i < kRepeats; ++i) network.run(picture, maps);
             }) /
             kRepeats;
    });
    double work = 0;
    for (size_t i = 0; i < maps.size(); ++i)
      work += static_cast<double>(network.layers()[i].weights.size()) * maps[i].columns * maps[i].rows;
    fmt::print("| `{}`{} | {:.2f} | {:.0f} | {} |\n", name, widest ? "" : ", AVX2 only", 1000 * seconds,
               work / seconds / 1e9,
               widest && peak > 0 ? fmt::format("{:.0f}%", 100 * work / seconds / peak) : "");
  };
  for (const char* name : {"person", "voc20", "coco"}) row(name, true);
  if ((hwy::SupportedTargets() & HWY_AVX3_DL) != 0) {
    hwy::SetSupportedTargetsForTest(HWY_AVX2);
    row("person", false);
    hwy::SetSupportedTargetsForTest(0);
  }

  Table whole("A 640x480 frame in BGR");
  for (const char* name : {"person", "face", "voc20", "coco"})
    whole.add(fmt::format("`{}`", name), measure(vga(), detector(name, {.threads = 1}, {})));
  Tracker tracker;
  int frame = 0;
  whole.add("tracking 20 objects", measure(vga(), [&](const Still& still) {
              Detections found;
              for (int i = 0; i < 20; ++i)
                found.accepted.push_back(
                    {.confidence = 0.9F,
                     .box = {static_cast<float>(i % 10 * 50 + frame), i < 10 ? 60.F : 260.F, 40, 110}});
              tracker.update(found, train::as_frame(still.color), ++frame / 25.0);
              return tracker.objects_at(frame / 25.0, 640, 480);
            }));
}

}  // namespace subcat::bench
