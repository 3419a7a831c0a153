#include "dataset/splits.h"

#include <fmt/format.h>

#include "io/text.h"

namespace subcat::train {
namespace {

const std::map<std::string, std::string>& usual_splits() {
  static const std::map<std::string, std::string> spellings = {
      {"train", "train"}, {"training", "train"}, {"trainval", "trainval"}, {"val", "val"},
      {"valid", "val"},   {"validation", "val"}, {"test", "test"},         {"testing", "test"}};
  return spellings;
}

}  // namespace

std::string canonical_split(const std::string& name) {
  const auto usual = usual_splits().find(folded(name));
  return usual == usual_splits().end() ? folded(name) : usual->second;
}

std::string split_in(const std::string& name) {
  std::string letters = folded(name);
  std::ranges::replace_if(
      letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  std::string found;
  for (const std::string& word : words_of(letters, " ")) {
    if (!usual_splits().contains(word)) continue;
    if (!found.empty() && canonical_split(found) != canonical_split(word)) return {};
    found = word;
  }
  return found;
}

std::optional<std::string> choose_split(const Split& split, const std::vector<std::string>& available,
                                        const std::filesystem::path& source) {
  for (const std::string& wanted : split.name.empty() ? split.preferred : std::vector{split.name}) {
    for (const std::string& name : available) {
      if (canonical_split(name) == canonical_split(wanted)) return name;
    }
  }
  if (split.name.empty()) return std::nullopt;
  throw MissingSplitError(
      source, fmt::format("has no split \"{}\"; it has: {}", split.name, fmt::join(available, ", ")));
}

void note_split(Dataset& dataset, const std::string& chosen, std::vector<std::string> available) {
  dataset.split = chosen;
  std::erase_if(available, [&](const std::string& name) {
    return chosen.empty() || name == chosen || split_in(name).empty() || split_in(name) != folded(name) ||
           folded(name) == "trainval";
  });
  dataset.other_splits = std::move(available);
}

}  // namespace subcat::train
