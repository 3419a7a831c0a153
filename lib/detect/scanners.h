#pragma once

#include <algorithm>
#include "subcat/model.h"

namespace subcat {

/// One scanner for each backend among some labels of a model, so that they share its work. It borrows the
/// model.
class Scanners : public Scanner {
 public:
  Scanners(const Model& model, std::vector<int> labels) {
    while (!labels.empty()) {
      const SharedBackend& backend = model.mixtures[labels[0]].backend;
      const auto others = std::stable_partition(
          labels.begin(), labels.end(), [&](int label) { return model.mixtures[label].backend == backend; });
      scanners_.push_back(backend->make_scanner(model, {labels.begin(), others}));
      labels.erase(labels.begin(), others);
    }
  }

  void scan(const ScanRequest& request, std::vector<Candidate>& found) override {
    for (const auto& scanner : scanners_) scanner->scan(request, found);
  }

 private:
  std::vector<std::unique_ptr<Scanner>> scanners_;
};

}  // namespace subcat
