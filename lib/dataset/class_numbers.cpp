#include "subcat/dataset.h"

#include "dataset/layouts.h"
#include "dataset/splits.h"
#include "io/text.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

class ClassTable {
 public:
  void add(const Dataset& split) {
    const bool is_first = by_id_.empty();  // Its list stays whole, even if it has a name twice.
    for (const auto& [label, id] : split.classes) {
      // Splits that were exported apart may disagree.
      const bool is_new = numbered_.insert(key_of(label)).second || is_first;
      if (is_new && !by_id_.emplace(id, plain_label(label)).second)
        unnumbered_.emplace(key_of(label), plain_label(label));
    }
    std::set<std::string> used;
    for (const Picture& picture : split.pictures) {
      for (const Object& object : picture.objects) used.insert(object.label);
    }
    for (const std::string& label : used) {
      if (!label.empty() && !numbered_.contains(key_of(label)))
        unnumbered_.emplace(key_of(label), plain_label(label));
    }
  }

  std::vector<Class> classes() {
    constexpr size_t kMostDigits = 4;
    for (const auto& entry : by_id_) unnumbered_.erase(key_of(entry.second));
    // Without a list of names, the labels are the numbers.
    const auto is_number = [](const auto& entry) {
      return entry.first.size() <= kMostDigits &&
             entry.first.find_first_not_of("0123456789") == std::string::npos &&
             std::to_string(std::stoi(entry.first)) == entry.first;
    };
    if (by_id_.empty() && std::ranges::all_of(unnumbered_, is_number)) {
      for (const auto& entry : std::exchange(unnumbered_, {})) {
        for (int number = static_cast<int>(by_id_.size()); number <= std::stoi(entry.first); ++number)
          by_id_[number + 1] = std::to_string(number);
      }
    }
    std::vector<Class> all;
    all.reserve(by_id_.size() + unnumbered_.size());
    for (const auto& [id, label] : by_id_) all.push_back({label, id});
    for (const auto& entry : unnumbered_) all.push_back({entry.second, all.empty() ? 1 : all.back().id + 1});
    return all;
  }

 private:
  static std::string key_of(const std::string& label) { return folded(plain_label(label)); }

  std::map<int64_t, std::string> by_id_;
  std::set<std::string> numbered_;
  std::map<std::string, std::string> unnumbered_;
};

}  // namespace

std::vector<Class> classes_of_all_splits(const std::filesystem::path& path, const Dataset& dataset) {
  std::vector<std::string> splits = dataset.other_splits;
  splits.push_back(dataset.split);
  std::ranges::sort(
      splits, {}, [](const std::string& name) { return std::pair(canonical_split(name) != "train", name); });
  ClassTable table;
  for (const std::string& split : splits) {
    try {
      table.add(split == dataset.split
                    ? dataset
                    : read_annotations(dataset.unpacked.empty() ? path : *dataset.unpacked[0], {split}));
    } catch (const Error&) {
      continue;  // A split that cannot be read cannot be converted either.
    }
  }
  return table.classes();
}

}  // namespace subcat::train
