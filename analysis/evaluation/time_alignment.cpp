#include "analysis/evaluation/time_alignment.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>

#include "core/base/text.h"
#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

// Here and below, times are from the onset of the screen of `viewing`.
std::optional<double> findScreenEndMs(const SelectedViewing& viewing) {
  const Session& session = viewing.getSession();
  if (!session.record.header.isScanpathImport())
    return getPresentationInterval(session.record.header, session.getPresentation(viewing.getViewing()))
        .getDurationMs();
  const std::vector<Fixation> fixations = getTimedFixations(viewing);
  if (fixations.empty() || !fixations.back().onset_ms || !fixations.back().duration_ms) return std::nullopt;
  return *fixations.back().onset_ms + *fixations.back().duration_ms;
}

double getTrialEndMs(const SelectedViewing& viewing) {
  const Session& session = viewing.getSession();
  const Presentation& last_screen = session.getTrial(viewing.getViewing()).presentations.back();
  return getPresentationInterval(session.record.header, last_screen).to_ms -
         session.getPresentation(viewing.getViewing()).onset_ms;
}

std::optional<double> findResponseMs(const Selection& selection, const SelectedViewing& viewing) {
  const Session& session = viewing.getSession();
  const Viewing& first = viewing.getViewing();
  if (!session.record.header.isNativeRecording()) return std::nullopt;
  for (const Viewing& other :
       std::ranges::equal_range(session.viewings, first.trial_index, {}, &Viewing::trial_index)) {
    if (other.presentation_index < first.presentation_index) continue;
    const ScreenScore score = scoreScreen(*selection.study, session, other);
    if (score.kind == ScreenResponse::None) continue;
    // After a timeout, a later screen's response answers another question.
    if (!score.response) return std::nullopt;
    return session.getPresentation(other).onset_ms + score.response->rt_ms - session.getPresentation(first).onset_ms;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Fixation> getTimedFixations(const SelectedViewing& viewing) {
  std::vector<Fixation> fixations = viewing.getViewing().fixations;
  estimateOnsets(fixations);
  return fixations;
}

Alignment alignViewings(const Selection& selection, const TimeCourseOptions& options, DataExtent extent) {
  options.validate();
  Alignment alignment;
  std::size_t untimed_count = 0;
  std::size_t unanswered_count = 0;
  const double span_ms = options.span_ms.value_or(HUGE_VAL);
  for (const SelectedViewing& viewing : selection.listViewings()) {
    const auto screen_end_ms = findScreenEndMs(viewing);
    std::optional<double> origin_ms = options.origin == TimeOrigin::Onset ? 0 : screen_end_ms;
    if (options.origin == TimeOrigin::Response) origin_ms = findResponseMs(selection, viewing);
    if (!screen_end_ms || !origin_ms) {
      ++(screen_end_ms ? unanswered_count : untimed_count);
      continue;
    }
    const bool is_extended = extent == DataExtent::Trial && (options.span_ms || options.origin == TimeOrigin::Response);
    const double end_ms =
        std::min(is_extended ? getTrialEndMs(viewing) : *screen_end_ms, selection.options.to_ms.value_or(HUGE_VAL));
    const Interval interval{std::max(selection.options.from_ms.value_or(0) - *origin_ms, -span_ms),
                            std::min(end_ms - *origin_ms, options.origin == TimeOrigin::Onset ? span_ms : 0)};
    alignment.viewings.push_back({viewing, *origin_ms, interval});
  }
  if (untimed_count > 0)
    alignment.warnings.push_back(std::format("Left out: {} without times.", formatCount(untimed_count, "viewing")));
  if (unanswered_count > 0) {
    alignment.warnings.push_back(std::format(
        "Left out: {} without a response.{}", formatCount(unanswered_count, "viewing"),
        alignment.viewings.empty() ? " If the response ended an imported display, align to the offset." : ""));
  }
  return alignment;
}

TimeBins makeTimeBins(std::span<const AlignedViewing> viewings, const TimeCourseOptions& options) {
  constexpr double kRoundingTolerance = 1e-6;
  constexpr double kMaxValueCount = 50e6;
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const AlignedViewing& aligned : viewings) {
    if (aligned.interval.getDurationMs() <= 0) continue;
    range = {std::min(range.from_ms, aligned.interval.from_ms), std::max(range.to_ms, aligned.interval.to_ms)};
  }
  TimeBins bins{.origin = options.origin, .bin_ms = options.bin_ms};
  if (range.getDurationMs() <= 0) return bins;
  const double first_index = std::floor(range.from_ms / options.bin_ms + kRoundingTolerance);
  const double count = std::ceil(range.to_ms / options.bin_ms - kRoundingTolerance) - first_index;
  const double max_count = std::min<double>(TimeCourseOptions::kMaxBinCount,
                                            std::floor(kMaxValueCount / static_cast<double>(viewings.size())));
  if (!(count <= max_count)) {
    throw Error(
        "{:.0f} ms in bins of {:g} ms are {:.0f} bins, expected at most {:.0f}; widen the bins or limit the span",
        range.getDurationMs(), options.bin_ms, count, max_count);
  }
  bins.from_ms = first_index * options.bin_ms + 0.0;  // Adding 0 turns -0 into 0.
  bins.count = static_cast<std::size_t>(count);
  return bins;
}

}  // namespace gazewright::analysis
