#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <future>

#include "frames.h"
#include "io/files.h"
#include "subcat/error.h"
#include "subcat/evaluation.h"
#include "subcat/outputs.h"
#include "subcat/train.h"

namespace subcat::python {
namespace {

using namespace py::literals;
using Path = std::filesystem::path;

// Only the main thread hears Ctrl-C, so the work goes to another, which stops at its next report.
template <typename Work>
auto interruptibly(const py::object& progress, const Work& work) {
  struct Stopped {};
  std::atomic<bool> stop = false;
  std::mutex mutex;  // Guards `latest`.
  std::optional<std::pair<double, std::string>> latest;
  auto result = std::async(std::launch::async, work, [&](double done, const std::string& step) {
    const std::lock_guard lock(mutex);
    if (stop) throw Stopped();
    latest.emplace(done, step);
  });
  const auto is_ready = [&] {
    const py::gil_scoped_release released;
    return result.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
  };
  try {
    while (!is_ready()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      std::unique_lock lock(mutex);
      const auto report = std::exchange(latest, std::nullopt);
      lock.unlock();
      if (report && !progress.is_none()) progress(report->first, report->second);
    }
  } catch (...) {
    stop = true;
    while (!is_ready()) continue;
    throw;
  }
  return result.get();
}

py::object with_problems(const std::string& summary, const train::Dataset& dataset) {
  py::object report = py::module_::import("json").attr("loads")(summary);
  py::list problems;
  for (const train::Problem& problem : dataset.problems)
    problems.append(py::bytes(problem.describe()).attr("decode")("utf-8", "replace"));
  report["problems"] = problems;
  return report;
}

py::object train_model(const Path& data, const Path& output, const std::string& split,
                       std::vector<std::string> labels, float effort, const Path& start, int seed,
                       const py::object& progress) {
  if (!(effort >= 0.01F && effort <= 1000)) throw Error("the effort is from 0.01 to 1000");
  require_writable(output);
  require_replaceable(output, OutputKind::kModel);
  train::Dataset dataset;
  const Model model = interruptibly(progress, [&](const train::ProgressCallback& callback) {
    const train::TrainingOptions options{.labels = labels, .seed = seed, .effort = effort, .base = start};
    dataset = train::load_training_data({.datasets = {data}, .split = split}, options);
    return train::train_detector_on(dataset, options, callback);
  });
  save_model(model, output);
  return with_problems(train::summarize_training(model), dataset);
}

py::object evaluate_model(const Path& name, const Path& data, const std::string& split,
                          const py::object& progress) {
  train::Dataset dataset;
  const std::string summary = interruptibly(progress, [&](const train::ProgressCallback& callback) {
    const auto model = load_model(name);
    dataset = train::load_dataset(data, train::Split::for_testing(split));
    train::match_labels(*model, dataset);
    return train::summarize_evaluation(train::evaluate(model, dataset, {}, callback),
                                       train::count_trained_pictures(*model, dataset));
  });
  return with_problems(summary, dataset);
}

}  // namespace

void bind_training(py::module_& module) {
  module.def(
      "train", train_model, "data"_a, "output"_a, py::kw_only(), "split"_a = "",
      "labels"_a = std::vector<std::string>(), "effort"_a = 1, "start"_a = "base", "seed"_a = 0,
      "progress"_a = py::none(),
      "Trains a detector on a labelling tool's export, and writes it. Returns what `subcat train --json` "
      "prints, and\n"
      "the data's problems. progress is called with the share that is done, and the step. Ctrl-C stops it.");
  module.def("evaluate", evaluate_model, "model"_a, "data"_a, py::kw_only(), "split"_a = "",
             "progress"_a = py::none(),
             "Measures a detector. Returns what `subcat eval --json` prints, and the data's problems.");
}

}  // namespace subcat::python
