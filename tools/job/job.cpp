#include "job/job.h"

#include <fmt/core.h>

#include <future>
#include <set>

#include "console/interruption.h"
#include "job/runner.h"
#include "output/picture_output.h"
#include "video/camera_pipeline.h"
#include "video/containers.h"

namespace subcat::tool {
namespace {

bool goes_into_folder(const JobOptions& options) {
  std::error_code ignored;
  return options.inputs.size() > 1 || options.inputs[0].in_folder ||
         fs::is_directory(options.output, ignored) || !options.output.has_filename();
}

// In a folder a file keeps its name, with an extension added if that is not of a format that can be written.
Path output_for(const JobOptions& options, const Input& input) {
  if (options.output.empty() || !goes_into_folder(options)) return options.output;
  Path output = options.output / input.name;
  if (input.kind == MediaKind::kPicture) return names_a_picture_format(output) ? output : output += ".png";
  return names_a_container(output) ? output : output += ".webm";
}

void name_cameras(JobOptions& options) {
  if (options.names.size() > options.inputs.size()) throw Error("there are more --name options than cameras");
  std::set<std::string> names;
  for (Input& camera : options.inputs) {
    const size_t index = names.size();
    const std::string name =
        index < options.names.size() ? options.names[index] : fmt::format("camera{}", index + 1);
    if (name.empty() || !names.insert(name).second)
      throw Error(fmt::format("each camera needs a name of its own, and \"{}\" is not", name));
    camera.name = safe_name(name) + ".mkv";
    camera.camera = name;
    camera.mode = options.camera_mode;
  }
}

void guard_outputs(const JobOptions& options, const std::vector<Input>& inputs,
                   std::span<const std::unique_ptr<Task>> tasks) {
  OutputGuard guard(options.overwrite ? OutputGuard::Overwrite::kYes : OutputGuard::Overwrite::kNo);
  tasks[0]->name_inputs(guard);
  for (const Input& input : inputs) guard.reads(input.path);
  guard.writes_standard_output();
  // A log may also go to a pipe or a device.
  if (!fs::is_other(options.log)) guard.writes_document(options.log, options.log_kind);
  for (const auto& task : tasks) task->name_outputs(guard);
  if (options.output.empty()) return;
  if (goes_into_folder(options) && fs::exists(options.output) && !fs::is_directory(options.output))
    throw Error(options.output, "is a file, but a folder or several inputs need a folder as their output");
  for (const Input& input : inputs) {
    if (std::error_code ignored; input.live || input.address || fs::exists(input.file(), ignored))
      guard.writes_media(input.output, input.live);
  }
}

}  // namespace

void JobOptions::find_inputs() {
  if (!ca_file.empty()) require_certificates(ca_file);
  inputs = list_inputs(arguments, ca_file);
  if (std::ranges::count(inputs, !is_live(), &Input::live) > 0)
    throw Error("files and cameras cannot be in one job");
  if (is_live()) return name_cameras(*this);
  if (names.size() > 1) throw Error("files take one --name, for all of them");
  for (Input& input : inputs) input.camera = names.empty() ? std::nullopt : std::optional(names[0]);
}

int run_job(const JobOptions& options, const TaskMaker& make_task) {
  const bool live = options.is_live();
  std::vector<std::unique_ptr<Task>> tasks;
  std::vector<Input> inputs = options.inputs;
  for (Input& input : inputs) {
    input.output = output_for(options, input);
    if (live || tasks.empty()) tasks.push_back(make_task(input));
  }
  guard_outputs(options, inputs, tasks);

  const InterruptionScope scope;
  Log log(options.log, live);
  const bool into_folder = goes_into_folder(options);
  if (!live) return Runner(options, into_folder, *tasks[0], log).run(inputs);
  // A camera's job ends only by a fault that waiting will not mend, and a service should then fail as a
  // whole.
  const auto watch = [&](size_t i) {
    try {
      const int status = Runner(options, into_folder, *tasks[i], log).run({&inputs[i], 1});
      if (status != 0) stop_all();
      return status;
    } catch (...) {
      stop_all();
      throw;
    }
  };
  std::vector<std::future<int>> cameras;
  cameras.reserve(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) cameras.push_back(std::async(std::launch::async, watch, i));
  int status = 0;
  for (std::future<int>& camera : cameras) status |= camera.get();
  return status;
}

}  // namespace subcat::tool
