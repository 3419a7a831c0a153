#include "dataset/verification.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <utility>

#include "dataset/formats/reading.h"
#include "io/text.h"
#include "picture/likeness.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

constexpr float kDuplicateIou = 0.95F;

bool boxes_fit(const Picture& picture, cv::Size size) {
  return std::all_of(picture.objects.begin(), picture.objects.end(), [&](const Object& object) {
    return object.box.right() <= static_cast<float>(size.width + 2) &&
           object.box.bottom() <= static_cast<float>(size.height + 2);
  });
}

// Labelling tools disagree on whether boxes refer to the stored pixels or to the rotated ones.
void settle_size(Picture& picture, std::vector<Problem>& problems) {
  const ExaminedPicture examined = examine_picture(picture.path);
  const cv::Size stored = examined.size;
  const int orientation = picture.orientation = examined.orientation;
  picture.likeness = examined.likeness;
  const cv::Size upright = upright_size(stored, orientation);
  const cv::Size stated(picture.width, picture.height);
  if (!stated.empty() && stated != upright && stated != stored) {
    throw Error(picture.path, fmt::format("is {}x{}, but was labelled at {}x{}", upright.width,
                                          upright.height, stated.width, stated.height));
  }
  if (orientation != 1 && !picture.objects.empty()) {
    const auto possible = [&](cv::Size size) {
      return stated.empty() ? boxes_fit(picture, size) : stated == size;
    };
    picture.upright = possible(upright) || !possible(stored);
    if (possible(upright) == possible(stored)) {
      problems.push_back(
          {picture.origin, fmt::format("{} has an EXIF rotation, and no stated size tells whether the "
                                       "boxes follow it; assumed that they do, as in a viewer",
                                       picture.path.filename().string())});
    }
  }
  const cv::Size size = picture.upright ? upright : stored;
  picture.width = size.width;
  picture.height = size.height;
}

// Returns false if the object is to be dropped.
bool clean_box(Object& object, const Picture& picture, std::vector<Problem>& problems) {
  Box& box = object.box;
  const auto report = [&](std::string_view cause) {
    problems.push_back({object.origin, fmt::format("the {} box {}", object.label, cause)});
  };
  if (box.width == 0 || box.height == 0) {
    report("is empty; left out");
    return false;
  }
  const bool inverted = box.width < 0 || box.height < 0;
  if (inverted) box = Box::around(box.center_x(), box.center_y(), std::abs(box.width), std::abs(box.height));
  const Box visible = clipped(box, picture.width, picture.height);
  if (visible.area() <= 0) {
    report("is outside the picture; left out");
    return false;
  }
  const char* fault = nullptr;
  if (std::min(visible.width, visible.height) < kTinyBoxSide) fault = "is tiny";
  if (visible.area() < box.area() / 2) fault = "is mostly outside the picture";
  if (inverted) fault = "is inverted";
  if (fault && object.counts()) {
    report(fmt::format("{}; its area is ignored", fault));
    object.difficult = true;
  }
  box = visible;
  return true;
}

// A picture that is listed twice would otherwise have each copy's objects as the other's background.
void join_repeated_pictures(Dataset& dataset) {
  std::map<std::string, size_t> first;
  std::vector<Picture> joined;
  for (Picture& picture : dataset.pictures) {
    const auto [entry, is_new] =
        first.emplace(std::filesystem::absolute(picture.path).lexically_normal(), joined.size());
    if (is_new) {
      joined.push_back(std::move(picture));
      continue;
    }
    Picture& kept = joined[entry->second];
    kept.objects.insert(kept.objects.end(), picture.objects.begin(), picture.objects.end());
    if (picture.use != Use::kEverything) kept.use = picture.use;
    dataset.problems.push_back(
        {picture.origin, picture.path.filename().string() + " is listed again; merged"});
  }
  dataset.pictures = std::move(joined);
}

