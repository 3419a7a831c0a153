// Each file in this folder is one subcommand: a struct of its arguments, `declare`, which binds the options
// to them, and `run`, which throws Error or returns the exit status.
#pragma once

#include <tbb/global_control.h>

#include <CLI/CLI.hpp>
#include <array>

#include "console/console.h"

namespace subcat::tool {

void add_detect(CLI::App& app);
void add_redact(CLI::App& app);
void add_count(CLI::App& app);
void add_classify(CLI::App& app);
void add_train(CLI::App& app);
void add_train_scene(CLI::App& app);
void add_calibrate(CLI::App& app);
void add_eval(CLI::App& app);
void add_check(CLI::App& app);
void add_convert(CLI::App& app);
void add_inspect(CLI::App& app);
void add_merge(CLI::App& app);
void add_reference(CLI::App& app);

/// In the order of the help.
inline constexpr std::array kCommands = {
    add_detect, add_redact, add_count,   add_classify, add_train, add_train_scene, add_calibrate,
    add_eval,   add_check,  add_convert, add_inspect,  add_merge, add_reference};

template <typename Arguments>
void add_command(CLI::App& parent, const char* name, const char* summary,
                 void (*declare)(CLI::App&, Arguments&), int (*run)(const Arguments&)) {
  static constexpr int kMostThreads = 256;
  const auto arguments = std::make_shared<Arguments>();
  const auto threads = std::make_shared<int>(0);
  CLI::App& app = *parent.add_subcommand(name, summary);
  app.add_option("--threads", *threads, "The most threads to use; 0 for one a core")
      ->check(CLI::Range(0, kMostThreads));
  declare(app, *arguments);
  app.callback([=] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                    *threads > 0 ? *threads : kMostThreads);
    if constexpr (requires { arguments->job; }) arguments->job.find_inputs();
    const int status = run(*arguments);
    flush_output();
    if (status != 0) throw CLI::RuntimeError(status);
  });
}

}  // namespace subcat::tool
