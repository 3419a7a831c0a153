#include "dataset/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <glib.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <fstream>

#include "subcat/error.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "subcat-unzipped-";

// A folder is locked while its process lives.
int lock_folder(const fs::path& folder) {
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
  close(lock);
  return -1;
}

void remove_folder(const fs::path& folder, int lock) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  close(lock);
}

// The set lies a level down, so that a search beside it meets nothing.
std::shared_ptr<const fs::path> make_folder(const fs::path& zip) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(g_get_tmp_dir(), ignored)) {
    if (!entry.path().filename().string().starts_with(kPrefix) || fs::is_empty(entry.path(), ignored))
      continue;
    if (const int lock = lock_folder(entry.path()); lock >= 0) remove_folder(entry.path(), lock);
  }
  std::string name = fs::absolute(g_get_tmp_dir()) / fmt::format("{}XXXXXX", kPrefix);
  if (!g_mkdtemp(name.data()))
    throw Error(zip, fmt::format("cannot be unpacked in {}: {}", g_get_tmp_dir(), g_strerror(errno)));
  const auto remove = [name, lock = lock_folder(name)](const fs::path* folder) {
    remove_folder(name, lock);
    delete folder;
  };
  std::shared_ptr<const fs::path> folder(new fs::path(fs::path(name) / "zip"), remove);
  fs::create_directory(*folder);
  return folder;
}

class ZipReader {
 public:
  explicit ZipReader(fs::path zip) : path_(std::move(zip)) {
    archive_read_support_format_zip_seekable(archive_.get());
    check(archive_read_open_filename(archive_.get(), path_.c_str(), size_t{1} << 16));
  }

  // libarchive gives names in the locale's encoding, and none that it cannot hold.
  archive_entry* next() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    archive_entry* entry = nullptr;
    const locale_t before = uselocale(utf8);
    const int result = archive_read_next_header(archive_.get(), &entry);
    const bool named = result < ARCHIVE_WARN || result == ARCHIVE_EOF || archive_entry_pathname(entry);
    uselocale(before);
    if (!named) throw Error(path_, "has a file whose name cannot be read");
    return check(result) == ARCHIVE_EOF ? nullptr : entry;
  }

  void copy_to(const fs::path& file, la_int64_t stated_bytes) {
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    std::ofstream out(file, std::ios::binary);
    for (la_ssize_t count = 0;
         out && (count = archive_read_data(archive_.get(), piece_.data(), piece_.size())) != 0;) {
      if (count < 0) check(ARCHIVE_FATAL);
      out.write(piece_.data(), count);
      if (out.tellp() > stated_bytes) check(ARCHIVE_FATAL);
    }
    if (!out.flush())
      throw Error(path_, fmt::format("cannot be unpacked in {}: {}", g_get_tmp_dir(), g_strerror(errno)));
  }

 private:
  int check(int result) const {
    if (result >= ARCHIVE_WARN) return result;
    const char* cause = archive_error_string(archive_.get());
    throw Error(path_, fmt::format("is not a zip archive, or a truncated, damaged or encrypted one: {}",
                                   cause ? cause : "wrong size"));
  }

  fs::path path_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::string piece_ = std::string(size_t{1} << 16, '\0');
};

fs::path place_of(archive_entry* entry, const fs::path& zip) {
  std::string name = archive_entry_pathname(entry);
  std::ranges::replace(name, '\\', '/');
  fs::path place = fs::path(name).lexically_normal();
  if (place.empty() || place.is_absolute() || *place.begin() == "..")
    throw Error(zip, fmt::format("has a path that leaves its folder: {}", name));
  return place;
}

void require_within_limits(const fs::path& zip) {
  const uint64_t most =
      std::min(kMaxUnpackedBytes, (uint64_t{1} << 30) + kMaxArchiveRatio * fs::file_size(zip));
  uint64_t bytes = 0;
  ZipReader reader(zip);
  for (int entries = 1; archive_entry* entry = reader.next(); ++entries) {
    place_of(entry, zip);
    bytes += std::min<uint64_t>(archive_entry_size(entry), most + 1);
    if (entries > kMaxArchiveEntries)
      throw Error(zip, fmt::format("has more than the limit of {} entries", kMaxArchiveEntries));
    if (bytes > most)
      throw Error(zip, fmt::format("unpacks to more than its limit of {} MB; unzip it yourself", most >> 20));
  }
}

}  // namespace

std::shared_ptr<const fs::path> unpack_zip(const fs::path& zip) {
  require_within_limits(zip);
  auto folder = make_folder(zip);
  ZipReader reader(zip);
  while (archive_entry* entry = reader.next()) {
    if (archive_entry_filetype(entry) == AE_IFREG)
      reader.copy_to(*folder / place_of(entry, zip), archive_entry_size(entry));
  }
  return folder;
}

}  // namespace subcat::train
