// Every transform is a product with a matrix of just the frequencies and positions that matter. A filter
// passes a small box of frequencies, and its magnitude is smooth enough to be averaged from a few samples a
// block.
#include "subcat/gist.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "kernels/matrix.h"
#include "subcat/error.h"

namespace subcat {
namespace {

using Eigen::Index;

constexpr double kPi = std::numbers::pi;
constexpr int kScales = 4;
constexpr int kDirections = 8;
constexpr int kWhiteningBorder = 5;
constexpr int kWhiteningReach = 13;  // The low-pass filter is below 0.001 beyond this frequency.
constexpr int kGaborBorder = 32;
constexpr float kNegligibleGain = 0.02F;
constexpr std::array<double, kScales> kSampleSpacing = {1.8, 2.2, 3.2, 4};  // In pixels.

int mirrored_index(int i, int size) { return i < 0 ? -1 - i : std::min(i, 2 * size - 1 - i); }

// Rows 2i and 2i + 1 hold the cosine and the sine of frequency `first + i` at each position.
RowMatrix waves(int first, int count, const std::vector<double>& positions, int period) {
  RowMatrix result(2 * count, positions.size());
  for (Index i = 0; i < count; ++i) {
    for (Index x = 0; x < result.cols(); ++x) {
      const double angle = 2 * kPi * static_cast<double>(first + i) * positions[x] / period;
      result(2 * i, x) = static_cast<float>(std::cos(angle));
      result(2 * i + 1, x) = static_cast<float>(std::sin(angle));
    }
  }
  return result;
}

std::vector<double> whole_positions(int count) {
  std::vector<double> positions(count);
  for (int i = 0; i < count; ++i) positions[i] = i;
  return positions;
}

struct Gabor {
  int first_x = 0;  // The corner of its box, in frequencies from -N / 2.
  int first_y = 0;
  RowMatrix gains;

  Gabor(int period, int scale, int orientation) {
    RowMatrix all(period, period);
    const double peak = period * 0.3 / std::pow(1.85, scale);
    for (int y = 0; y < period; ++y) {
      for (int x = 0; x < period; ++x) {
        const int fx = x - period / 2;
        const int fy = y - period / 2;
        const double angle = std::remainder(std::atan2(fy, fx) + kPi * orientation / kDirections, 2 * kPi);
        const double radius = std::sqrt(fx * fx + fy * fy) / peak - 1;
        all(y, x) = static_cast<float>(std::exp(-3.5 * radius * radius - 2 * kPi * angle * angle));
      }
    }
    const auto extent = [](const Eigen::VectorXf& peaks) {
      int first = 0;
      int end = static_cast<int>(peaks.size());
      while (peaks[first] < kNegligibleGain) ++first;
      while (peaks[end - 1] < kNegligibleGain) --end;
      return std::pair(first, end - first);
    };
    const auto [x, columns] = extent(all.colwise().maxCoeff());
    const auto [y, rows] = extent(all.rowwise().maxCoeff());
    first_x = x;
    first_y = y;
    gains = all.block(y, x, rows, columns) / (period * period);
  }
};

// Takes a box of frequencies to the sample points. The box may as well start at zero: that changes only
// phases.
struct Sampler {
  int per_block = 0;
  RowMatrix across;  // From interleaved real and imaginary parts to all real parts, then all imaginary parts.
  RowMatrix down;    // All cosines, then all sines.

  Sampler(int size, int blocks, int period, double spacing) {
    constexpr int kLeastPerBlock = 4;
    per_block = std::max(static_cast<int>(std::ceil(size / (spacing * blocks))), kLeastPerBlock);
    std::vector<double> positions;
    for (int block = 0; block < blocks; ++block) {
      const int first = block * size / blocks;
      const int length = (block + 1) * size / blocks - first;
      for (int i = 0; i < per_block; ++i)
        positions.push_back(kGaborBorder + first - 0.5 + (i + 0.5) * length / per_block);
    }
    const RowMatrix both = waves(0, period, positions, period);
    const RowMatrix cosines = both(Eigen::seqN(0, period, 2), Eigen::all);
    const RowMatrix sines = both(Eigen::seqN(1, period, 2), Eigen::all);
    across.resize(2L * period, 2 * both.cols());
    for (Index f = 0; f < period; ++f) {
      across.row(2 * f) << cosines.row(f), sines.row(f);
      across.row(2 * f + 1) << -sines.row(f), cosines.row(f);
    }
    down.resize(2 * both.cols(), period);
    down << cosines.transpose(), sines.transpose();
  }
};

}  // namespace

struct Gist::Plan {
  int size;
  int blocks;
  int period;
  RowMatrix low_analysis;   // Low frequencies of the padded picture, times the filter.
  RowMatrix low_synthesis;  // And back.
  RowMatrix forward;        // The DFT along one axis, with the mirror padding folded in.
  std::vector<Gabor> filters;
  std::vector<Sampler> samplers;

  Plan(int picture_size, int block_count)
      : size(picture_size), blocks(block_count), period(size + 2 * kGaborBorder) {
    const int padded = size + 2 * kWhiteningBorder;
    low_analysis = waves(0, kWhiteningReach + 1, whole_positions(padded), padded);
    low_synthesis = low_analysis.transpose();
    for (int f = 0; f <= kWhiteningReach; ++f) {
      low_analysis.middleRows(2L * f, 2) *=
          static_cast<float>(std::exp2(-f * f / 16.0) * (f == 0 ? 1 : 2) / padded);
    }
    const RowMatrix full = waves(-period / 2, period, whole_positions(period), period);
    forward = RowMatrix::Zero(full.rows(), size);
    for (int x = 0; x < period; ++x) forward.col(mirrored_index(x - kGaborBorder, size)) += full.col(x);
    for (int scale = 0; scale < kScales; ++scale) {
      samplers.emplace_back(size, blocks, period, kSampleSpacing.at(scale));
      for (int orientation = 0; orientation < kDirections; ++orientation)
        filters.emplace_back(period, scale, orientation);
    }
  }

