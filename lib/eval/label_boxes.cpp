#include "eval/label_boxes.h"

namespace subcat::train {

LabelBoxes::LabelBoxes(const Picture& picture, const std::string& label) : picture_(picture) {
  for (int i = 0; i < std::ssize(picture.objects); ++i) {
    const Object& object = picture.objects[i];
    if (object.label != label) continue;
    (object.counts() && picture.use != Use::kBackground ? wanted_ : excluded_).push_back(i);
  }
}

bool LabelBoxes::is_unlabelled_area(const Box& box) const {
  constexpr float kOnObject = 0.6F;
  return picture_.use == Use::kBoxes && std::none_of(wanted_.begin(), wanted_.end(), [&](int i) {
           const Box& object = picture_.objects[i].box;
           return share_inside(box, object) > kOnObject || iou(box, object) >= kMatchIou;
         });
}

bool LabelBoxes::is_on_excluded(const Box& box, float max_iou) const {
  return std::any_of(excluded_.begin(), excluded_.end(), [&](int i) {
    const Object& object = picture_.objects[i];
    if (picture_.use == Use::kBackground) {
      return std::max(share_inside(box, object.box), share_inside(object.box, box)) > 0.3F;
    }
    return iou(box, object.box) >= max_iou || (object.crowd && share_inside(box, object.box) >= 0.5F);
  });
}

bool LabelBoxes::is_negative(const Box& box) const {
  constexpr float kMaxIou = 0.3F;
  return best_iou(box) < kMaxIou && !is_on_excluded(box, 0.2F) && !is_unlabelled_area(box);
}

bool LabelBoxes::can_judge(const Box& box) const {
  return best_iou(box) >= kMatchIou || (!is_on_excluded(box, kMatchIou) && !is_unlabelled_area(box));
}

float LabelBoxes::best_iou(const Box& box) const {
  float best = 0;
  for (const int i : wanted_) best = std::max(best, iou(box, picture_.objects[i].box));
  return best;
}

std::vector<Judgement> LabelBoxes::judge(std::span<const Box> boxes) const {
  std::vector<Judgement> judgements;
  std::vector<bool> found(picture_.objects.size());
  for (const Box& box : boxes) {
    const float best = best_iou(box);
    const auto is_nearest = [&](int i) { return iou(box, picture_.objects[i].box) >= best; };
    const auto is_nearer_difficult = [&](int i) { return !picture_.objects[i].crowd && is_nearest(i); };
    if (best < kMatchIou) {
      judgements.push_back({can_judge(box) ? Verdict::kWrong : Verdict::kIgnored});
    } else if (std::any_of(excluded_.begin(), excluded_.end(), is_nearer_difficult)) {
      judgements.push_back({Verdict::kIgnored});
    } else {
      const int object = *std::find_if(wanted_.begin(), wanted_.end(), is_nearest);
      judgements.push_back(found[object] ? Judgement{Verdict::kWrong} : Judgement{Verdict::kRight, object});
      found[object] = true;
    }
  }
  return judgements;
}

}  // namespace subcat::train
