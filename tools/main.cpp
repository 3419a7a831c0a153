#include <fmt/core.h>

#include <csignal>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "commands/commands.h"
#include "console/address.h"
#include "console/console.h"
#include "console/interruption.h"

namespace subcat::tool {
namespace {

// CLI11 would say only that a subcommand is required.
void require_known(const CLI::App& app, const std::string& name) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == name) return;
    if (!command->get_group().empty()) names += (names.empty() ? "" : ", ") + command->get_name();
  }
  throw CLI::ParseError(fmt::format("subcat: \"{}\" is not a command. They are: {}", name, names),
                        CLI::ExitCodes::RequiredError);
}

// Last first, as CLI11 takes them. It would read a file's name in brackets as a list.
std::vector<std::string> arguments_of(int argc, char** argv) {
  std::vector<std::string> words(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']') && std::filesystem::exists(word)) word.insert(0, "./");
  }
  return words;
}

int execute(int argc, char** argv) {
  CLI::App app("Train and run object detectors and scene classifiers.", "subcat");
  app.set_version_flag("--version", SUBCAT_VERSION);
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  for (const auto add : kCommands) add(app);
  if (argc == 1) return app.exit(CLI::CallForHelp()) + 1;
  try {
    if (argv[1][0] != '-') require_known(app, argv[1]);
    app.parse(arguments_of(argc, argv));
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    std::cerr << without_secrets(complaint.str());
    return status;
  }
  return 0;
}

}  // namespace
}  // namespace subcat::tool

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  int status = 1;
  try {
    cv::setNumThreads(0);  // The work is shared out above OpenCV.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    status = subcat::tool::execute(argc, argv);
  } catch (const std::exception& error) {
    subcat::tool::report_error(error.what());
  }
  return subcat::tool::interrupted() ? subcat::tool::interrupted_status() : status;
}
