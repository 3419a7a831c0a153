#include "train/hog/sketching.h"

#include <Eigen/Eigenvalues>

#include "detect/hog/cascade.h"
#include "kernels/matrix.h"

namespace subcat::train {
namespace {

using Eigen::MatrixXf;

constexpr float kMiddle = kMaxSketchValue / 2.F;
constexpr float kStepsPerDeviation = 8;

// One cell a column.
MatrixXf cells_of(const Filter& filter) {
  const std::vector<float> weights = filter.dequantize();
  return Eigen::Map<const MatrixXf>(weights.data(), filter.channels(), filter.columns * filter.rows);
}

}  // namespace

CellStatistics measure_cells(const Corpus& corpus) {
  constexpr int kPictures = 40;
  constexpr int kMostCells = 64;  // Along each side.
  std::vector<float> values;
  Pyramid pyramid;
  for (int i = 0; i < std::min(corpus.size(), kPictures); ++i) {
    const auto image = corpus.image(i);
    pyramid.reset({image->view()});
    // A ring of padding stands for the windows that hang over the edge.
    const int level = i % (2 * kLevelsPerOctave) - kLevelsPerOctave / 2;
    const CellArea area = (pyramid.extent(level) & CellArea::at({}, kMostCells, kMostCells)).grown(1);
    const FeatureMap& features = pyramid.level(level, area);
    for (int y = area.y.first; y <= area.y.last; ++y) {
      values.insert(values.end(), features.at({area.x.first, y}), features.at({area.x.last + 1, y}));
    }
  }
  const FeatureTraits& traits = pyramid.extractor()->traits();
  MatrixXf cells =
      Eigen::Map<const MatrixXf>(values.data(), traits.channels, std::ssize(values) / traits.channels) /
      traits.scale;
  const Eigen::VectorXf mean = cells.rowwise().mean();
  cells.colwise() -= mean;
  return {mean, times(cells, cells.transpose()) / cells.cols()};
}

SketchedMixture::SketchedMixture(Mixture mixture, const CellStatistics& statistics)
    : mixture_(std::move(mixture)) {
  // Some channels nearly repeat others, and whitening must not blow up their rounding noise.
  MatrixXf covariance = statistics.covariance;
  covariance.diagonal().array() += 0.01F * covariance.diagonal().mean() + 1e-6F;
  const Eigen::SelfAdjointEigenSolver<MatrixXf> channels(covariance);
  const MatrixXf root = channels.operatorSqrt();
  MatrixXf scatter = MatrixXf::Zero(root.rows(), root.cols());
  for (const Subcategory& subcategory : mixture_.subcategories) {
    const MatrixXf whitened = root * cells_of(subcategory.gate);
    scatter += whitened * whitened.transpose();
  }
  const MatrixXf axes =
      Eigen::SelfAdjointEigenSolver<MatrixXf>(scatter).eigenvectors().rightCols(kSketchChannels);
  const MatrixXf projection = kStepsPerDeviation * channels.operatorInverseSqrt() * axes;
  mixture_.sketch_channels.clear();
  for (const auto& weights : projection.colwise()) {
    const Filter filter = Filter::quantize(1, 1, {weights.data(), static_cast<size_t>(weights.size())});
    mixture_.sketch_channels.push_back({filter, kMiddle - cells_of(filter).col(0).dot(statistics.mean)});
  }

  for (Subcategory& subcategory : mixture_.subcategories) {
    const MatrixXf gate = cells_of(subcategory.gate);
    const MatrixXf weights = axes.transpose() * root * gate / kStepsPerDeviation;
    const float unit = std::max(weights.cwiseAbs().maxCoeff(), 1e-12F) /
                       static_cast<float>(max_sketch_weight(subcategory.gate.rows));
    const MatrixXf steps = (weights / unit).array().round();
    subcategory.sketch.weights.assign(steps.data(), steps.data() + steps.size());
    scales_.push_back({unit, (statistics.mean.transpose() * gate).sum() - unit * kMiddle * steps.sum()});
  }
}

float SketchedMixture::margin(const Pyramid& pyramid, const Placement& placement) const {
  const auto [unit, offset] = scales_[placement.subcategory];
  return unit * static_cast<float>(sketch_response(mixture_, pyramid, placement)) + offset -
         mixture_.subcategories[placement.subcategory].gate_threshold;
}

Mixture SketchedMixture::tightened(float gate_margin, float sketch_margin) const {
  Mixture result = mixture_;
  for (size_t k = 0; k < scales_.size(); ++k) {
    Subcategory& subcategory = result.subcategories[k];
    const float steps = (subcategory.gate_threshold + sketch_margin - scales_[k].offset) / scales_[k].unit;
    subcategory.sketch.threshold = static_cast<int32_t>(std::clamp(steps, -1e9F, 1e9F));
    subcategory.gate_threshold += gate_margin;
  }
  return result;
}

}  // namespace subcat::train
