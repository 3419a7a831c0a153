#include "picture/color_management.h"

#include <lcms2.h>

#include <array>
#include <memory>
#include <opencv2/core.hpp>

namespace subcat::train {
namespace {

using Profile = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

// Code points of H.273.
constexpr int kBt2020 = 9;
constexpr int kCinemaP3 = 11;
constexpr int kDisplayP3 = 12;
constexpr int kPq = 16;
constexpr int kHlg = 18;

// The light of a signal from 0 to 1, where 1 is the white of paper. The formulas are those of BT.2100 and
// sRGB.
double light_of(double signal, int transfer) {
  constexpr double kWhiteNits = 203;  // BT.2408.
  if (transfer == kPq) {
    const double power = std::pow(signal, 32.0 / 2523);
    return 1e4 / kWhiteNits *
           std::pow(std::max(power - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * power),
                    8192.0 / 1305);
  }
  if (transfer == kHlg) {
    const double scene = signal <= 0.5 ? signal * signal / 3
                                       : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1e3 / kWhiteNits * std::pow(scene, 1.2);
  }
  return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

// Shadows and middle tones stay, and highlights are pressed into what is left.
double tone_mapped(double light) {
  constexpr double kKnee = 0.6;
  return light < kKnee ? light : kKnee + (1 - kKnee) * (light - kKnee) / (light - kKnee + 1 - kKnee);
}

bool is_hdr(const ColorSpace& space) { return space.transfer == kPq || space.transfer == kHlg; }
bool is_p3(const ColorSpace& space) { return space.primaries == kCinemaP3 || space.primaries == kDisplayP3; }

cmsHPROFILE open_profile(const ColorSpace& space) {
  if (!space.icc_profile.empty())
    return cmsOpenProfileFromMem(space.icc_profile.data(), space.icc_profile.size());
  std::array<uint16_t, 256> table{};
  for (size_t i = 0; i < table.size(); ++i) {
    const double light = light_of(static_cast<double>(i) / 255, space.transfer);
    table.at(i) = cv::saturate_cast<uint16_t>(UINT16_MAX * (is_hdr(space) ? tone_mapped(light) : light));
  }
  const std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)> curve(
      cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()), cmsFreeToneCurve);
  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries =
      space.primaries == kBt2020 ? cmsCIExyYTRIPLE{{0.708, 0.292, 1}, {0.170, 0.797, 1}, {0.131, 0.046, 1}}
      : is_p3(space)             ? cmsCIExyYTRIPLE{{0.680, 0.320, 1}, {0.265, 0.690, 1}, {0.150, 0.060, 1}}
                                 : cmsCIExyYTRIPLE{{0.640, 0.330, 1}, {0.300, 0.600, 1}, {0.150, 0.060, 1}};
  return cmsCreateRGBProfile(&white, &primaries, std::array{curve.get(), curve.get(), curve.get()}.data());
}

}  // namespace

bool differs_from_srgb(const ColorSpace& space) {
  return !space.icc_profile.empty() || is_hdr(space) || is_p3(space) || space.primaries == kBt2020;
}

cv::Mat to_srgb(const cv::Mat& pixels, const ColorSpace& space) {
  const Profile own(differs_from_srgb(space) ? open_profile(space) : nullptr, cmsCloseProfile);
  if (!own) return pixels;
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const bool grey = cmsGetColorSpace(own.get()) == cmsSigGrayData;
  const cmsUInt32Number layout = pixels.channels() == 4 ? TYPE_CMYK_8_REV
                                 : grey                 ? TYPE_GRAY_8 | EXTRA_SH(2)
                                                        : TYPE_BGR_8;
  const std::unique_ptr<void, void (*)(cmsHTRANSFORM)> transform(
      cmsCreateTransform(own.get(), layout, srgb.get(), TYPE_BGR_8, INTENT_PERCEPTUAL, 0),
      cmsDeleteTransform);
  if (!transform) return pixels;
  cv::Mat converted(pixels.size(), CV_8UC3);
  for (int y = 0; y < pixels.rows; ++y)
    cmsDoTransform(transform.get(), pixels.ptr(y), converted.ptr(y), pixels.cols);
  return converted;
}

}  // namespace subcat::train
