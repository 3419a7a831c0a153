#include "picture/picture_format.h"

#include <libexif/exif-data.h>

#include <memory>
#include <set>

#include "io/text.h"

namespace subcat::train {

std::string_view picture_format(std::string_view bytes) {
  using namespace std::string_view_literals;
  struct Signature {
    std::string_view format;
    size_t offset;
    std::string_view bytes;
  };
  static constexpr Signature kSignatures[] = {
      {"JPEG", 0, "\xFF\xD8"},    {"PNG", 0, "\x89PNG"},      {"GIF", 0, "GIF8"},
      {"WebP", 8, "WEBPVP8"},     {"TIFF", 0, "II*\0"sv},     {"TIFF", 0, "MM\0*"sv},
      {"TIFF", 0, "II+\0"sv},     {"TIFF", 0, "MM\0+"sv},     {"AVIF", 4, "ftypavi"},
      {"HEIC", 4, "ftyphei"},     {"HEIC", 4, "ftypmif1"},    {"JPEG 2000", 4, "jP  \r\n"},
      {"JPEG XL", 4, "JXL \r\n"}, {"JPEG XL", 0, "\xFF\x0A"}, {"Photoshop", 0, "8BPS\0"sv},
      {"DICOM", 128, "DICM"}};
  for (const auto& [format, offset, signature] : kSignatures) {
    if (bytes.size() > offset && bytes.substr(offset).starts_with(signature)) return format;
  }
  if (bytes.size() > 26 && bytes.starts_with("BM") && bytes.substr(15, 3) == "\0\0\0"sv) return "BMP";
  const bool netpbm = bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '7' &&
                      std::isspace(static_cast<uint8_t>(bytes[2])) != 0;
  return netpbm ? "Netpbm" : "";
}

bool is_image_file(const std::filesystem::path& path) {
  static const std::set<std::string> extensions = {".arw",  ".avif", ".bmp",  ".cr2", ".cr3",  ".dcm", ".dng",
                                                   ".gif",  ".heic", ".heif", ".hif", ".jfif", ".jp2", ".jpe",
                                                   ".jpeg", ".jpg",  ".jxl",  ".nef", ".pbm",  ".pgm", ".png",
                                                   ".pnm",  ".ppm",  ".psd",  ".tif", ".tiff", ".webp"};
  return extensions.contains(folded(path.extension().string()));
}

int exif_orientation(std::string_view block) {
  const std::string marked = std::string("Exif\0\0", 6).append(block.substr(0, UINT16_MAX));
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const uint8_t*>(marked.data()), marked.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!entry || entry->size < sizeof(ExifShort)) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

}  // namespace subcat::train
