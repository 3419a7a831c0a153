#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "io/files.h"
#include "io/tensor_file.h"
#include "subcat/error.h"
#include "subcat/model.h"
#include "subcat/outputs.h"

namespace subcat {

/// Changes whenever the file is replaced or rewritten.
SUBCAT_API std::string file_identity(const std::filesystem::path& path);

/// Loads a model with `decode`, or returns the copy that is in use already.
template <typename M>
std::shared_ptr<const M> load_shared(const std::string& name_or_path, M (*decode)(std::string_view)) {
  static std::mutex mutex;  // Guards `loaded`, and makes streams that start together wait for one load.
  static std::map<std::string, std::weak_ptr<const M>> loaded;

  const std::filesystem::path path = find_model(name_or_path);
  const std::lock_guard lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const M>& slot = loaded[file_identity(path)];
  if (auto model = slot.lock()) return model;
  const std::string bytes = read_file(path, kMaxModelBytes);
  try {
    auto model = std::make_shared<const M>(decode(bytes));
    slot = model;
    return model;
  } catch (const Error& error) {
    throw Error(path, error.what());
  }
}

/// A file that would not open must not replace one that does.
template <typename M>
void save_checked(const std::string& bytes, const std::filesystem::path& path,
                  M (*decode)(std::string_view)) {
  try {
    decode(bytes);
  } catch (const Error& error) {
    throw Error(path, std::string("not written: ") + error.what());
  }
  require_replaceable(path, OutputKind::kModel);
  write_file_atomically(path, bytes);
}

}  // namespace subcat
