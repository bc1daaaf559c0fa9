#include "experiment/design/custom_trials.h"

#include <format>

#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_write_lock.h"
#include "experiment/stimuli/largest_contour.h"

namespace gazewright::experiment {
namespace {

constexpr const char* kChangeAoiName = "change";

// The difference is blurred before thresholding, to suppress sensor noise and JPEG artefacts.
std::optional<Box> findLargestDifference(const QImage& a, const QImage& b) {
  constexpr double kDifferenceThreshold = 20;
  QImage first = a.convertToFormat(QImage::Format_RGB888);
  QImage second = b.convertToFormat(QImage::Format_RGB888);
  const auto wrap_pixels = [](QImage& image) {
    return cv::Mat(image.height(), image.width(), CV_8UC3, image.bits(), image.bytesPerLine());
  };
  cv::Mat difference;
  cv::absdiff(wrap_pixels(first), wrap_pixels(second), difference);
  cv::reduce(difference.reshape(1, a.width() * a.height()), difference, 1, cv::REDUCE_MAX);
  cv::GaussianBlur(difference.reshape(1, a.height()), difference, {}, std::max(1.0, a.width() / 400.0));
  const std::vector<cv::Point> contour = findLargestContour(difference > kDifferenceThreshold);
  if (contour.empty()) return std::nullopt;
  const cv::Rect2d box = cv::boundingRect(contour);
  return Box{box.x, box.y, box.width, box.height};
}

Stimulus stageStimulus(const StudyLayout& study, const StudyLayout& staged, const Path& source) {
  Stimulus stimulus = readStimulus(source);
  for (const Path& directory : {study.getStimuliDirectory(), staged.getStimuliDirectory()}) {
    const Path existing_path = directory / stimulus.getName();
    const bool has_image = std::filesystem::exists(existing_path);
    if (has_image ? computeFileHash(existing_path) != stimulus.hash &&
                        computePixelHash(existing_path) != computePixelHash(source)
                  : std::filesystem::exists(getAoiFilePath(existing_path))) {
      throw Error("{}: the study already has another image named {}; rename the file", source.string(),
                  stimulus.getName());
    }
    if (has_image) stimulus = readStimulus(existing_path);
  }
  const Path staged_path = staged.getStimuliDirectory() / stimulus.getName();
  if (stimulus.path != staged_path) stimulus = copyStimulusImage(stimulus, staged_path);
  writeAoiFile(stimulus);
  return stimulus;
}

Path writeGreyImage(const Path& directory, Size size_px) {
  QImage grey(size_px.width, size_px.height, QImage::Format_Grayscale8);
  grey.fill(128);
  Path path = directory / std::format("grey-{}x{}.png", size_px.width, size_px.height);
  writeImage(path, grey);
  return path;
}

}  // namespace

Trial addCustomImages(const StudyLayout& study, const CustomImages& images) {
  const StudyWriteLock lock(study);
  StagingDirectory staging(study.root);
  const StudyLayout staged{staging.getPath()};
  const Stimulus a = stageStimulus(study, staged, images.scene_a);
  Trial trial{.scene_a = a.getName()};
  if (!images.scene_b.empty()) {
    const Path distractor =
        images.distractor.empty() ? writeGreyImage(staged.getStimuliDirectory(), a.size_px) : images.distractor;
    trial.distractor = stageStimulus(study, staged, distractor).getName();
    Stimulus b = stageStimulus(study, staged, images.scene_b);
    if (a.size_px != b.size_px) {
      throw Error("{}: image size is {} x {} px, expected {} x {} px as in {}", images.scene_b.string(),
                  b.size_px.width, b.size_px.height, a.size_px.width, a.size_px.height, a.getName());
    }
    trial.scene_b = b.getName();
    trial.change = images.change;
    if (trial.change != Change::None) trial.changed_object = kChangeAoiName;
    if (trial.change != Change::None && !std::ranges::contains(b.aois, kChangeAoiName, &Aoi::name)) {
      const auto box = findLargestDifference(readImage(a.path), readImage(b.path));
      if (!box) throw Error("{}: scene_b does not differ from scene_a ({})", images.scene_b.string(), a.getName());
      b.aois.push_back({.name = kChangeAoiName, .region = *box});
      writeAoiFile(b);
    }
  }
  staging.commit();
  return trial;
}

std::vector<std::string> copyStimulusImages(const StudyLayout& study, std::span<const Path> images,
                                            const Progress& progress) {
  const StudyWriteLock lock(study);
  StagingDirectory staging(study.root);
  std::vector<std::string> names;
  names.reserve(images.size());
  for (const Path& image : images) {
    names.push_back(stageStimulus(study, {staging.getPath()}, image).getName());
    progress.reportFraction(static_cast<double>(names.size()) / static_cast<double>(images.size()));
  }
  staging.commit();
  return names;
}

std::vector<Trial> addCustomTrials(const StudyLayout& study, std::span<const CustomImages> images,
                                   int first_trial_number, const Progress& progress) {
  std::vector<Trial> trials;
  for (const CustomImages& trial_images : images) {
    trials.emplace_back(addCustomImages(study, trial_images)).number = first_trial_number++;
    progress.reportFraction(static_cast<double>(trials.size()) / static_cast<double>(images.size()));
  }
  return trials;
}

}  // namespace gazewright::experiment
