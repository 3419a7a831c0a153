#include "train/common/checkpoints.h"

#include <fmt/core.h>
#include <glib.h>

#include "io/files.h"
#include "io/tensor_file.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".checkpoint";

std::string digest(const std::string& text) {
  g_autofree char* hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text.c_str(), std::ssize(text));
  return hex;
}

}  // namespace

Checkpoints::Checkpoints(fs::path folder, std::string fingerprint)
    : folder_(std::move(folder)), fingerprint_(std::move(fingerprint)) {}

fs::path Checkpoints::file(const std::string& label, const std::string& step) const {
  return folder_ / (digest(fmt::format("{}\n{}\n{}", fingerprint_, label, step)) + kExtension);
}

std::vector<Mixture> Checkpoints::load(const std::string& label, const std::string& step) const {
  if (folder_.empty()) return {};
  try {
    std::vector<Mixture> mixtures = load_model(file(label, step))->mixtures;
    for (Mixture& mixture : mixtures) mixture.label = label;
    return mixtures;
  } catch (const Error&) {
    return {};  // Missing or damaged: the step is simply done again.
  }
}

void Checkpoints::save(std::vector<Mixture> mixtures, const std::string& step) const {
  if (folder_.empty()) return;
  const fs::path path = file(mixtures.at(0).label, step);
  for (size_t i = 0; i < mixtures.size(); ++i) mixtures[i].label = std::to_string(i);
  fs::create_directories(folder_);
  save_model({std::move(mixtures)}, path);
}

std::string Checkpoints::load_bytes(const std::string& step) const {
  if (folder_.empty()) return {};
  try {
    return TensorFile::parse(read_file(file({}, step), kMaxModelBytes), kExtension)
        .tensor("bytes", "I8", 1)
        .bytes;
  } catch (const Error&) {
    return {};
  }
}

void Checkpoints::save_bytes(const std::string& bytes, const std::string& step) const {
  if (folder_.empty()) return;
  fs::create_directories(folder_);
  write_file_atomically(
      file({}, step),
      TensorFile{kExtension, {}, {{"bytes", {"I8", {std::ssize(bytes)}, bytes}}}}.serialize());
}

void remove_checkpoints(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    // A kill in mid-write leaves a file with a further suffix.
    if (entry.path().filename().string().find(kExtension) != std::string::npos) fs::remove(entry, ignored);
  }
  if (fs::is_directory(folder, ignored)) fs::remove(folder, ignored);
}

std::string fingerprint(const Dataset& dataset) {
  std::string text;
  for (const Picture& picture : dataset.pictures) {
    text += fmt::format("{} {}\n", picture.likeness.exact, static_cast<int>(picture.use));
    for (const Object& object : picture.objects) {
      const Box& box = object.box;
      text += fmt::format("{} {} {} {} {} {}\n", object.label, box.x, box.y, box.width, box.height,
                          object.counts());
    }
  }
  return digest(text);
}

}  // namespace subcat::train
