#pragma once

#include <filesystem>

#include "subcat/train.h"

namespace subcat::train {

/// The results of finished steps, so that an interrupted run can go on. Each step starts from nothing but the
/// result of the one before, so a resumed run gives the same model.
class Checkpoints {
 public:
  /// An empty `folder` keeps nothing. Only results with the same `fingerprint` of data and options are found.
  Checkpoints(std::filesystem::path folder, std::string fingerprint);

  /// Empty if the step is missing or damaged.
  std::vector<Mixture> load(const std::string& label, const std::string& step) const;
  /// The mixtures are all of one label.
  void save(std::vector<Mixture> mixtures, const std::string& step) const;

  /// The same for a step whose result is plain bytes. They are empty if the step is missing or damaged.
  std::string load_bytes(const std::string& step) const;
  void save_bytes(const std::string& bytes, const std::string& step) const;

 private:
  std::filesystem::path file(const std::string& label, const std::string& step) const;

  std::filesystem::path folder_;
  std::string fingerprint_;
};

/// A digest of the pictures' names, sizes and times, and of all boxes.
std::string fingerprint(const Dataset& dataset);

}  // namespace subcat::train
