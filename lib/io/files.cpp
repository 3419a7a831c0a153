#include "io/files.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <glib.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "subcat/error.h"

namespace subcat {
namespace fs = std::filesystem;

std::string read_file(const fs::path& path, size_t max_bytes) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) throw Error(path, error.message());
  if (size > max_bytes) throw Error(path, fmt::format("larger than the limit of {} MB", max_bytes >> 20));
  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) throw Error(path, g_strerror(errno));
  return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  require_writable(path);
  g_autoptr(GError) error = nullptr;
  const auto flags =
      static_cast<GFileSetContentsFlags>(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE);
  // Resolving links first replaces their target and keeps the link.
  if (!g_file_set_contents_full(fs::weakly_canonical(path).c_str(), bytes.data(), std::ssize(bytes), flags,
                                0666, &error)) {
    throw Error(path, error->message);
  }
}

fs::path library_folder() {
  static const char here = 0;
  Dl_info library{};
  dladdr(&here, &library);
  return fs::path(library.dli_fname).parent_path();
}

const void* load_module(const char* file, const char* symbol) {
  void* opened = dlopen((library_folder() / file).c_str(), RTLD_LAZY);
  if (!opened) throw std::runtime_error(dlerror());
  return dlsym(opened, symbol);
}

void require_writable(const fs::path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    throw Error(path, "cannot be written: not a regular file");
  if (access(fs::absolute(path).parent_path().c_str(), W_OK) != 0) {
    throw Error(path, fmt::format("cannot be written: {}", g_strerror(errno)));
  }
}

}  // namespace subcat
