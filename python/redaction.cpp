#include <fmt/format.h>
#include <pybind11/stl.h>

#include "frames.h"
#include "subcat/error.h"
#include "subcat/redactor.h"

namespace subcat::python {
namespace {

using namespace py::literals;

RedactionMethod method_called(const std::string& name) {
  if (name == "pixelate") return RedactionMethod::kPixelate;
  if (name == "blur") return RedactionMethod::kBlur;
  if (name == "fill") return RedactionMethod::kFill;
  throw Error(fmt::format("the method \"{}\" is not pixelate, blur or fill", name));
}

void hide(const std::vector<Component>& components, const std::vector<Box>& areas, RedactionMethod method) {
  const py::gil_scoped_release released;
  for (const Component& component : components) {
    for (const Box& area : areas) redact(component, area, method);
  }
}

py::array redact_array(py::array frame, const Found& found, const std::string& method, double margin) {
  if (!(margin >= 0)) throw Error("the margin must not be negative");
  const std::vector<Component> components = components_of(frame);
  if (cv::Size(components[0].width, components[0].height) != found.size)
    throw Error(fmt::format("the objects were found in a frame of another size, {}x{}", found.size.width,
                            found.size.height));
  Cover cover;
  cover.add(*found.model, found.detections);
  hide(components, in_hiding_order(cover.areas(found.size.width, found.size.height, margin)),
       method_called(method));
  return frame;
}

// It keeps a copy of each frame until that is decided, as a caller may use its array again.
class FrameRedactor {
 public:
  FrameRedactor(std::vector<std::string> models, const std::vector<std::string>& labels,
                const std::string& method)
      : redactor_(std::move(models), labels), method_(method_called(method)) {}

  py::list push(const py::array& frame, double seconds, const std::string& order) {
    if (!std::isfinite(seconds)) throw Error("the time must be a finite number of seconds");
    redactor_.analyze(Frame(frame, order).view(), seconds);
    waiting_.emplace_back(seconds, frame.attr("copy")());
    return release_before(seconds - Redactor::kLookahead);
  }

  py::list finish() {
    py::list rest = release_before(INFINITY);
    redactor_.begin();
    return rest;
  }

 private:
  py::list release_before(double seconds) {
    py::list frames;
    for (; !waiting_.empty() && waiting_.front().first < seconds; waiting_.pop_front()) {
      hide(components_of(waiting_.front().second), redactor_.decide().areas, method_);
      frames.append(waiting_.front().second);
    }
    return frames;
  }

  Redactor redactor_;
  RedactionMethod method_;
  std::deque<std::pair<double, py::array>> waiting_;
};

}  // namespace

void bind_redaction(py::module_& module) {
  module.def("redact", redact_array, py::arg("frame").noconvert(), "found"_a, "method"_a = "pixelate",
             "margin"_a = kRedactionMargin,
             "Hides the objects, and likely weaker ones, in the array itself, and returns it.");
  py::class_<FrameRedactor>(module, "Redactor",
                            "Hides objects in a run of frames, by the policy of `subcat redact`.")
      .def(py::init<std::vector<std::string>, const std::vector<std::string>&, const std::string&>(),
           py::kw_only(), "models"_a = std::vector<std::string>(), "labels"_a = std::vector<std::string>(),
           "method"_a = "pixelate", "By default it hides faces.")
      .def("push", &FrameRedactor::push, py::arg("frame").noconvert(), "seconds"_a, "order"_a = "rgb",
           "Takes the next frame, and returns redacted copies of those that are a second older.")
      .def("finish", &FrameRedactor::finish,
           "Returns the rest, and makes it ready for another picture or video.");
}

}  // namespace subcat::python
