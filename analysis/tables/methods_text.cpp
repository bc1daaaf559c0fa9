#include "analysis/tables/methods_text.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/statistics/bootstrap.h"
#include "analysis/tables/design_description.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"
#include "core/study/responses.h"
#include "core/study/trial_quality.h"

namespace gazewright::analysis {
namespace {

using Sentences = std::vector<std::string>;

// Applies `describe` to each included session and joins the distinct non-empty results.
std::string joinDistinctDescriptions(const Selection& selection, const auto& describe) {
  std::set<std::string> texts;
  for (const Session* session : selection.included_sessions) texts.insert(describe(session->record));
  texts.erase("");
  return joinText(texts, "; or, in other sessions, ");
}

// Averages `measure` over each subject's included viewings, and formats the mean and range of those averages.
std::string formatSubjectSummary(const Selection& selection, std::string_view unit, int decimals, const auto& measure) {
  std::map<std::string, RunningStatistics> by_subject;
  for (const ViewedImage& image : selection.images) {
    for (const ScanpathSource& source : image.sources) {
      by_subject[source.session->record.header.subject].add(measure(*source.session, *source.viewing));
    }
  }
  RunningStatistics overall;
  std::set<double> means;
  for (const auto& [subject, subject_summary] : by_subject) {
    overall.add(subject_summary.getMean());
    if (subject_summary.getMean()) means.insert(*subject_summary.getMean());
  }
  if (means.empty()) return "not recorded";
  const auto format_value = [&](double value) { return std::format("{:.{}f}{}", value, decimals, unit); };
  if (format_value(*means.begin()) == format_value(*means.rbegin())) return format_value(*overall.getMean());
  return std::format("{} ({} to {} over subjects)", format_value(*overall.getMean()), format_value(*means.begin()),
                     format_value(*means.rbegin()));
}

void describeSample(const Analysis& analysis, Sentences& sentences) {
  const Selection& selection = analysis.getSelection();
  std::set<std::string_view> recorded_subjects;
  for (const Session* session : selection.sessions) recorded_subjects.insert(session->record.header.subject);
  std::size_t scanpath_count = 0;
  std::size_t image_count = 0;
  for (const ViewedImage& image : selection.images) {
    scanpath_count += image.scanpaths.size();
    image_count += image.scanpaths.empty() ? 0 : 1;
  }
  sentences.push_back(std::format("The analysis covers {} of {} on {}.", formatCount(scanpath_count, "scanpath"),
                                  formatCount(selection.countSubjects(), "subject"),
                                  formatCount(image_count, "image")));
  if (const std::size_t excluded_count = recorded_subjects.size() - selection.countSubjects(); excluded_count > 0) {
    sentences.push_back(std::format("{} had no viewing that counts.", formatCount(excluded_count, "further subject")));
  }
  if (const int withdrawn_count = analysis.getStudy().withdrawn_count; withdrawn_count > 0) {
    sentences.push_back(std::format("{} withdrew.", formatCount(withdrawn_count, "further subject")));
  }
  sentences.append_range(selection.formatWarnings());
}

std::string describeRecorder(const SessionRecord& session) {
  const SessionHeader& header = session.header;
  if (header.isNativeRecording()) {
    return std::format("recorded with Gazewright {} (source: {})", header.program_version,
                       kSourceKinds[header.source.kind]);
  }
  if (header.isScanpathImport()) return "imported from another program";
  return std::format("imported from another tracker's recording (format: {})", *header.source.argument);
}

void describeDesign(const Selection& selection, Sentences& sentences) {
  const std::string screens = joinDistinctDescriptions(selection, [](const SessionRecord& session) {
    return session.header.isNativeRecording() ? describeTrialScreens(session.header) : "";
  });
  if (screens.empty()) return;
  sentences.push_back(std::format("A trial showed {}.", screens));
  sentences.push_back(
      std::format("A session had {}.", joinDistinctDescriptions(selection, [](const SessionRecord& session) {
                    return session.header.isNativeRecording() ? describeTrialOrder(session.header) : "";
                  })));
  std::map<std::string, std::set<std::string>> subjects_by_list;
  for (const Session* session : selection.included_sessions) {
    const SessionHeader& header = session->record.header;
    if (!header.list.empty()) subjects_by_list[header.list].insert(header.subject);
  }
  const auto format_list = [](const auto& entry) {
    return std::format("list {}: {}", entry.first, formatCount(entry.second.size(), "subject"));
  };
  if (!subjects_by_list.empty()) {
    sentences.push_back(std::format("Each subject saw one list of trials ({}).",
                                    joinText(subjects_by_list | std::views::transform(format_list), "; ")));
  }
}

void describeDevices(const Selection& selection, Sentences& sentences) {
  std::set<std::string> onset_sentences;
  std::set<std::string> cameras;
  RunningStatistics delays_ms;
  double max_delay_ms = 0;
  for (const Session* session : selection.included_sessions) {
    for (const TrialRecord& trial : session->record.trials) {
      if (trial.timing && trial.timing->window_system) onset_sentences.insert(formatOnsetMethod(*trial.timing));
      if (trial.camera) cameras.insert(formatLockedCamera(*trial.camera));
    }
    for (const Presentation& presentation : session->record.getAllPresentations()) {
      for (const ContingentUpdate& update : presentation.contingent_updates) {
        delays_ms.add(update.getDelayMs());
        max_delay_ms = std::max(max_delay_ms, update.getDelayMs());
      }
    }
  }
  sentences.append_range(onset_sentences);
  if (delays_ms.getMean()) {
    sentences.push_back(std::format(
        "Gaze-contingent changes appeared a mean of {:.1f} ms (at most {:.1f} ms) after their sample's timestamp.",
        *delays_ms.getMean(), max_delay_ms));
  }
  constexpr std::size_t kMaxListedCameraCount = 3;
  if (cameras.size() > kMaxListedCameraCount) {
    sentences.push_back(
        std::format("The camera's settings were locked for each session (for example {}).", *cameras.begin()));
  } else if (!cameras.empty()) {
    sentences.push_back(std::format("The camera recorded {}.", joinText(cameras, "; or, in other sessions, ")));
  }
}

void describeApparatus(const Selection& selection, Sentences& sentences) {
  const std::string screens = joinDistinctDescriptions(selection, [](const SessionRecord& session) {
    const auto& screen = session.header.settings.screen;
    return !screen ? ""
                   : std::format("{} × {} pixels and {:.0f} × {:.0f} mm at {:.0f} mm ({:.1f} pixels a degree)",
                                 screen->size_px.width, screen->size_px.height, screen->width_mm, screen->height_mm,
                                 screen->distance_mm, screen->getPxPerDegree());
  });
  if (!screens.empty()) sentences.push_back(std::format("Images were shown on a screen of {}.", screens));
  std::set<double> scales;
  for (const ViewedImage& image : selection.images) {
    for (const Scanpath& path : image.scanpaths) {
      if (path.px_per_degree) scales.insert(std::round(*path.px_per_degree * 10) / 10);
    }
  }
  if (screens.empty() && !scales.empty()) {
    sentences.push_back(std::format("A degree was {:g}{} image pixels.", *scales.begin(),
                                    scales.size() > 1 ? std::format(" to {:g}", *scales.rbegin()) : ""));
  }
  describeDesign(selection, sentences);
  describeDevices(selection, sentences);
  const std::string recorders = joinDistinctDescriptions(selection, describeRecorder);
  const auto get_rate_hz = [](const Session& /*session*/, const Viewing& viewing) { return viewing.rate_hz; };
  sentences.push_back(std::format("Gaze was {}; the sampling rate was {}.", recorders,
                                  formatSubjectSummary(selection, " Hz", 0, get_rate_hz)));
}

void describeQuality(const Selection& selection, Sentences& sentences) {
  const std::string calibrations = joinDistinctDescriptions(selection, [](const SessionRecord& session) {
    std::string last_accepted;
    for (const CalibrationAttempt& attempt : session.attempts) {
      if (!attempt.is_accepted || attempt.calibration.empty()) continue;
      last_accepted = std::format("{} and was validated on {}", formatCount(attempt.calibration.size(), "point"),
                                  attempt.validation.size());
      if (!attempt.head_movement.empty()) last_accepted += ", and included a step in which the subject moved the head";
      if (attempt.correction) last_accepted += ", as a correction of the tracker's own calibration";
    }
    return last_accepted;
  });
  const std::size_t imported_count = std::ranges::count_if(selection.included_sessions, [](const Session* session) {
    return !session->record.imported_validations.empty();
  });
  if (!calibrations.empty()) sentences.push_back(std::format("Calibration used {}.", calibrations));
  if (imported_count > 0) {
    sentences.push_back(
        std::format("The tracker's own validations were imported for {}.", formatCount(imported_count, "session")));
  }
  if (calibrations.empty() && imported_count == 0) sentences.emplace_back("No calibration was recorded.");
  const std::string drift_limits = joinDistinctDescriptions(selection, [](const SessionRecord& session) {
    const bool has_drift_checks =
        std::ranges::any_of(session.trials, [](const TrialRecord& trial) { return trial.drift.has_value(); });
    return has_drift_checks ? std::format("{:g}°", session.header.settings.protocol.max_drift_deg) : "";
  });
  if (!drift_limits.empty()) {
    sentences.push_back(
        std::format("Drift was measured before each trial, and corrected where it was below {}.", drift_limits));
  }
  const auto format_measure = [&](QualityMeasure measure, std::string_view unit, int decimals, double factor) {
    return formatSubjectSummary(selection, unit, decimals, [&](const Session& session, const Viewing& viewing) {
      const auto value = measureQuality(session, viewing, measure);
      return value ? std::optional(factor * *value) : value;
    });
  };
  sentences.push_back(std::format(
      "In the viewings that count, accuracy at validation was {}, precision (RMS between samples, within "
      "fixations) was "
      "{}, and data loss was {}.",
      format_measure(QualityMeasure::Accuracy, "°", 2, 1), format_measure(QualityMeasure::Precision, "°", 3, 1),
      format_measure(QualityMeasure::DataLoss, "%", 1, 100)));
}

std::string describeParser(const ParserOptions& parser) {
  std::string text = "Gazewright's adaptive parser";
  if (parser.method == ParserMethod::Ivt)
    text = std::format("a velocity threshold (I-VT) of {:g}°/s", parser.ivt_velocity_deg_s);
  if (parser.method == ParserMethod::Idt)
    text = std::format("a dispersion threshold (I-DT) of {:g}°", parser.idt_dispersion_deg);
  return parser.min_fixation_ms ? std::format("{}, and last at least {:g} ms", text, *parser.min_fixation_ms) : text;
}

// Returns an empty string if `session` lacks the screen.
std::string describeAnalysedScreen(const SessionRecord& session, const std::optional<ScreenName>& requested) {
  const auto screen = session.header.resolveScreen(requested);
  if (!screen || !session.header.isNativeRecording()) return "";
  if (session.header.settings.protocol.task == Task::Custom) return std::format("the screen \"{}\"", screen->getText());
  if (screen == kMemorizeScreen) return "scene A";
  return screen == kDistractorScreen ? "the distractor" : "scene B";
}

void describeEyes(const Analysis& analysis, Sentences& sentences) {
  constexpr EnumNames<Eye, 3> kDescriptions{{"the mean of both eyes", "the left eye", "the right eye"}};
  std::set<std::string_view> descriptions;
  for (const Session* session : analysis.getSelection().included_sessions) {
    if (session->channels[std::to_underlying(Eye::Left)] && session->channels[std::to_underlying(Eye::Right)])
      descriptions.insert(kDescriptions[session->record.header.resolveEye(analysis.getStudy().settings.analysis)]);
  }
  if (!descriptions.empty())
    sentences.push_back(std::format("Of binocular recordings, {} was analysed.", joinText(descriptions, " or ")));
}

void describeAnalysis(const Analysis& analysis, Sentences& sentences) {
  std::size_t parsed_count = 0;
  std::size_t imported_count = 0;
  std::size_t estimated_count = 0;
  std::size_t shifted_count = 0;
  bool has_aois = false;
  bool has_responses = false;
  for (const ViewedImage& image : analysis.getSelection().images) {
    has_aois = has_aois || !image.stimulus->aois.empty();
    for (const auto& [session, viewing, onsets_estimated, carry_over] : image.sources) {
      const SessionHeader& header = session->record.header;
      ++(header.isScanpathImport() || header.uses_vendor_fixations ? imported_count : parsed_count);
      has_responses =
          has_responses || scoreResponse(analysis.getStudy(), *session, viewing->trial_index).outcome.has_value();
      estimated_count += onsets_estimated ? 1 : 0;
      shifted_count += viewing->correction && !viewing->correction->shift_reason.empty() ? 1 : 0;
    }
  }
  const AnalysisSettings& settings = analysis.getStudy().settings.analysis;
  if (parsed_count > 0) {
    sentences.push_back(
        std::format("Fixations were found with {}; one that began before its image was left out. The limit on a "
                    "viewing's data loss was {:g}%.",
                    describeParser(settings.parser), 100 * settings.max_data_loss));
  }
  if (imported_count > 0)
    sentences.push_back(
        std::format("The fixations of {} were taken as imported.", formatCount(imported_count, "scanpath")));
  if (estimated_count > 0)
    sentences.push_back(
        std::format("In {}, onsets are sums of the durations before.", formatCount(estimated_count, "scanpath")));
  if (shifted_count > 0)
    sentences.push_back(std::format("Drift was corrected afterwards in {}.", formatCount(shifted_count, "scanpath")));
  const SelectionOptions& options = analysis.getOptions().selection;
  const std::string screens = joinDistinctDescriptions(analysis.getSelection(), [&](const SessionRecord& session) {
    return describeAnalysedScreen(session, options.screen);
  });
  if (!screens.empty()) sentences.push_back(std::format("Results are for {}.", screens));
  if (const std::string filters = options.formatFilters(); !filters.empty())
    sentences.push_back(std::format("Trials were restricted to: {}.", filters));
  if (const std::string window = options.formatTimeWindow(); !window.empty()) {
    sentences.push_back(std::format(
        "They take the fixations that began {} after the image's onset; dwell time is clipped to that window.",
        window));
  }
  if (has_aois) {
    sentences.push_back(std::format("A fixation belongs to the smallest AOI that holds it{}.",
                                    settings.aoi_margin_deg > 0
                                        ? std::format(", or else to the nearest within {:g}°", settings.aoi_margin_deg)
                                        : ""));
  }
  sentences.push_back(std::format("Intervals are 95% bootstrap intervals over subjects and images ({} draws, seed {}).",
                                  Bootstrap::kResampleCount, analysis.getOptions().seed));
  if (has_responses) sentences.emplace_back("Those of detection rates are widened to hold Wilson's score interval.");
  sentences.push_back(std::format("The analysis used Gazewright {}.", GAZEWRIGHT_VERSION));
}

bool isImagelessSession(const Session* session) {
  const SessionHeader& header = session->record.header;
  return header.isNativeRecording() && std::ranges::none_of(header.getScreens(), &ScreenSpec::hasImage);
}

// Such a design has no scanpaths, so `selection.included_sessions` is empty.
std::string describeImagelessDesign(Selection selection) {
  selection.included_sessions = selection.sessions;
  Sentences sentences{std::format("The analysis covers {}. No screen had an image, so there are no scanpaths.",
                                  formatCount(selection.countSubjects(), "subject"))};
  sentences.append_range(selection.formatWarnings());
  describeDesign(selection, sentences);
  describeDevices(selection, sentences);
  sentences.push_back(std::format("Gaze was {}.", joinDistinctDescriptions(selection, describeRecorder)));
  return joinText(sentences, " ");
}

}  // namespace

std::string formatMethodsText(const Analysis& analysis) {
  if (analysis.getSelection().sessions.empty()) return "Nothing has been recorded yet.";
  if (std::ranges::all_of(analysis.getSelection().sessions, isImagelessSession))
    return describeImagelessDesign(analysis.getSelection());
  Sentences sentences;
  describeSample(analysis, sentences);
  if (!analysis.getSelection().included_sessions.empty()) {
    describeApparatus(analysis.getSelection(), sentences);
    describeQuality(analysis.getSelection(), sentences);
    describeEyes(analysis, sentences);
    describeAnalysis(analysis, sentences);
  }
  return joinText(sentences, " ");
}

}  // namespace gazewright::analysis
