#pragma once

#include "console/descriptor.h"

namespace subcat::tool {

/// An empty file on the disk of `folder`. It has no name, so it goes with the process however that ends.
/// Not open, with `errno` set, on failure.
Descriptor nameless_file(const Path& folder);

/// Such a file with these bytes, in the folder for temporary ones. Throws Error.
Descriptor temporary_file(std::string_view bytes);

/// An output that gets its name only when it is finished. All calls throw Error.
class PendingFile {
 public:
  explicit PendingFile(Path path);

  const Descriptor& descriptor() const { return file_; }
  void write(std::string_view bytes);

  /// Takes the place of any file of its name, or of the one that a link of that name points to.
  void publish();
  /// Becomes NAME.partial.EXT, or NAME.partial.2.EXT and so on if that exists. Returns the name.
  Path publish_as_partial();

 private:
  bool link_as(const Path& name) const;

  Path path_;
  Path target_;
  Descriptor file_;
};

/// Writes a whole PendingFile.
void publish_file(const Path& path, std::string_view bytes);

}  // namespace subcat::tool
