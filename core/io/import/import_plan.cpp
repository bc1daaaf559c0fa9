#include "core/io/import/import_plan.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "core/base/containers.h"
#include "core/base/csv_reader.h"
#include "core/base/line_reader.h"
#include "core/base/text.h"
#include "core/gaze/events/event_parser.h"

namespace gazewright::inline core {
namespace {

ScreenGeometry resolveScreenGeometry(const PartialScreenGeometry& user_screen, const PartialScreenGeometry& file_screen,
                                     std::optional<ScreenGeometry> study_screen, FilePlan& plan) {
  const auto differs_from_study = [](std::optional<int> user_value, std::optional<int> file_value, int study_value) {
    return user_value.value_or(file_value.value_or(study_value)) != study_value;
  };
  if (study_screen &&
      (differs_from_study(user_screen.width_px, file_screen.width_px, study_screen->size_px.width) ||
       differs_from_study(user_screen.height_px, file_screen.height_px, study_screen->size_px.height))) {
    study_screen.reset();
  }
  ScreenGeometry screen = study_screen.value_or(ScreenGeometry());
  std::vector<std::string_view> missing_options;
  const auto resolve_value = [&](auto& value, const auto& user_value, const auto& file_value, std::string_view option) {
    if (user_value && file_value && user_value != file_value) {
      appendIfAbsent(plan.warnings, std::format("{} {} overrides the file's value {}", option, formatValue(*user_value),
                                                formatValue(*file_value)));
    }
    if (user_value || file_value) value = user_value ? *user_value : *file_value;
    if (!user_value && !file_value) missing_options.push_back(option);
  };
  resolve_value(screen.size_px.width, user_screen.width_px, file_screen.width_px, "--width-px");
  resolve_value(screen.size_px.height, user_screen.height_px, file_screen.height_px, "--height-px");
  resolve_value(screen.width_mm, user_screen.width_mm, file_screen.width_mm, "--width-mm");
  resolve_value(screen.height_mm, user_screen.height_mm, file_screen.height_mm, "--height-mm");
  resolve_value(screen.distance_mm, user_screen.distance_mm, file_screen.distance_mm, "--distance-mm");
  if (!missing_options.empty() && study_screen) {
    appendIfAbsent(plan.warnings, "screen parameters that are missing from the file are taken from study.toml");
  } else if (!missing_options.empty()) {
    const bool is_resolution_missing = missing_options.front().ends_with("-px");
    appendIfAbsent(plan.missing_parameters,
                   {std::format("the screen's {} unknown",
                                is_resolution_missing ? "resolution, size or distance is" : "size or distance is"),
                    joinText(missing_options, ", ")});
  }
  if (user_screen.distance_mm) {
    validateViewingDistance(screen.distance_mm, "--distance-mm");
  } else {
    validateViewingDistance(screen.distance_mm, "the viewing distance in mm (override it with --distance-mm)");
  }
  screen.validate();
  return screen;
}

// At such a rate, the parser takes every sample interval for a loss.
bool isRateTooLow(const Recording& recording) {
  return recording.sample_count > 0 && recording.rate_hz && *recording.rate_hz < 1000 / kMaxDropoutMs;
}

void reportLowRate(const Recording& recording, bool uses_vendor_fixations, FilePlan& plan) {
  if (!isRateTooLow(recording)) return;
  appendIfAbsent(plan.warnings,
                 std::format("the sample rate is {:.3g} Hz, but fixation detection requires {:.0f} Hz; the samples are "
                             "stored, {}",
                             *recording.rate_hz, std::ceil(1000 / kMaxDropoutMs),
                             uses_vendor_fixations ? "and the vendor's fixations are used" : "but yield no fixations"));
}

Eye resolveImportedEye(const Recording& recording, Eye selected_eye) {
  const auto [has_combined, has_left, has_right] = recording.has_eye;
  if (selected_eye != Eye::Mean || has_combined || has_left == has_right) return selected_eye;
  return has_left ? Eye::Left : Eye::Right;
}

bool usesVendorFixations(const Recording& recording, const ImportOptions& options) {
  if (options.eye != Eye::Mean && !recording.has_eye[static_cast<std::size_t>(options.eye)]) {
    throw Error("the file has no data for the {} eye", kEyes[options.eye]);
  }
  if (options.fixation_source == FixationSource::Detected && recording.sample_count == 0) {
    throw Error("the file has no samples for fixation detection; use the vendor's fixations");
  }
  const auto matches_eye = [&](const VendorFixation& fixation) {
    return options.eye == Eye::Mean || fixation.eye == options.eye;
  };
  const bool has_fixations = std::ranges::any_of(recording.fixations, matches_eye);
  const bool uses_vendor =
      options.fixation_source == FixationSource::Vendor || recording.sample_count == 0 ||
      (options.fixation_source == FixationSource::Automatic && isRateTooLow(recording) && has_fixations);
  if (uses_vendor && !has_fixations) {
    throw Error("the file has no vendor fixations{}", options.eye == Eye::Mean ? "" : " for the selected eye");
  }
  return uses_vendor;
}

// Returns the fixations that overlap `trial`. The tracked eye may change between trials.
std::vector<VendorFixation> selectTrialFixations(const RecordedTrial& trial, const Recording& recording, Eye eye,
                                                 const ScreenGeometry& screen, FilePlan& plan) {
  const auto& all_fixations = recording.fixations;
  auto first = std::ranges::lower_bound(all_fixations, trial.start_ms, {}, &VendorFixation::onset_ms);
  const auto end = std::ranges::lower_bound(all_fixations, trial.end_ms, {}, &VendorFixation::onset_ms);
  first -=
      std::min<std::ptrdiff_t>(first - all_fixations.begin(), 2 * kEyes.names.size());  // Includes ongoing fixations.
  std::vector<VendorFixation> fixations;
  for (VendorFixation fixation : std::span(first, end)) {
    const bool ends_before_trial =
        fixation.onset_ms < trial.start_ms && fixation.onset_ms + fixation.duration_ms.value_or(0) <= trial.start_ms;
    if (ends_before_trial || (eye != Eye::Mean && fixation.eye != eye) ||
        (recording.sample_count > 0 && !fixation.duration_ms))
      continue;
    if (fixation.position) fixation.position = recording.coordinates.toScreenPx(*fixation.position, screen);
    if (!fixations.empty() && fixations.back().eye != fixation.eye &&
        fixation.onset_ms < fixations.back().onset_ms + fixations.back().duration_ms.value_or(0)) {
      appendIfAbsent(plan.missing_parameters,
                     {"the vendor fixations are binocular and cannot be averaged", "--eye left (or right)"});
    }
    fixations.push_back(fixation);
  }
  return fixations;
}

void planVendorFixations(RecordingPlan::Trial& planned_trial, const RecordedTrial& trial, const Recording& recording,
                         const RecordingPlan& recording_plan, FilePlan& plan) {
  planned_trial.fixations = selectTrialFixations(trial, recording, recording_plan.eye, recording_plan.screen, plan);
  for (const Eye eye : {Eye::Left, Eye::Right}) {
    if (eye != recording_plan.eye && recording.has_eye[static_cast<std::size_t>(eye)])
      planned_trial.other_eye_fixations[eye] = selectTrialFixations(trial, recording, eye, recording_plan.screen, plan);
  }
}

// Blank displays between the images of `trial` produce no presentation.
std::vector<RecordingPlan::PlannedPresentation> planPresentations(const RecordedTrial& trial,
                                                                  const std::string& trial_label,
                                                                  DisplayResolver& resolver, Size screen_px) {
  std::vector<RecordedDisplay> displays = trial.displays;
  std::ranges::stable_sort(displays, {}, &RecordedDisplay::onset_ms);
  std::vector<RecordingPlan::PlannedPresentation> presentations;
  for (std::size_t index = 0; index < displays.size(); ++index) {
    const double next_onset_ms = index + 1 < displays.size() ? displays[index + 1].onset_ms : trial.end_ms;
    const Interval interval{std::max(displays[index].onset_ms, trial.start_ms), std::min(next_onset_ms, trial.end_ms)};
    if (interval.getDurationMs() > 0 && !displays[index].images.empty()) {
      presentations.push_back({interval, resolver.resolveDisplay(trial, trial_label, displays[index], screen_px)});
    }
  }
  if (presentations.empty())
    presentations.push_back(
        {{trial.start_ms, trial.end_ms}, resolver.resolveDisplay(trial, trial_label, {}, screen_px)});
  return presentations;
}

// Uses `labels` as numbers if all are distinct integers. Otherwise numbers the trials from 1.
void assignTrialNumbers(const std::vector<RecordedTrial>& recorded_trials, const std::vector<std::string>& labels,
                        std::vector<RecordingPlan::Trial>& trials) {
  std::set<int> numbers;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    trials[index].number = static_cast<int>(std::clamp(parseNumber(labels[index]).value_or(0), 0.0, 1e9));
    if (std::to_string(trials[index].number) == labels[index]) numbers.insert(trials[index].number);
  }
  for (std::size_t index = 0; index < trials.size(); ++index) {
    RecordingPlan::Trial& trial = trials[index];
    if (numbers.size() < trials.size()) trial.number = static_cast<int>(index) + 1;
    const bool is_number_the_id = numbers.size() == trials.size() && labels[index] == recorded_trials[index].id;
    if (!is_number_the_id && !trial.variables.contains("TRIALID"))
      trial.variables["TRIALID"] = recorded_trials[index].id;
  }
}

std::string getFileNameSubjectId(const Path& path) {
  return convertToUtf8((toLowerCase(path.extension().string()) == ".gz" ? path.stem() : path).stem().string());
}

// Returns the subject's id, and the one that `options.subject` replaces. A file may be named after its stimulus.
std::vector<SubjectIdFilter::Id> listSubjectIds(const RecordingFile& file, const Recording& recording,
                                                const ImportOptions& options) {
  return {{options.subject}, {getSubjectId(file, recording, {}), recording.subject.empty()}};
}

// Returns the id of each trial without the subject's, or the trial's position if nothing remains.
std::vector<std::string> makeTrialLabels(const Recording& recording, std::vector<SubjectIdFilter::Id> subject_ids,
                                         const std::string& subject) {
  subject_ids.push_back({subject});
  const SubjectIdFilter filter(subject_ids,
                               {std::from_range, recording.trials | std::views::transform(&RecordedTrial::id)});
  std::vector<std::string> labels;
  for (const RecordedTrial& trial : recording.trials) {
    const std::string label = filter.removeIds(trial.id);
    labels.push_back(label.empty() ? std::to_string(labels.size() + 1) : label);
  }
  return labels;
}

void reportUnresolvedImages(const RecordingFile& file, const DisplayResolver& resolver, const ImportOptions& options,
                            FilePlan& plan) {
  const auto format_names = [](const std::set<std::string>& names) {
    return names.size() > 1 ? std::format("{} and {} more", *names.begin(), names.size() - 1) : *names.begin();
  };
  const auto report_missing = [&](const std::set<std::string>& names, std::string_view option_hint) {
    if (names.empty()) return;
    const std::string description = format_names(names) + " cannot be found";
    options.allow_missing_images ? void(plan.warnings.push_back(description))
                                 : appendIfAbsent(plan.missing_parameters, {description, std::string(option_hint)});
  };
  report_missing(resolver.getMissingImages(), "--images DIR, or --without-images");
  report_missing({file.missing_files.begin(), file.missing_files.end()},
                 "--without-images, or keep the file in the experiment's directory");
  if (!resolver.getImagesWithoutPlacement().empty()) {
    appendIfAbsent(plan.missing_parameters, {std::format("the screen position of {} is unknown",
                                                         format_names(resolver.getImagesWithoutPlacement())),
                                             "--place centre (or fit, fill, top-left)"});
  }
}

FilePlan planRecordings(const RecordingFile& file, const ImportOptions& options,
                        const std::optional<ScreenGeometry>& study_screen, const Path& study_stimuli_directory) {
  if (!file.rejection_reason.empty()) throw Error("{}", file.rejection_reason);
  FilePlan plan{.missing_parameters = file.missing_parameters, .warnings = file.warnings};
  DisplayResolver resolver(file, options, study_stimuli_directory);
  for (const Recording& recording : file.recordings) {
    RecordingPlan& recording_plan = plan.recordings.emplace_back();
    if (!options.subject.empty() && recording.subject != file.recordings.front().subject) {
      throw Error("subject id \"{}\" cannot be applied to a file with multiple subjects", options.subject);
    }
    recording_plan.subject = getSubjectId(file, recording, options);
    recording_plan.screen = resolveScreenGeometry(options.screen, recording.screen, study_screen, plan);
    if (recording.sample_count + recording.fixations.size() == 0) continue;
    validateSubjectId(recording_plan.subject, "the subject id (override it with --subject)");
    recording_plan.uses_vendor_fixations = usesVendorFixations(recording, options);
    recording_plan.eye = resolveImportedEye(recording, options.eye);
    reportLowRate(recording, recording_plan.uses_vendor_fixations, plan);
    const std::vector<SubjectIdFilter::Id> subject_ids = listSubjectIds(file, recording, options);
    const std::vector<std::string> labels = makeTrialLabels(recording, subject_ids, recording_plan.subject);
    resolver.selectRecording(recording, subject_ids);
    for (const auto& [trial, label] : std::views::zip(recording.trials, labels)) {
      recording_plan.trials.push_back(
          {0, trial.variables, planPresentations(trial, label, resolver, recording_plan.screen.size_px)});
      if (recording_plan.uses_vendor_fixations)
        planVendorFixations(recording_plan.trials.back(), trial, recording, recording_plan, plan);
    }
    assignTrialNumbers(recording.trials, labels, recording_plan.trials);
  }
  reportUnresolvedImages(file, resolver, options, plan);
  return plan;
}

}  // namespace

std::string getSubjectId(const RecordingFile& file, const Recording& recording, const ImportOptions& options) {
  if (!options.subject.empty()) return options.subject;
  return recording.subject.empty() ? getFileNameSubjectId(file.path) : convertToUtf8(recording.subject);
}

std::map<std::string, std::string> formatMissingParameters(const Path& path,
                                                           std::span<const MissingParameter> parameters) {
  std::map<std::string, std::string> lines;
  for (const auto& [description, option_hint] : parameters)
    lines.try_emplace(option_hint, std::format("{}: {}; give {}", path.string(), description, option_hint));
  return lines;
}

void requireNoMissingParameters(const std::map<std::string, std::string>& lines) {
  if (!lines.empty()) throw Error("{}", joinText(std::views::values(lines), "\n"));
}

FilePlan planImport(const RecordingFile& file, const ImportOptions& options,
                    const std::optional<ScreenGeometry>& study_screen, const Path& study_stimuli_directory) {
  return prefixErrors(file.path, [&] { return planRecordings(file, options, study_screen, study_stimuli_directory); });
}

}  // namespace gazewright::inline core