void spread_unlabelled_areas(Dataset& dataset) {
  std::set<std::string> labels;
  for (const Picture& picture : dataset.pictures) {
    for (const Object& object : picture.objects) labels.insert(object.label);
  }
  if (labels.erase(kEveryLabel) == 0) return;
  for (Picture& picture : dataset.pictures) {
    for (const Object& object : std::exchange(picture.objects, {})) {
      for (const std::string& label : object.label == kEveryLabel ? labels : std::set{object.label})
        picture.objects.emplace_back(object).label = label;
    }
  }
}

}  // namespace

void clean_boxes(Picture& picture, std::vector<Problem>& problems) {
  if (picture.objects.size() > kMaxBoxesPerPicture) {
    throw Error(picture.path, fmt::format("has more than the limit of {} boxes", kMaxBoxesPerPicture));
  }
  // A box within the first pixel means nothing else.
  picture.normalized |= std::ranges::all_of(picture.objects, [](const Object& object) {
    return std::max(object.box.right(), object.box.bottom()) <= kLargestShare && object.box.x > -0.5F &&
           object.box.y > -0.5F;
  });
  const float x_unit = picture.normalized ? static_cast<float>(picture.width) : 1;
  const float y_unit = picture.normalized ? static_cast<float>(picture.height) : 1;
  picture.normalized = false;
  std::vector<Object> kept;
  for (Object& object : picture.objects) {
    object.box = {object.box.x * x_unit, object.box.y * y_unit, object.box.width * x_unit,
                  object.box.height * y_unit};
    if (!clean_box(object, picture, problems)) continue;
    const bool duplicate = std::any_of(kept.begin(), kept.end(), [&](const Object& other) {
      return iou(other.box, object.box) > kDuplicateIou && other.label == object.label &&
             other.counts() == object.counts();
    });
    if (duplicate) {
      problems.push_back({object.origin, fmt::format("the {} box is a duplicate; merged", object.label)});
    } else {
      kept.push_back(std::move(object));
    }
  }
  picture.objects = std::move(kept);
}

void unify_labels(Dataset& dataset) {
  std::map<std::string, int> uses;
  std::map<std::string, std::string> plain;
  for (Picture& picture : dataset.pictures) {
    for (Object& object : picture.objects) {
      std::string& label = plain[object.label];
      if (label.empty()) label = plain_label(object.label);
      ++uses[object.label = label];
    }
  }
  std::map<std::string, std::string> usual;  // By folded label.
  for (const auto& [label, count] : uses) {
    std::string& best = usual.emplace(folded(label), label).first->second;
    if (count >= uses.at(best)) best = label;
  }
  std::map<std::string, std::string> respelled;
  for (const auto& entry : uses) respelled[entry.first] = usual[folded(entry.first)];
  for (Picture& picture : dataset.pictures) {
    for (Object& object : picture.objects) {
      const std::string& label = respelled[object.label];
      if (label == object.label) continue;
      if (uses.erase(object.label) != 0) {
        dataset.problems.push_back(
            {object.origin, fmt::format(R"("{}" is read as "{}")", object.label, label)});
      }
      object.label = label;
    }
  }
}

void verify(Dataset& dataset) {
  join_repeated_pictures(dataset);
  spread_unlabelled_areas(dataset);
  unify_labels(dataset);
  std::vector<std::vector<Problem>> problems(dataset.pictures.size());
  tbb::parallel_for(size_t{0}, dataset.pictures.size(), [&](size_t i) {
    Picture& picture = dataset.pictures[i];
    try {
      settle_size(picture, problems[i]);
      clean_boxes(picture, problems[i]);
    } catch (const Error& error) {
      problems[i].push_back({picture.origin, fmt::format("{}; left out", error.what())});
      picture.path.clear();
    }
  });
  std::erase_if(dataset.pictures, [](const Picture& picture) { return picture.path.empty(); });
  for (const auto& some : problems) dataset.problems.insert(dataset.problems.end(), some.begin(), some.end());
}

}  // namespace subcat::train
