#include "output/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <glib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "console/interruption.h"

namespace subcat::tool {

Descriptor nameless_file(const Path& folder) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
  if (file || errno != EOPNOTSUPP) return file;
  // Memory cards and network disks have no such files.
  std::string name = folder / ".subcat-XXXXXX";
  file = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (file) unlink(name.c_str());
  return file;
}

Descriptor temporary_file(std::string_view bytes) {
  const Path folder = g_get_tmp_dir();
  Descriptor file = nameless_file(folder);
  if (!file || !file.write(bytes)) throw write_error(folder);
  return file;
}

PendingFile::PendingFile(Path path)
    : path_(std::move(path)),
      target_(fs::weakly_canonical(fs::absolute(path_))),
      file_(nameless_file(target_.parent_path())) {
  if (!file_) throw write_error(path_);
}

void PendingFile::write(std::string_view bytes) {
  if (!file_.write(bytes)) throw write_error(path_);
}

// Returns false if the name is taken.
bool PendingFile::link_as(const Path& name) const {
  if (linkat(AT_FDCWD, file_.path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  // A file that has lost its name cannot get one again.
  const Descriptor copy(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!copy && errno == EEXIST) return false;
  if (!copy) throw write_error(path_);
  off_t offset = 0;
  ssize_t sent = 1;
  while (sent > 0) sent = sendfile(copy.number(), file_.number(), &offset, size_t{1} << 30);
  if (sent == 0 && fsync(copy.number()) == 0) return true;
  const int cause = errno;
  unlink(name.c_str());
  throw write_error(path_, cause);
}

void PendingFile::publish() {
  const InterruptionScope scope;
  if (link_as(target_)) return;
  if (fsync(file_.number()) != 0) throw write_error(path_);
  Path passing;
  for (int i = 0; passing.empty() || !link_as(passing); ++i)
    passing = target_.parent_path() / fmt::format(".subcat-{}-{}", getpid(), i);
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) chmod(passing.c_str(), old.st_mode & 0777);
  if (rename(passing.c_str(), target_.c_str()) == 0) return;
  const int cause = errno;
  unlink(passing.c_str());
  throw write_error(path_, cause);
}

Path PendingFile::publish_as_partial() {
  const InterruptionScope scope;
  for (int i = 1;; ++i) {
    Path name = path_;
    name.replace_extension(
        fmt::format(".partial{}{}", i > 1 ? fmt::format(".{}", i) : "", path_.extension().string()));
    if (link_as(name)) return name;
  }
}

void publish_file(const Path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.publish();
}

}  // namespace subcat::tool
