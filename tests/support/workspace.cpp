#include "workspace.h"

#include <glib.h>
#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "io/files.h"
#include "subcat/error.h"

namespace subcat::test {

std::string contents(const std::filesystem::path& file) { return read_file(file, size_t{1} << 30); }

std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> records;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) records.push_back(Json::parse(line));
  return records;
}

std::string error_of(const std::function<void()>& action) try {
  action();
  return "no error";
} catch (const Error& error) {
  return error.what();
}

Workspace::Workspace() {
  g_autofree char* made = g_dir_make_tmp("subcat-test-XXXXXX", nullptr);
  folder_ = made;
  // Readers look for pictures beside a data set too, so it must not lie among other people's files.
  create_directories(folder_ / "inside/here");
  current_path(folder_ / "inside/here");
}

Workspace::~Workspace() {
  std::error_code ignored;
  current_path(before_, ignored);
  remove_all(folder_, ignored);
}

void Workspace::write(const std::filesystem::path& file, const std::string& bytes) {
  create_directories(absolute(file).parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
}

Finished Workspace::shell(const std::string& command) {
  std::array<const char*, 6> words = {"bash", "-o", "pipefail", "-c", command.c_str(), nullptr};
  g_autofree char* out = nullptr;
  g_autofree char* err = nullptr;
  int status = 0;
  if (!g_spawn_sync(nullptr, const_cast<char**>(words.data()), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                    &out, &err, &status, nullptr)) {
    throw Error("bash cannot be started");
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out, err};
}

std::string Workspace::output_of(const std::string& command) {
  const Finished finished = shell(command);
  EXPECT_EQ(finished.status, 0) << command << '\n' << finished.err;
  return finished.out;
}

std::string Workspace::failure_of(const std::string& command) {
  const Finished finished = shell(command);
  EXPECT_NE(finished.status, 0) << command;
  EXPECT_THAT(finished.err, testing::Not(testing::ContainsRegex("Sanitizer|runtime error|terminate called")));
  return finished.err;
}

}  // namespace subcat::test
