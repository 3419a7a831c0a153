#include "video_truth.h"

#include <map>
#include <sstream>

#include "eval/label_boxes.h"
#include "io/text.h"
#include "track/assignment.h"

namespace subcat::test {

Sequence read_mot(const std::filesystem::path& file) {
  Sequence frames;
  for (std::string line : read_lines(file)) {
    std::replace(line.begin(), line.end(), ',', ' ');
    size_t frame = 0;
    Detection object;
    Box& box = object.box;
    if (!(std::istringstream(line) >> frame >> object.track >> box.x >> box.y >> box.width >> box.height))
      continue;
    frames.resize(std::max(frames.size(), frame));
    frames[frame - 1].push_back(object);
  }
  return frames;
}

std::vector<train::CurvePoint> detection_curve(const Sequence& found, const Sequence& truth) {
  std::vector<train::Outcome> outcomes;
  int objects = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    train::Picture picture;
    for (const Detection& object : truth.at(i)) picture.objects.push_back({"", object.box, object.score < 0});
    std::vector<Box> boxes;
    for (const Detection& object : found[i]) boxes.push_back(object.box);
    const train::LabelBoxes judge(picture, "");
    objects += static_cast<int>(judge.wanted().size());
    const auto judgements = judge.judge(boxes);
    for (size_t j = 0; j < boxes.size(); ++j) {
      if (judgements[j].verdict == train::Verdict::kIgnored) continue;
      outcomes.push_back({found[i][j].confidence, judgements[j].verdict == train::Verdict::kRight});
    }
  }
  return train::precision_recall(outcomes, objects);
}

TrackingScore score_tracks(const Sequence& found, const Sequence& truth) {
  constexpr double kKeepsItsMatch = 1000;
  std::map<int64_t, int64_t> last_match;
  std::map<std::pair<int64_t, int64_t>, int> together;
  double errors = 0;
  double true_boxes = 0;
  double found_boxes = 0;
  for (size_t f = 0; f < found.size(); ++f) {
    Eigen::MatrixXd gains = Eigen::MatrixXd::Zero(std::ssize(truth.at(f)), std::ssize(found[f]));
    for (Eigen::Index t = 0; t < gains.rows(); ++t) {
      for (Eigen::Index d = 0; d < gains.cols(); ++d) {
        const float shared = iou(truth[f][t].box, found[f][d].box);
        if (shared < train::kMatchIou) continue;
        ++together[{truth[f][t].track, found[f][d].track}];
        gains(t, d) = shared + (last_match[truth[f][t].track] == found[f][d].track ? kKeepsItsMatch : 0);
      }
    }
    true_boxes += static_cast<double>(gains.rows());
    found_boxes += static_cast<double>(gains.cols());
    errors += static_cast<double>(gains.rows() + gains.cols());
    const std::vector<int> matches = best_assignment(gains);
    for (size_t t = 0; t < matches.size(); ++t) {
      if (matches[t] < 0) continue;
      const int64_t track = found[f][matches[t]].track;
      const int64_t before = std::exchange(last_match[truth[f][t].track], track);
      errors -= before != 0 && before != track ? 1 : 2;
    }
  }
  Eigen::MatrixXd frames_shared;
  for (const auto& [ids, count] : together) {
    frames_shared.conservativeResizeLike(Eigen::MatrixXd::Zero(
        std::max(frames_shared.rows(), ids.first + 1), std::max(frames_shared.cols(), ids.second + 1)));
    frames_shared(ids.first, ids.second) = count;
  }
  double identified = 0;
  const std::vector<int> identities = best_assignment(frames_shared);
  for (int t = 0; t < std::ssize(identities); ++t)
    identified += identities[t] < 0 ? 0 : frames_shared(t, identities[t]);
  return {100 * (1 - errors / true_boxes), 200 * identified / (true_boxes + found_boxes)};
}

}  // namespace subcat::test
