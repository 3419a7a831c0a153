#pragma once

#include <Eigen/Core>
#include <cmath>

#include "subcat/box.h"

namespace subcat {

/// A Kalman filter for a box: its centre moves at a nearly constant velocity, and its size drifts. All noise
/// is in units of the box's own size, so that near and far objects behave alike.
class Motion {
 public:
  explicit Motion(const Box& box) : log_size_(log_size(box)) {
    state_ << box.center_x(), box.center_y(), 0, 0;
    covariance_ << square(kCenterNoise), 0, 0, square(kFirstSpeed);
  }

  Box box_after(double seconds) const {
    const Eigen::RowVector2d center = state_.row(0) + seconds * state_.row(1);
    const Eigen::Array2d size = log_size_.array().exp();
    return Box::around(static_cast<float>(center.x()), static_cast<float>(center.y()),
                       static_cast<float>(size.x()), static_cast<float>(size.y()));
  }

  void predict(double seconds) {
    Eigen::Matrix2d step;
    step << 1, seconds, 0, 1;
    Eigen::Matrix2d noise;
    noise << std::pow(seconds, 3) / 3, square(seconds) / 2, square(seconds) / 2, seconds;
    state_ = step * state_;
    covariance_ =
        step * covariance_ * step.transpose() +
        (square(kAcceleration) + square(kAgility) * state_.row(1).squaredNorm() / std::exp(log_size_.sum())) *
            noise;
    size_variance_ += square(kSizeDrift) * seconds;
  }

  /// The squared Mahalanobis distance of a measurement, over four dimensions.
  double distance(const Box& box) const {
    return center_error(box).squaredNorm() / std::exp(log_size_.sum()) / center_variance() +
           (log_size(box) - log_size_).squaredNorm() / (size_variance_ + square(kSizeNoise));
  }

  /// What a vague prediction pays, in the same unit, so that it does not outbid a sharp one.
  double vagueness() const { return 2 * std::log(center_variance() / square(kCenterNoise)); }

  void shift(double x, double y) { state_.row(0) += Eigen::RowVector2d(x, y); }

  /// For an object that stands at `box`.
  void halt(const Box& box) {
    state_ << box.center_x(), box.center_y(), 0, 0;
    log_size_ = log_size(box);
  }

  /// The greater change of the two sides, as a logarithm.
  double size_error(const Box& box) const { return (log_size(box) - log_size_).cwiseAbs().maxCoeff(); }

  /// For an object far faster than the usual, which was seen once `seconds` ago.
  void allow_any_speed(double seconds) {
    constexpr double kSizes = 3;
    covariance_ += square(kSizes) * Eigen::Vector2d(1, 1 / seconds) * Eigen::RowVector2d(1, 1 / seconds);
  }

  /// `doubt` multiplies the measurement's variance.
  void correct(const Box& box, double doubt = 1) {
    const Eigen::Vector2d gain = covariance_.col(0) / (covariance_(0, 0) + doubt * square(kCenterNoise));
    state_ += gain * center_error(box);
    covariance_ -= (gain * covariance_.row(0)).eval();
    const double size_gain = size_variance_ / (size_variance_ + doubt * square(kSizeNoise));
    log_size_ += size_gain * (log_size(box) - log_size_);
    size_variance_ *= 1 - size_gain;
  }

 private:
  static constexpr double kCenterNoise = 0.05;  // The detector's error on its training data.
  static constexpr double kSizeNoise = 0.12;    // About one level of the pyramid.
  static constexpr double kFirstSpeed = 2;      // Sizes a second.
  static constexpr double kAcceleration = 0.6;  // The change of speed in a second.
  static constexpr double kAgility = 0.2;       // More of that, as a share of the speed.
  static constexpr double kSizeDrift = 0.15;

  static constexpr double square(double x) { return x * x; }
  static Eigen::Vector2d log_size(const Box& box) { return {std::log(box.width), std::log(box.height)}; }
  double center_variance() const { return covariance_(0, 0) + square(kCenterNoise); }
  Eigen::RowVector2d center_error(const Box& box) const {
    return Eigen::RowVector2d(box.center_x(), box.center_y()) - state_.row(0);
  }

  Eigen::Matrix2d state_;       // Rows: centre and velocity. Columns: x and y, which share one covariance.
  Eigen::Matrix2d covariance_;  // In sizes.
  Eigen::Vector2d log_size_;
  double size_variance_ = square(kSizeNoise);
};

}  // namespace subcat
