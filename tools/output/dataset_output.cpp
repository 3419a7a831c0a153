#include "output/dataset_output.h"

#include <fmt/core.h>

#include "console/console.h"
#include "console/descriptor.h"

namespace subcat::tool {

void require_new_folder(const Path& folder) {
  if (folder.empty()) throw Error("name the folder to write, with -o");
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error(folder, "is not a new or empty folder, so nothing is written there");
}

void report_losses(const train::Dataset& dataset, train::ExportFormat format) {
  for (const std::string& loss : train::losses_of(dataset, format)) report_error(loss.c_str());
}

void publish_dataset(const train::Dataset& dataset, const std::vector<train::Class>& classes,
                     train::ExportFormat format, const Path& folder) {
  require_new_folder(folder);
  const Path staging = folder / fmt::format(".subcat-{}", getpid());
  std::error_code error;
  const bool made = fs::create_directories(folder, error);
  if (error) throw write_error(folder, error.value());
  try {
    train::write_dataset(dataset, classes, format, staging);
  } catch (const Error&) {
    fs::remove_all(made ? folder : staging, error);
    throw;
  }
  for (const Path& entry : Paths(fs::directory_iterator(staging), {}))
    fs::rename(entry, folder / entry.filename());
  fs::remove(staging);
  report_losses(dataset, format);
}

}  // namespace subcat::tool
