#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sections.h"

int main(int argc, char** argv) try {
  using namespace subcat::bench;
  struct Section {
    std::string name;
    void (*run)();
  };
  const std::vector<Section> sections = {
      {"hog", compare_features},    {"detection", compare_detectors},
      {"network", show_network},    {"reuse", compare_reuse},
      {"scaling", compare_scaling}, {"stages", show_stages},
      {"scenes", compare_scenes},   {"training", compare_training},
      {"cascade", compare_cascade}, {"adaptation", show_adaptation},
      {"live", show_live},          {"boxes", compare_data_sizes},
      {"objects", show_objects},    {"subcategories", compare_subcategories}};
  const std::set<std::string> asked(argv + 1, argv + argc);
  for (const std::string& name : asked) {
    if (std::any_of(sections.begin(), sections.end(),
                    [&](const Section& section) { return section.name == name; }))
      continue;
    fmt::print(stderr, "There is no section \"{}\". There are:\n  rivals\n  jobs\n  neon\n", name);
    for (const Section& section : sections) fmt::print(stderr, "  {}\n", section.name);
    return 2;
  }
  cv::setNumThreads(0);
  for (const Section& section : sections) {
    if (asked.contains(section.name)) section.run();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
