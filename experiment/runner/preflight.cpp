#include "experiment/runner/preflight.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "core/base/descriptive_statistics.h"
#include "core/storage/images.h"
#include "core/study/resolved_screen.h"
#include "tracker/cameras/devices.h"

namespace gazewright::experiment {
namespace {

constexpr double kGamma = 2.2;

double computeMeanLuminance(const QImage& image) {
  constexpr int kThumbnailSizePx = 48;
  const QImage thumbnail = image.scaled(kThumbnailSizePx, kThumbnailSizePx);
  const auto to_linear = [](int level) { return std::pow(level / 255.0, kGamma); };
  double sum = 0;
  for (int i = 0; i < kThumbnailSizePx * kThumbnailSizePx; ++i) {
    const QRgb pixel = thumbnail.pixel(i % kThumbnailSizePx, i / kThumbnailSizePx);
    sum += 0.2126 * to_linear(qRed(pixel)) + 0.7152 * to_linear(qGreen(pixel)) + 0.0722 * to_linear(qBlue(pixel));
  }
  return sum / (kThumbnailSizePx * kThumbnailSizePx);
}

double estimateBytesPerSecond(const CameraSettings& camera, const SessionSource& source) {
  constexpr double kBytesPerFrame = 400;
  constexpr double kVideoBytesPerPixel = 0.3;
  constexpr double kExternalTrackerBytesPerSecond = 2000 * 60;  // Both eyes at the highest rate.
  if (source.isExternalTracker()) return kExternalTrackerBytesPerSecond;
  if (!source.isLiveEyeTracker()) return camera.rate_hz * kBytesPerFrame;
  const tracker::CameraMode mode = tracker::predictCameraMode(source.formatSpec(), camera);
  const double video_bytes = kVideoBytesPerPixel * mode.size_px.width * mode.size_px.height;
  return mode.rate_hz * (kBytesPerFrame + (camera.record_video ? video_bytes : 0));
}

}  // namespace

int checkImages(const Study& study, std::span<const Trial> trials, const ProtocolSettings& protocol,
                const Progress& progress) {
  constexpr int kMidGrey = 128;
  const std::vector<ScreenSpec> screens = protocol.getScreens();
  std::map<std::string, double> luminances;
  std::vector<std::string> first_images;
  for (const Trial& trial : trials) {
    std::vector<std::string> images;
    for (const ResolvedScreen& screen : resolveScreens(screens, trial)) images.append_range(screen.listImages());
    for (const std::string& image : images) luminances.try_emplace(image);
    if (!images.empty()) first_images.push_back(images.front());
  }
  const std::vector<std::string> names(std::from_range, luminances | std::views::keys);
  const auto measure_image = [&](std::size_t index) {
    return computeMeanLuminance(readImage(study.stimuli.at(names[index]).path));
  };
  std::ranges::copy(parallelMap(names.size(), measure_image, progress), std::views::values(luminances).begin());
  RunningStatistics scene_luminance;
  for (const std::string& image : first_images) scene_luminance.add(luminances.at(image));
  if (first_images.empty()) return kMidGrey;
  return static_cast<int>(std::lround(255 * std::pow(scene_luminance.getMean().value(), 1 / kGamma)));
}

std::uintmax_t estimateSessionBytes(const StudySettings& settings, const SessionSource& source,
                                    std::span<const Trial> trials) {
  constexpr double kSessionOverheadMs = 20 * 60'000;
  constexpr double kTrialOverheadMs = 5000;
  constexpr double kUntimedScreenMs = 10'000;
  const std::vector<ScreenSpec> screens = settings.protocol.getScreens();
  double duration_ms = kSessionOverheadMs;
  for (const Trial& trial : trials) {
    duration_ms += kTrialOverheadMs;
    for (const ResolvedScreen& screen : resolveScreens(screens, trial))
      duration_ms += screen.duration_ms.value_or(kUntimedScreenMs);
  }
  return static_cast<std::uintmax_t>(duration_ms / 1000 * estimateBytesPerSecond(settings.camera, source));
}

void checkDiskSpace(const StudyLayout& study, std::uintmax_t required_bytes) {
  constexpr std::uintmax_t kMegabyte = 1'000'000;
  const Path directory =
      std::filesystem::exists(study.getSessionsDirectory()) ? study.getSessionsDirectory() : study.root;
  if (const std::uintmax_t available_bytes = std::filesystem::space(directory).available;
      available_bytes < required_bytes) {
    throw Error("{}: the disk has {} MB free, but the session may need {} MB", directory.string(),
                available_bytes / kMegabyte, required_bytes / kMegabyte + 1);
  }
}

}  // namespace gazewright::experiment
