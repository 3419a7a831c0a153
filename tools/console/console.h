// Results go to standard output; everything else goes to standard error.
#pragma once

#include <string>
#include <vector>

#include "subcat/dataset.h"
#include "subcat/error.h"
#include "subcat/progress.h"

namespace subcat::tool {

/// Writes a line at once, so that a reader of the pipe is never behind. Throws Error if that fails.
void print_line(const std::string& line);
void flush_output();

void report_error(const char* message) noexcept;
/// The same, for a message that begins with a file's name.
void report(const Error& error) noexcept;
void report_skipped(const std::filesystem::path& file, const std::string& cause);

struct Warning {
  std::string message;
  std::string cause;  ///< Without the name of its file. Empty if that cannot be told apart.
};
/// The first thousand things that have been reported, for pages to repeat.
std::vector<Warning> warnings_so_far();

/// Lists up to `limit` problems under one heading.
void report_problems(const std::vector<train::Problem>& problems, size_t limit = 20);

/// Shows the step, the share done and the time left: in place on a terminal, else as occasional lines.
train::ProgressCallback show_progress();

/// `text` as one word for a POSIX shell.
std::string shell_word(const std::string& text);

/// A word that makes gst-launch-1.0 set `property` to `value`.
std::string launch_word(const std::string& property, const std::string& value);

/// "500MB", "1.5G" or "2", which is gigabytes. Throws Error for anything else, or too little to train in.
size_t parse_memory(const std::string& text);

}  // namespace subcat::tool
