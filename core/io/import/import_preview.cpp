#include "core/io/import/import_preview.h"

#include <format>

#include "core/base/containers.h"
#include "core/gaze/gaze_selector.h"
#include "core/io/import/import_plan.h"
#include "core/io/import/import_sources.h"
#include "core/io/readers/inspection.h"
#include "core/storage/study_files.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxFiles = 20;  // Further files are validated only on import.
constexpr std::size_t kMaxTableRows = 50;
constexpr double kMaxPreviewSamples = 4000;

void previewTrial(ImportPreview& preview, const RecordingFile& file, const RecordingPlan& plan,
                  const ImportOptions& options, std::size_t trial_index, const Progress& progress) {
  preview.trial_count = plan.trials.size();
  if (plan.trials.empty()) return;
  const RecordingPlan::Trial& trial = plan.trials[std::min(trial_index, plan.trials.size() - 1)];
  const auto& [interval, composition] = *std::ranges::max_element(
      trial.presentations, {}, [](const auto& view) { return view.interval.getDurationMs(); });
  preview.trial_caption =
      std::format("Subject {}, trial {}: {:.1f} s", plan.subject, trial.number, interval.getDurationMs() / 1000);
  preview.trial_screen = composition.renderScreen();
  preview.aois = composition.aois;
  for (const VendorFixation& fixation : trial.fixations) {
    if (fixation.position && fixation.onset_ms < interval.to_ms) preview.vendor_fixations.push_back(*fixation.position);
  }
  double next_sample_ms = interval.from_ms;
  const Recording& recording = file.recordings.front();
  const SampleConverter converter{recording.coordinates, plan.screen};
  std::vector<TrackerSample> samples;
  const SampleListener collect_sample = [&](std::size_t recording_index, const TrackerSample& sample) {
    if (recording_index > 0 || sample.time_ms < next_sample_ms || sample.time_ms >= interval.to_ms) return;
    next_sample_ms = sample.time_ms + interval.getDurationMs() / kMaxPreviewSamples;
    samples.push_back(converter.convertSample(sample));
  };
  if (recording.sample_count > 0) (void)readRecordingFile(file.path, options.read_options, collect_sample, progress);
  preview.gaze = selectGaze(samples, plan.eye);
}

void previewFile(ImportPreview& preview, const StudyLayout& study, const Path& path, const ImportOptions& options,
                 std::optional<std::size_t> trial_index, const Progress& progress) {
  const bool is_first = trial_index.has_value();
  if (is_first && std::filesystem::is_regular_file(path)) {
    const RecordingFormat* format = detectFormat(path);
    if (!format || format == &kGenericTable)
      preview.table = previewTable(path, options.read_options.mapping, kMaxTableRows);
  }
  const RecordingFile file = readRecordingFile(path, options.read_options, {}, progress.makeSubrange(0, 0.5));
  preview.files.addRow({path.filename().string(), file.format, formatContentSummary(file)});
  if (is_first) {
    preview.screen = file.recordings.front().screen;
    preview.messages = file.first_messages;
    preview.mapping = file.mapping;
    preview.unused_columns = file.unused_columns;
  }
  const FilePlan plan = planImport(file, options, isStudy(study) ? readSettings(study).screen : std::nullopt,
                                   study.getStimuliDirectory());
  for (const MissingParameter& parameter : plan.missing_parameters)
    appendIfAbsent(preview.errors, parameter.description);
  for (const std::string& warning : plan.warnings) appendIfAbsent(preview.warnings, warning);
  const auto has_position = [](const Recording& recording) {
    return recording.sample_count > recording.lost_sample_count ||
           std::ranges::any_of(recording.fixations, [](const auto& fixation) { return fixation.position.has_value(); });
  };
  if (plan.missing_parameters.empty() && std::ranges::none_of(file.recordings, has_position))
    preview.warnings.push_back(std::format("{}: no usable gaze: all samples are lost", path.filename().string()));
  if (is_first)
    previewTrial(preview, file, plan.recordings.front(), options, *trial_index, progress.makeSubrange(0.5, 1));
}

}  // namespace

ImportPreview previewImport(const Path& study_directory, std::span<const Path> paths, const ImportOptions& options,
                            std::size_t trial_index, const Progress& progress) {
  ImportPreview preview;
  preview.files.setHeader({"Source", "Format", "Contents"});
  const auto collect_errors = [&](const auto& action) {
    try {
      action();
    } catch (const std::runtime_error& error) {
      appendIfAbsent(preview.errors, error.what());
    }
  };
  ImportSources sources;
  collect_errors([&] { sources = findImportSources(study_directory, paths, options); });
  preview.warnings = sources.warnings;
  preview.has_datasets = !sources.datasets.empty();
  preview.has_recordings = !sources.recordings.empty();
  for (const Path& directory : sources.datasets)
    preview.files.addRow({directory.string(), "dataset", "images and scanpaths"});
  for (const Path& directory : sources.native_bids_datasets)
    preview.files.addRow({directory.string(), "bids", "a study from Gazewright"});
  const std::size_t preview_file_count = std::min(sources.recordings.size(), kMaxFiles);
  for (std::size_t file_index = 0; file_index < sources.recordings.size(); ++file_index) {
    const Path& file = sources.recordings[file_index];
    if (file_index >= preview_file_count) {
      preview.files.addRow({file.filename().string(), {}, "read on import"});
      continue;
    }
    const Progress file_progress =
        progress.makeSubrange(1.0 * file_index / preview_file_count, (file_index + 1.0) / preview_file_count);
    collect_errors([&] {
      previewFile(preview, {study_directory}, file, options,
                  file_index == 0 ? std::optional(trial_index) : std::nullopt, file_progress);
    });
  }
  return preview;
}

}  // namespace gazewright::inline core
