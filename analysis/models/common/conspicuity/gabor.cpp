#include <numbers>
#include <opencv2/imgproc.hpp>

#include "analysis/models/common/conspicuity/operators.h"

namespace gazewright::analysis {
namespace {

constexpr int kKernelRadius = 4;
constexpr double kEnvelopeSd = 1.7;
constexpr double kRadiansPerSample = std::numbers::pi / 2;

// The real and imaginary parts of a 1D Gabor kernel.
struct GaborTaps {
  cv::Mat1f even;
  cv::Mat1f odd;
};

GaborTaps makeGaborTaps(double radians_per_sample) {
  const cv::Mat1f envelope = cv::getGaussianKernel(2 * kKernelRadius + 1, kEnvelopeSd, CV_32F);
  GaborTaps taps{envelope.clone(), envelope.clone()};
  for (int i = 0; i < envelope.rows; ++i) {
    taps.even(i) *= std::cos(radians_per_sample * (i - kKernelRadius));
    taps.odd(i) *= std::sin(radians_per_sample * (i - kKernelRadius));
  }
  return taps;
}

cv::Mat1f applySeparableFilter(const cv::Mat1f& plane, const cv::Mat1f& x_kernel, const cv::Mat1f& y_kernel) {
  cv::Mat1f out;
  cv::sepFilter2D(plane, out, CV_32F, x_kernel, y_kernel, {-1, -1}, 0, cv::BORDER_REFLECT);
  return out;
}

cv::Mat1f computeMagnitude(const cv::Mat1f& real, const cv::Mat1f& imaginary) {
  cv::Mat1f out;
  cv::magnitude(real, imaginary, out);
  return out;
}

// A complex Gabor filter is separable in x and y, and the two diagonal filters share four real products. The local mean
// is subtracted from each even part, which would otherwise respond to brightness.
std::array<cv::Mat1f, 4> computeGaborAmplitudes(const cv::Mat1f& plane) {
  static const cv::Mat1f envelope = makeGaborTaps(0).even;
  static const GaborTaps axial = makeGaborTaps(kRadiansPerSample);
  static const cv::Mat1f zero_mean_even = axial.even - envelope * cv::sum(axial.even)[0];
  static const GaborTaps diagonal = makeGaborTaps(kRadiansPerSample / std::numbers::sqrt2);
  static const double diagonal_gain = std::pow(cv::sum(diagonal.even)[0], 2);

  const cv::Mat1f even_even = applySeparableFilter(plane, diagonal.even, diagonal.even) -
                              diagonal_gain * applySeparableFilter(plane, envelope, envelope);
  const cv::Mat1f odd_odd = applySeparableFilter(plane, diagonal.odd, diagonal.odd);
  const cv::Mat1f even_odd = applySeparableFilter(plane, diagonal.even, diagonal.odd);
  const cv::Mat1f odd_even = applySeparableFilter(plane, diagonal.odd, diagonal.even);
  return {computeMagnitude(applySeparableFilter(plane, envelope, zero_mean_even),
                           applySeparableFilter(plane, envelope, axial.odd)),
          computeMagnitude(even_even - odd_odd, even_odd + odd_even),
          computeMagnitude(applySeparableFilter(plane, zero_mean_even, envelope),
                           applySeparableFilter(plane, axial.odd, envelope)),
          computeMagnitude(even_even + odd_odd, even_odd - odd_even)};
}

// The square root weights contrast in several orientations higher than one strong edge.
void addSurroundContrast(const cv::Mat1f& amplitude, cv::Mat1f& total) {
  constexpr float kSurroundOffset = 0.02F;
  const cv::Mat1f centre = blurCells(amplitude, 0.25);
  const cv::Mat1f surround = blurCells(amplitude, kSurroundSdDeg);
  const int count = static_cast<int>(total.total());
  for (int i = 0; i < count; ++i) {
    total[0][i] += std::sqrt(std::max(centre[0][i] - surround[0][i], 0.0F) / (surround[0][i] + kSurroundOffset));
  }
}

}  // namespace

OrientedResponses computeOrientedResponses(const ImagePlanes& planes) {
  const auto fine = computeGaborAmplitudes(planes.fine_luminance);
  const auto coarse = computeGaborAmplitudes(planes.luminance);
  OrientedResponses responses;
  cv::Mat1f surround_contrast(planes.luminance.size(), 0.0F);
  for (std::size_t i = 0; i < fine.size(); ++i) {
    const cv::Mat1f amplitude = downsampleByTwo(fine[i]);
    addSurroundContrast(amplitude, surround_contrast);
    responses.energy[i] = poolCells(amplitude + coarse[i]);
  }
  responses.contrast = poolCells(surround_contrast);
  return responses;
}

}  // namespace gazewright::analysis
