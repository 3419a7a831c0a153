#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sections.h"

int main(int argc, char** argv) try {
  using namespace subcat::bench;
  struct Section {
    std::string name;
    void (*run)();
    bool by_default;
  };
  const std::vector<Section> sections = {
      {"hog", compare_features, true},      {"detection", compare_detectors, true},
      {"accuracy", compare_accuracy, true}, {"reuse", compare_reuse, true},
      {"scaling", compare_scaling, true},   {"stages", show_stages, true},
      {"scenes", compare_scenes, true},     {"training", compare_training, true},
      {"cascade", compare_cascade, false},  {"adaptation", show_adaptation, false},
      {"live", show_live, false},           {"boxes", compare_data_sizes, false},
      {"objects", show_objects, false},     {"subcategories", compare_subcategories, false}};
  const std::set<std::string> asked(argv + 1, argv + argc);
  for (const std::string& name : asked) {
    if (std::any_of(sections.begin(), sections.end(),
                    [&](const Section& section) { return section.name == name; }))
      continue;
    fmt::print(stderr, "There is no section \"{}\". There are:\n", name);
    for (const Section& section : sections)
      fmt::print(stderr, "  {}{}\n", section.name, section.by_default ? "" : " (slow; only if named)");
    return 2;
  }
  cv::setNumThreads(0);
  for (const Section& section : sections) {
    if (asked.empty() ? section.by_default : asked.contains(section.name)) section.run();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
