#include "dataset/formats/table.h"

#include <fmt/core.h>

#include <variant>

#include "dataset/formats/json_file.h"
#include "dataset/formats/xml_file.h"
#include "io/folders.h"

namespace subcat::train {
namespace {

template <typename File>
using Reader = Reading (*)(const File&);

struct Format {
  const char* name;
  std::variant<Reader<JsonFile>, Reader<XmlFile>, Reader<TextFile>> read;
  bool file_for_each_picture;
  const char* notes;
};

// YOLO comes last, as it takes any text.
constexpr std::array<Format, 17> kFormats = {{
    {"COCO", read_coco, false,
     "JSON. Also turned boxes; without a box, its polygon, run-length mask or keypoints"},
    {"Label Studio", read_label_studio, false,
     "JSON or JSON-MIN: rectangles, polygons and ellipses. Of several annotations, the ground truth or the "
     "last"},
    {"LabelMe", read_labelme, true, "JSON: rectangles, polygons, circles and masks"},
    {"CreateML", read_create_ml, false, "JSON"},
    {"FiftyOne", read_fiftyone, false, "the `labels.json` of an image detection set"},
    {"VOC", read_voc, true,
     "XML, loose or in the devkit's layout. Also turned boxes, and LabelMe's polygons"},
    {"CVAT", read_cvat, false,
     "XML for images, or for video with its frames: boxes, polygons, ellipses, masks and skeletons"},
    {"imglab", read_imglab, false, "dlib's XML"},
    {"MOTChallenge", read_mot, false,
     "`gt/gt.txt` beside `img1/`, whose frames' numbers have any count of digits"},
    {"VisDrone", read_visdrone, true,
     "text, in `annotations/` beside `images/`. Ignored regions and `others` are areas to ignore"},
    {"VisDrone video", read_visdrone_video, false, "the same for each folder of `sequences/`"},
    {"CSV", read_csv, false,
     "a header that names the picture, the label, and two corners, or a corner or a centre with a size. Open "
     "Images' codes get their names from its `class-descriptions` table"},
    {"YOLO Keras", read_keras, false, "a picture a line, then `x1,y1,x2,y2,class` for each box"},
    {"KITTI", read_kitti, true, "text. `DontCare` is an area to ignore"},
    {kOpenImagesToolkit, read_open_images_labels, true, "the `Label/` folders of the OIDv4 toolkit"},
    {"DOTA", read_dota, true, "text: oriented boxes in pixels"},
    {"YOLO", read_yolo_labels, true,
     "`data.yaml`, a darknet `.data` file, a list of pictures, or a folder. Boxes, polygons, oriented boxes "
     "and poses"},
}};

template <typename File>
Dataset read_first(const File& file) {
  for (const Format& format : kFormats) {
    const auto* read = std::get_if<Reader<File>>(&format.read);
    if (Reading dataset = read ? (*read)(file) : std::nullopt) {
      dataset->format = format.name;
      return std::move(*dataset);
    }
  }
  return {};
}

}  // namespace

Dataset read_any_format(std::string_view bytes, const std::filesystem::path& file, const ClassList& classes) {
  if (has_extension(file, ".json")) return read_first(JsonFile(bytes, file));
  if (has_extension(file, ".xml")) return read_first(XmlFile(bytes, file));
  Dataset dataset = read_first(TextFile(bytes, file, classes));
  return has_file_for_each_picture(dataset.format) && !has_extension(file, ".txt") ? Dataset() : dataset;
}

bool has_file_for_each_picture(const std::string& format) {
  return std::ranges::any_of(
      kFormats, [&](const Format& known) { return known.name == format && known.file_for_each_picture; });
}

std::string unsupported_format(std::string_view bytes, const std::filesystem::path& file) {
  static constexpr std::pair<const char*, const char*> kMarks[] = {
      {"\"shape_attributes\"", "VGG Image Annotator"},
      {"region_shape_attributes", "VGG Image Annotator"},
      {"\"classTitle\"", "Supervisely"},
      {"\"label_id\"", "Datumaro"},
      {"\"source-ref\"", "SageMaker"},
      {"\"box2d\"", "Scalabel"},
      {"\"boundingBox\"", "VoTT"},
      {"\"_cls\"", "FiftyOne's database"},
      {"\"data_row\"", "Labelbox"}};
  for (const auto& [mark, name] : kMarks) {
    if (bytes.find(mark) != std::string_view::npos) return name;
  }
  if (bytes.find("\"image_id\"") != std::string_view::npos &&
      bytes.find("\"images\"") == std::string_view::npos)
    return "COCO results, which name no pictures";
  if (has_extension(file, ".tfrecord") || has_extension(file, ".record")) return "TFRecord";
  return has_extension(file, ".csv") || has_extension(file, ".tsv")
             ? "CSV with no header that names a picture and a box"
             : "";
}

std::string describe_formats() {
  std::string text = "| Format | What is read |\n|---|---|\n";
  for (const Format& format : kFormats) text += fmt::format("| {} | {} |\n", format.name, format.notes);
  return text;
}

}  // namespace subcat::train
