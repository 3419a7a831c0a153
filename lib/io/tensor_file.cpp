#include "io/tensor_file.h"

#include <fmt/format.h>
#include <glib.h>

#include <bit>
#include <cstring>

#include "io/bounded_json.h"

namespace subcat {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "model files and kernels are little-endian");

constexpr const char* kMetadata = "__metadata__";
constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr size_t kMaxHeaderBytes = size_t{64} << 20;

// Covers the content and not its layout, so that any safetensors writer can save the file again.
std::string checksum(const TensorFile& file) {
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
  const auto add = [&](std::string_view bytes) {
    g_checksum_update(hash, reinterpret_cast<const guchar*>(bytes.data()), std::ssize(bytes));
  };
  add(fmt::format("{}\n{}\n", file.kind, file.description));
  for (const auto& [name, tensor] : file.tensors) {
    add(fmt::format("{} {} {}\n", name, tensor.type, fmt::join(tensor.shape, "x")));
    add(tensor.bytes);
  }
  return g_checksum_get_string(hash);
}

Tensor read_tensor(const std::string& name, const json& entry, std::string_view data) {
  Tensor tensor{entry.at("dtype"), entry.at("shape").get<std::vector<int64_t>>(), {}};
  if (tensor.type != "I8" && tensor.type != "F32") throw Error("damaged: unknown type of tensor " + name);
  uint64_t size = tensor.type == "F32" ? sizeof(float) : 1;
  for (const int64_t side : tensor.shape) {
    if (side < 0 || __builtin_mul_overflow(size, side, &size))
      throw Error("damaged: bad shape of tensor " + name);
  }
  const uint64_t begin = entry.at("data_offsets").at(0);
  const uint64_t end = entry.at("data_offsets").at(1);
  if (begin > end || end - begin != size) throw Error("damaged: bad size of tensor " + name);
  if (end > data.size()) throw Error("truncated: the file ends inside its weights");
  tensor.bytes = data.substr(begin, size);
  return tensor;
}

TensorFile read_content(const json& header, std::string_view data) {
  if (!header.contains(kMetadata) || header[kMetadata].value("format", "") != "subcat") {
    throw Error("not a subcat model");
  }
  const json& metadata = header[kMetadata];
  if (const std::string version = metadata.at("version");
      version != "1" && version != "2" && version != "3") {
    throw Error(
        fmt::format("format version {} is not supported: this release reads versions 1 to 3", version));
  }
  TensorFile file{metadata.at("kind"), metadata.at("description"), {}};
  size_t used = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == kMetadata) continue;
    used += (file.tensors[name] = read_tensor(name, entry, data)).bytes.size();
    if (used > data.size()) throw Error("damaged: its tensors overlap");
  }
  if (used != data.size()) throw Error("damaged: there are extra bytes after its weights");
  if (metadata.at("sha256") != checksum(file)) throw Error("damaged: the checksum does not match");
  return file;
}

}  // namespace

std::string TensorFile::serialize() const {
  json header;
  header[kMetadata] = {{"format", "subcat"},
                       {"version", std::to_string(version)},
                       {"kind", kind},
                       {"description", description},
                       {"sha256", checksum(*this)}};
  std::string data;
  // Floats go first, which keeps them aligned for readers that map the file.
  for (const char* type : {"F32", "I8"}) {
    for (const auto& [name, tensor] : tensors) {
      if (tensor.type != type) continue;
      header[name] = {{"dtype", type},
                      {"shape", tensor.shape},
                      {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
      data += tensor.bytes;
    }
  }
  std::string text = header.dump();
  text.resize((text.size() + kLengthBytes - 1) / kLengthBytes * kLengthBytes, ' ');
  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(uint64_t{text.size()});
  return std::string(length.begin(), length.end()) + text + data;
}

TensorFile TensorFile::parse(std::string_view bytes, std::string_view wanted_kind) {
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.size() <= kLengthBytes) throw Error("truncated, or not a subcat model");
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  bytes.remove_prefix(kLengthBytes);
  if (bytes.front() != '{' || length > kMaxHeaderBytes) throw Error("not a subcat model");
  if (length > bytes.size()) throw Error("truncated: the file ends inside its header");
  try {
    TensorFile file = read_content(parse_json(bytes.substr(0, length)), bytes.substr(length));
    if (!wanted_kind.empty() && file.kind != wanted_kind) {
      throw Error(
          fmt::format("wrong kind: this is a {} model, and a {} model is needed", file.kind, wanted_kind));
    }
    return file;
  } catch (const json::exception& error) {
    throw Error("damaged header: " + describe(error));
  }
}

const Tensor& TensorFile::tensor(const std::string& name, std::string_view type, size_t dimensions) const {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.type != type || found->second.shape.size() != dimensions) {
    throw Error(fmt::format("invalid model: tensor {} is missing or has the wrong form", name));
  }
  return found->second;
}

}  // namespace subcat
