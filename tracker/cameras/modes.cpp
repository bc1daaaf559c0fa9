#include "tracker/cameras/modes.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <tuple>
#include <vector>

#include "core/base/text.h"

namespace gazewright::tracker {
namespace {

constexpr int kMinRegionSidePx = 32;

bool matchesSettings(const CameraMode& mode, const CameraSettings& settings) {
  const auto [width, height] = mode.size_px;
  return (settings.format == PixelFormat::Any || settings.format == mode.format) &&
         settings.width_px.value_or(width) == width && settings.height_px.value_or(height) == height &&
         (mode.rate_hz >= settings.rate_hz || isSameRate(mode.rate_hz, settings.rate_hz));
}

bool containsRegion(const CameraMode& mode, const CameraSettings& settings) {
  return settings.region_left_px + settings.region_width_px.value_or(kMinRegionSidePx) <= mode.size_px.width &&
         settings.region_top_px + settings.region_height_px.value_or(kMinRegionSidePx) <= mode.size_px.height;
}

std::string formatFastestModes(std::span<const CameraMode> modes) {
  constexpr std::size_t kMaxListedModes = 6;
  std::vector<CameraMode> sorted(modes.begin(), modes.end());
  std::ranges::stable_sort(sorted, std::greater(), &CameraMode::rate_hz);
  return joinText(sorted | std::views::take(kMaxListedModes) | std::views::transform(formatCameraMode) |
                      std::ranges::to<std::vector>(),
                  ", ");
}

}  // namespace

std::string formatCameraMode(const CameraMode& mode) {
  return std::format("{} {} x {} at {:.4g} Hz", kPixelFormats[mode.format], mode.size_px.width, mode.size_px.height,
                     mode.rate_hz);
}

bool isSameRate(double a_hz, double b_hz) { return std::abs(a_hz - b_hz) <= 0.02 * b_hz; }

std::vector<double> listRatesInRange(double min_hz, double max_hz, double requested_hz) {
  if (requested_hz > min_hz && requested_hz < max_hz) return {max_hz, requested_hz, min_hz};
  return {max_hz, min_hz};
}

CameraMode getRequestedMode(const CameraSettings& settings) {
  return {settings.format, {settings.width_px.value_or(640), settings.height_px.value_or(480)}, settings.rate_hz};
}

CameraMode selectMode(std::span<const CameraMode> modes, const CameraSettings& settings) {
  if (modes.empty()) throw Error("{}", kNoSupportedFormatMessage);
  std::vector<CameraMode> candidates(modes.begin(), modes.end());
  std::erase_if(candidates, [&](const CameraMode& mode) { return !matchesSettings(mode, settings); });
  if (candidates.empty()) {
    const auto format_dimension = [](std::optional<int> px) { return px ? std::to_string(*px) : "any"; };
    throw Error(
        "the camera has no mode with format {}, width_px {}, height_px {} and rate_hz of at least {}. Change the "
        "camera "
        "settings; its fastest modes are {}, and `gazewright devices` lists them all",
        kPixelFormats[settings.format], format_dimension(settings.width_px), format_dimension(settings.height_px),
        formatValue(settings.rate_hz), formatFastestModes(modes));
  }
  const auto compute_area = [](Size size_px) { return static_cast<double>(size_px.width) * size_px.height; };
  const CameraMode largest =
      std::ranges::max(candidates, {}, [&](const CameraMode& mode) { return compute_area(mode.size_px); });
  std::erase_if(candidates, [&](const CameraMode& mode) { return !containsRegion(mode, settings); });
  if (candidates.empty()) {
    throw Error("the region at ({}, {}) px exceeds the camera frame ({}). Move it or reduce its size",
                settings.region_left_px, settings.region_top_px, formatCameraMode(largest));
  }
  const double lowest_hz = std::ranges::min(candidates, {}, &CameraMode::rate_hz).rate_hz;
  const CameraMode best = std::ranges::min(candidates, {}, [&](const CameraMode& mode) {
    return std::tuple(!isSameRate(lowest_hz, mode.rate_hz),
                      std::abs(std::log(compute_area(mode.size_px) / compute_area(getRequestedMode(settings).size_px))),
                      mode.format, std::abs(mode.rate_hz - settings.rate_hz));
  });
  if (settings.exposure_ms && !isSameRate(best.rate_hz, settings.rate_hz)) {
    requireOption(
        *settings.exposure_ms <= 1000 / best.rate_hz, "exposure_ms", *settings.exposure_ms,
        std::format("must be at most {:.3g}, the frame period of {}", 1000 / best.rate_hz, formatCameraMode(best)));
  }
  return best;
}

std::optional<std::string> findModeError(std::span<const CameraMode> modes, const CameraSettings& settings) {
  try {
    std::ignore = selectMode(modes, settings);
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

std::string formatModeChoice(std::span<const CameraMode> modes, const CameraSettings& settings) {
  return "Automatic: " +
         (findModeError(modes, settings) ? "no suitable mode" : formatCameraMode(selectMode(modes, settings)));
}

}  // namespace gazewright::tracker