  RowMatrix low_pass(const RowMatrix& picture) const {
    const RowMatrix low = times(times(low_analysis, picture), low_analysis.transpose());
    return times(low_synthesis, times(low, low_synthesis.transpose()));
  }

  // Stretches the contrast, takes logarithms, and removes the local mean and contrast.
  RowMatrix whiten(const ImageView& image) const {
    const Eigen::Map<const Eigen::Matrix<uint8_t, -1, -1, Eigen::RowMajor>, 0, Eigen::OuterStride<>> pixels(
        image.data, size, size, Eigen::OuterStride<>(image.stride));
    const int darkest = pixels.minCoeff();
    const int range = pixels.maxCoeff() - darkest;
    std::array<float, 256> logarithm{};
    for (int i = 1; i <= range; ++i)
      logarithm.at(darkest + i) = std::log1p(255.F * static_cast<float>(i) / static_cast<float>(range));
    RowMatrix picture(size + 2 * kWhiteningBorder, size + 2 * kWhiteningBorder);
    for (int y = 0; y < picture.rows(); ++y) {
      const uint8_t* row = image.row(mirrored_index(y - kWhiteningBorder, size));
      for (int x = 0; x < picture.cols(); ++x)
        picture(y, x) = logarithm[row[mirrored_index(x - kWhiteningBorder, size)]];
    }
    picture -= low_pass(picture);
    picture.array() /= 0.2F + low_pass(picture.array().square().matrix()).array().abs().sqrt();
    return picture.block(kWhiteningBorder, kWhiteningBorder, size, size);
  }

  // Rows of interleaved real and imaginary parts. The picture is real, so half of the rows give the rest.
  RowMatrix spectrum_of(const RowMatrix& picture) const {
    const Index half = period / 2;
    const RowMatrix products = times(times(forward.topRows(2 * half + 2), picture), forward.transpose());
    RowMatrix spectrum(period, 2 * period);
    for (Index y = 0; y <= half; ++y) {
      const float* cosine = &products(2 * y, 0);
      const float* sine = &products(2 * y + 1, 0);
      const Index opposite = 2 * half - y;
      for (Index x = 0; x < 2L * period; x += 2) {
        spectrum(y, x) = cosine[x] - sine[x + 1];
        spectrum(y, x + 1) = -cosine[x + 1] - sine[x];
        if (opposite >= period) continue;
        spectrum(opposite, x) = cosine[x] + sine[x + 1];
        spectrum(opposite, x + 1) = sine[x] - cosine[x + 1];
      }
    }
    return spectrum;
  }

  void pool(const RowMatrix& spectrum, const Gabor& filter, const Sampler& sampler, float* means) const {
    RowMatrix passed(filter.gains.rows(), 2 * filter.gains.cols());
    for (Index y = 0; y < passed.rows(); ++y) {
      const float* source = &spectrum(filter.first_y + y, 2L * filter.first_x);
      for (Index x = 0; x < filter.gains.cols(); ++x) {
        passed(y, 2 * x) = source[2 * x] * filter.gains(y, x);
        passed(y, 2 * x + 1) = source[2 * x + 1] * filter.gains(y, x);
      }
    }
    const RowMatrix p =
        times(sampler.down.leftCols(passed.rows()), times(passed, sampler.across.topRows(passed.cols())));
    const Index n = p.rows() / 2;
    const RowMatrix magnitude = ((p.topLeftCorner(n, n) - p.bottomRightCorner(n, n)).array().square() +
                                 (p.topRightCorner(n, n) + p.bottomLeftCorner(n, n)).array().square())
                                    .sqrt();
    const Index each = sampler.per_block;
    for (Index column = 0; column < blocks; ++column) {
      for (Index row = 0; row < blocks; ++row)
        *means++ = magnitude.block(row * each, column * each, each, each).mean();
    }
  }
};

Gist::Gist(int size, int blocks) {
  if (size < kLeastSize || size > kMostSize || blocks < 1 || blocks > size / 2) {
    throw Error(fmt::format("GIST needs a size from {} to {} and blocks of at least 2 pixels", kLeastSize,
                            kMostSize));
  }
  plan_ = std::make_shared<const Plan>(size, blocks);
}

std::vector<float> Gist::compute(const ImageView& image) const {
  const Plan& plan = *plan_;
  const int side = std::min(image.width, image.height);
  if (side < 1) throw Error("GIST needs a picture with pixels");
  const Image square = resized(image.crop((image.width - side) / 2, (image.height - side) / 2, side, side),
                               plan.size, plan.size);
  const RowMatrix spectrum = plan.spectrum_of(plan.whiten(square.view()));
  const size_t cells = static_cast<size_t>(plan.blocks) * plan.blocks;
  std::vector<float> gist(kFilters * cells);
  for (size_t i = 0; i < kFilters; ++i)
    plan.pool(spectrum, plan.filters[i], plan.samplers[i / kDirections], &gist[i * cells]);
  return gist;
}

}  // namespace subcat
