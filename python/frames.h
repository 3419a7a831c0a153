// Python's pictures as the library's.
#pragma once

#include <pybind11/numpy.h>

#include <filesystem>
#include <optional>

#include "picture/stored_picture.h"
#include "subcat/redaction.h"

namespace subcat::python {

namespace py = pybind11;

/// An array or a file. It borrows an array's pixels wherever their strides allow. Make and destroy it with
/// the GIL.
class Frame {
 public:
  /// Throws Error for an array that is no picture, or an unknown order.
  Frame(const py::object& source, const std::string& order);

  /// Decodes a file, which needs no GIL.
  void load(bool color, const train::Reduction& reduction = {});
  const FrameView& view() const { return view_; }
  cv::Size size() const { return size_; }  ///< Before any reduction.
  int reduction() const { return decoded_.reduction; }

 private:
  py::array array_;
  std::optional<std::filesystem::path> path_;
  train::StoredPicture decoded_;
  FrameView view_;
  cv::Size size_;
};

/// Each channel of a writable array.
std::vector<Component> components_of(py::array& array);

void bind_detection(py::module_& module);
void bind_redaction(py::module_& module);
void bind_tracking(py::module_& module);
void bind_training(py::module_& module);

/// What Python sees of one frame's results.
struct Found {
  Detections detections;
  std::shared_ptr<const Model> model;
  cv::Size size;
};

}  // namespace subcat::python
