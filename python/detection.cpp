#include <fmt/format.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <mutex>

#include "frames.h"
#include "subcat/error.h"
#include "subcat/scene_classifier.h"

namespace subcat::python {
namespace {

using namespace py::literals;
using Path = std::filesystem::path;

// Python's threads may share it.
class SharedDetector {
 public:
  SharedDetector(const Path& model, const ScanOptions& scan, const NmsOptions& nms)
      : detector_(load_model(model), scan), nms_(nms) {}

  Found detect(const py::object& source, const std::string& order) {
    Frame frame(source, order);
    const py::gil_scoped_release released;
    frame.load(detector_.needs_color(), [&](cv::Size size) { return detector_.reduction_for(size.height); });
    const std::lock_guard lock(mutex_);
    return {detector_.find(frame.view(), nms_, {frame.reduction(), frame.size().width, frame.size().height}),
            detector_.model(), frame.size()};
  }

  const std::vector<std::string>& labels() const { return detector_.labels(); }

 private:
  std::mutex mutex_;
  Detector detector_;
  NmsOptions nms_;
};

template <typename T>
py::array_t<T> column(const Found& found, T Detection::*member) {
  py::array_t<T> values(std::ssize(found.detections.accepted));
  std::ranges::transform(found.detections.accepted, values.mutable_data(), member);
  return values;
}

py::array_t<float> corners_of(const Found& found) {
  py::array_t<float> corners({std::ssize(found.detections.accepted), ptrdiff_t{4}});
  float* out = corners.mutable_data();
  for (const Detection& object : found.detections.accepted)
    out = std::ranges::copy(std::array{object.box.x, object.box.y, object.box.right(), object.box.bottom()},
                            out)
              .out;
  return corners;
}

std::vector<std::string> labels_of(const Found& found) {
  std::vector<std::string> labels;
  std::ranges::transform(found.detections.accepted, std::back_inserter(labels), &Detection::label);
  return labels;
}

py::object to_supervision(const Found& found) {
  const bool tracked = std::ranges::any_of(found.detections.accepted, &Detection::track);
  const py::object names = py::module_::import("numpy").attr("array")(labels_of(found), "dtype"_a = "str");
  return py::module_::import("supervision")
      .attr("Detections")(
          "xyxy"_a = corners_of(found), "confidence"_a = column(found, &Detection::confidence),
          "class_id"_a = column(found, &Detection::label_id),
          "tracker_id"_a = tracked ? py::object(column(found, &Detection::track)) : py::none(),
          "data"_a = py::dict("class_name"_a = names));
}

void bind_found(py::module_& module) {
  py::class_<Found>(module, "Detections", "The objects in one frame, most confident first.")
      .def("__len__", [](const Found& found) { return found.detections.accepted.size(); })
      .def("__repr__",
           [](const Found& found) {
             return fmt::format("<subcat.Detections: {}>", fmt::join(labels_of(found), ", "));
           })
      .def_property_readonly("xyxy", corners_of,
                             "Left, top, right and bottom in pixels, a row for each object.")
      .def_property_readonly(
          "confidence", [](const Found& found) { return column(found, &Detection::confidence); },
          "Each one's probability of being right.")
      .def_property_readonly("labels", labels_of, "Each one's label.")
      .def_property_readonly(
          "label_ids", [](const Found& found) { return column(found, &Detection::label_id); },
          "Each label's index in the model.")
      .def_property_readonly(
          "tracks", [](const Found& found) { return column(found, &Detection::track); },
          "Ids from 1, or 0 before a Tracker.")
      .def_property_readonly(
          "predicted", [](const Found& found) { return column(found, &Detection::predicted); },
          "Whether a box is the Tracker's estimate, with no detection behind it.")
      .def("to_supervision", to_supervision, "The same as supervision.Detections, which must be installed.");
}

void bind_scenes(py::module_& module) {
  py::class_<Scene>(module, "Scene", "What a frame shows.")
      .def_readonly("label", &Scene::label, "The decision, or \"unknown\".")
      .def_property_readonly(
          "confidence", [](const Scene& scene) { return scene.scores.at(0).confidence; },
          "That of the best label.")
      .def_property_readonly(
          "scores",
          [](const Scene& scene) {
            py::dict scores;
            for (const SceneScore& score : scene.scores) scores[py::str(score.label)] = score.confidence;
            return scores;
          },
          "Each label's confidence, best first.")
      .def("__repr__", [](const Scene& scene) { return fmt::format("<subcat.Scene: {}>", scene.label); });
  py::class_<SceneClassifier>(module, "SceneClassifier", "Labels whole frames.")
      .def(py::init([](const Path& model, const std::string& region) {
             return SceneClassifier(load_scene_model(model), region);
           }),
           "model"_a = "scenes15", py::kw_only(), "region"_a = "",
           "Takes a file, or the name of a bundled model.")
      .def(
          "classify",
          [](const SceneClassifier& classifier, const py::object& source, const std::string& order) {
            Frame frame(source, order);
            const py::gil_scoped_release released;
            frame.load(classifier.needs_color());
            return classifier.read(frame.view()).decide();
          },
          "frame"_a, "order"_a = "rgb", "Takes a frame as Detector.detect does.");
}

}  // namespace

void bind_detection(py::module_& module) {
  bind_found(module);
  bind_scenes(module);
  const auto make = [](const std::optional<Path>& model, std::optional<double> threshold,
                       std::vector<std::string> labels, int min_height, int max_height, std::string region,
                       std::string mask, double iou_threshold, int max_detections, int threads) {
    if (threshold && !(*threshold >= 0 && *threshold <= 1))
      throw Error("the threshold is a probability, from 0 to 1");
    const Path name = model.value_or(bundled_model_for(labels));
    return std::make_unique<SharedDetector>(
        name,
        ScanOptions{std::move(labels), min_height, max_height, threads, false, std::move(region),
                    std::move(mask)},
        NmsOptions{threshold.value_or(NmsOptions::kModelThreshold), iou_threshold, max_detections});
  };
  py::class_<SharedDetector>(module, "Detector", "Finds objects. Threads may share one, but then take turns.")
      .def(py::init(make), "model"_a = py::none(), "threshold"_a = py::none(), py::kw_only(),
           "labels"_a = std::vector<std::string>(), "min_height"_a = 0, "max_height"_a = 0, "region"_a = "",
           "mask"_a = "", "iou_threshold"_a = NmsOptions().iou_threshold,
           "max_detections"_a = NmsOptions().max_detections, "threads"_a = 0,
           "Takes a file, or the name of a bundled model; by default the one for the labels. The options are "
           "those of `subcat detect`.")
      .def_property_readonly("labels", &SharedDetector::labels, "What it looks for.")
      .def("detect", &SharedDetector::detect, "frame"_a, "order"_a = "rgb",
           "Takes a picture's path, or an array of uint8: grey, or with 3 or 4 channels in the order \"rgb\" "
           "or \"bgr\".");
}

}  // namespace subcat::python
