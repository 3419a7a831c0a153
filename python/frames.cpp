#include "frames.h"

#include <fmt/core.h>
#include <pybind11/stl/filesystem.h>

#include "picture/image_file.h"
#include "subcat/error.h"

namespace subcat::python {
namespace {

ptrdiff_t channels_of(const py::array& array) {
  const ptrdiff_t channels = array.ndim() == 2 ? 1 : array.ndim() == 3 ? array.shape(2) : 0;
  if (!py::isinstance<py::array_t<uint8_t>>(array) || (channels != 1 && channels != 3 && channels != 4) ||
      array.size() == 0 || std::max(array.shape(0), array.shape(1)) > kMaxFrameSide) {
    throw Error(fmt::format(
        "a frame is a path, or an array of uint8 with rows, columns and 1, 3 or 4 channels, and sides of 1 "
        "to {}; "
        "this has {} and the shape {}",
        kMaxFrameSide, std::string(py::str(array.dtype())), std::string(py::str(array.attr("shape")))));
  }
  return channels;
}

// Nothing for pixels that run backward, or lie more than four bytes apart.
std::optional<FrameView> view_of(const py::array& array, bool bgr) {
  const ptrdiff_t channels = channels_of(array);
  const ptrdiff_t step = array.shape(1) == 1 ? channels : array.strides(1);
  const ptrdiff_t apart = channels == 1 ? 0 : array.strides(2);
  const auto channel = [&](ptrdiff_t offset) {
    return ImageView{static_cast<const uint8_t*>(array.data()) + offset, static_cast<int>(array.shape(1)),
                     static_cast<int>(array.shape(0)), array.strides(0)};
  };
  const ptrdiff_t red = bgr ? 2 * apart : 0;
  const ptrdiff_t blue = bgr ? 0 : 2 * apart;
  if (step == 1 && apart != 0)
    return FrameView{channel(apart), kGrey, {channel(blue), channel(red)}, ColorMatrix::kGbr};
  if (step < 1 || step > 4 || std::abs(2 * apart) >= step) return std::nullopt;
  const ptrdiff_t first = std::min(red, blue);
  return FrameView{channel(first),
                   {static_cast<int>(step), static_cast<int>(red - first), static_cast<int>(apart - first),
                    static_cast<int>(blue - first)}};
}

}  // namespace

Frame::Frame(const py::object& source, const std::string& order) {
  if (order != "rgb" && order != "bgr")
    throw Error(fmt::format(R"(order is "rgb" or "bgr", not "{}")", order));
  if (!py::isinstance<py::array>(source) &&
      (py::isinstance<py::str>(source) || py::hasattr(source, "__fspath__"))) {
    path_ = source.cast<std::filesystem::path>();
    return;
  }
  array_ = py::array(source);
  auto view = view_of(array_, order == "bgr");
  if (!view) view = view_of(array_ = array_.attr("copy")(), order == "bgr");
  view_ = view.value();
  size_ = {view_.pixels.width, view_.pixels.height};
}

void Frame::load(bool color, const train::Reduction& reduction) {
  if (!path_) return;
  decoded_ = train::load_picture(*path_, color, reduction);
  decoded_.turn_upright();
  view_ = train::as_frame(decoded_.pixels);
  size_ = decoded_.size;
}

std::vector<Component> components_of(py::array& array) {
  std::vector<Component> components(channels_of(array));
  if (!array.writeable())
    throw Error("the frame is read-only, and redaction changes it in place; pass a copy");
  for (int c = 0; c < std::ssize(components); ++c) {
    components[c] = {static_cast<uint8_t*>(array.mutable_data()) + (c > 0 ? c * array.strides(2) : 0),
                     static_cast<int>(array.shape(1)),
                     static_cast<int>(array.shape(0)),
                     static_cast<int>(array.strides(1)),
                     array.strides(0),
                     static_cast<uint8_t>(c == 3 ? 255 : 0)};
  }
  return components;
}

}  // namespace subcat::python
