#pragma once

#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "subcat/dataset.h"
#include "workspace.h"

namespace subcat::test {

using testing::ElementsAre;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

inline constexpr const char* kCat = "cat 20 10 40 30";
inline constexpr const char* kYoloCat = "0 0.4 0.5 0.4 0.6";

class Readers : public Workspace {
 protected:
  static std::string encoded(const char* extension, const cv::Mat& pixels = clutter({100, 50}, 1)) {
    std::vector<uint8_t> bytes;
    cv::imencode(extension, pixels, bytes);
    return {bytes.begin(), bytes.end()};
  }

  static std::string voc_object(const std::string& name, const std::string& corners = "21 11 60 40",
                                const std::string& more = "") {
    std::istringstream words(corners);
    const Texts v(std::istream_iterator<std::string>(words), {});
    return fmt::format(
        "<object><name>{}</name>{}<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></"
        "bndbox></object>\n",
        name, more, v[0], v[1], v[2], v[3]);
  }

  static std::string voc(const std::string& inside) { return "<annotation>\n" + inside + "</annotation>\n"; }

  // The boxes that count. The problems are kept for `problems`.
  Texts boxes(const std::filesystem::path& path, const std::string& split = "") {
    dataset = train::load_dataset(path, train::Split::for_training(split));
    problems.clear();
    for (const train::Problem& problem : dataset.problems) problems.push_back(problem.describe());
    Texts texts;
    for (const train::Picture& picture : dataset.pictures) {
      for (const train::Object& o : picture.objects) {
        if (o.counts())
          texts.push_back(fmt::format("{} {:.0f} {:.0f} {:.0f} {:.0f}", o.label, o.box.x, o.box.y,
                                      o.box.width, o.box.height));
      }
    }
    return texts;
  }

  void expect_one_cat(const std::filesystem::path& path) {
    EXPECT_THAT(boxes(path), ElementsAre(kCat)) << path;
    EXPECT_THAT(problems, IsEmpty()) << path;
  }

  train::Dataset dataset;
  Texts problems;
};

}  // namespace subcat::test
