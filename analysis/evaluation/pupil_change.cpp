#include "analysis/evaluation/pupil_change.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/evaluation/pupil_preprocessing.h"
#include "analysis/evaluation/time_alignment.h"
#include "core/base/text.h"
#include "core/storage/study_loader.h"

namespace gazewright::analysis {
namespace {

// The requested baseline, then the one that replaces it in a recording that starts with the display.
using BaselineIntervals = std::array<Interval, 2>;

struct MeasuredPupil {
  BinValues sizes;
  std::array<std::optional<double>, 2> baselines;  // Parallel to BaselineIntervals.
  bool is_baseline_recorded = false;               // Samples, even if lost, cover half of the requested baseline.
  double missing_fraction = 1;
};

Interval shiftInterval(Interval interval, double offset_ms) {
  return {interval.from_ms + offset_ms, interval.to_ms + offset_ms};
}

// `lead_in_ms`, 0 or negative, extends the time course to before the onset.
MeasuredPupil measurePupil(const PupilTrace& trace, const AlignedViewing& aligned, const TimeBins& bins,
                           const BaselineIntervals& baselines, double lead_in_ms) {
  const double onset_ms = aligned.viewing.getSession().getPresentation(aligned.viewing.getViewing()).onset_ms;
  const double origin_ms = onset_ms + aligned.origin_ms;
  MeasuredPupil pupil{.sizes = BinValues(bins.count)};
  for (std::size_t index = 0; index < bins.count; ++index) {
    const Interval bin{std::max(bins.getStartMs(index), aligned.interval.from_ms + lead_in_ms),
                       std::min(bins.getStartMs(index + 1), aligned.interval.to_ms)};
    if (bin.getDurationMs() > 0) pupil.sizes[index] = trace.computeMeanSize(shiftInterval(bin, origin_ms));
  }
  for (auto [size, interval] : std::views::zip(pupil.baselines, baselines))
    size = trace.computeMeanSize(shiftInterval(interval, onset_ms));
  const auto sample_count = static_cast<double>(trace.sliceSamples(shiftInterval(baselines[0], onset_ms)).size());
  pupil.is_baseline_recorded = sample_count * trace.interval_ms >= baselines[0].getDurationMs() / 2;
  pupil.missing_fraction = trace.computeMissingFraction(shiftInterval(aligned.interval, origin_ms));
  return pupil;
}

std::vector<MeasuredPupil> measurePupils(const Study& study, std::span<const AlignedViewing> viewings,
                                         const PupilOptions& options, const auto& measure, const Progress& progress) {
  std::map<const Session*, std::vector<std::size_t>> indices_by_session;
  for (std::size_t index = 0; index < viewings.size(); ++index)
    indices_by_session[&viewings[index].viewing.getSession()].push_back(index);
  std::vector<MeasuredPupil> pupils(viewings.size());
  const auto measure_session = [&](const auto& entry) {
    const PupilTrace trace = preprocessPupil(loadGaze(study, *entry.first), options);
    for (const std::size_t index : entry.second) pupils[index] = measure(trace, viewings[index]);
  };
  parallelForEach(indices_by_session, measure_session, progress);
  return pupils;
}

PupilTrials::Trial subtractBaseline(const SelectedViewing& viewing, MeasuredPupil pupil, std::size_t baseline_index,
                                    const PupilOptions& options) {
  PupilTrials::Trial trial{viewing, {}, pupil.baselines.at(baseline_index), pupil.missing_fraction};
  if (pupil.missing_fraction >= 1) {
    trial.exclusion = PupilExclusion::NoData;
  } else if (pupil.missing_fraction > options.max_missing_fraction) {
    trial.exclusion = PupilExclusion::TooMuchMissing;
  } else if (!trial.baseline) {
    trial.exclusion = PupilExclusion::NoBaseline;
  } else {
    trial.changes = std::move(pupil.sizes);
    for (std::optional<double>& change : trial.changes) {
      if (change) *change -= *trial.baseline;
    }
  }
  return trial;
}

void addExclusionWarnings(PupilTrials& result) {
  std::map<PupilExclusion, std::size_t> counts;
  for (const PupilTrials::Trial& trial : result.trials) {
    if (trial.exclusion) ++counts[*trial.exclusion];
  }
  for (const auto& [exclusion, count] : counts) {
    result.warnings.push_back(std::format("Excluded from the pupil's time course: {} ({}).",
                                          formatCount(count, "viewing"), kPupilExclusions[exclusion]));
  }
}

std::string_view getPupilUnitLabel(PupilUnit unit) {
  constexpr EnumNames<PupilUnit, 7> kLabels{
      {"tracker units", "camera px", "mm", "mm²", "EyeLink units", "EyeLink area units", "EyeLink diameter units"}};
  return kLabels[unit];
}

}  // namespace

PupilTrials computePupilTrials(const Analysis& analysis, const TimeCourseOptions& options, const Progress& progress) {
  Alignment alignment = alignViewings(analysis.getSelection(), options, DataExtent::Trial);
  PupilTrials result{.warnings = std::move(alignment.warnings)};
  const std::size_t unsampled_count = std::erase_if(
      alignment.viewings, [](const AlignedViewing& aligned) { return !aligned.viewing.getViewing().rate_hz; });
  if (unsampled_count > 0)
    result.warnings.push_back(std::format("Left out: {} without samples.", formatCount(unsampled_count, "viewing")));

  const Interval requested{options.pupil.baseline_from_ms, options.pupil.baseline_to_ms};
  const BaselineIntervals baselines{requested, Interval{0, requested.getDurationMs()}};
  const bool shows_baseline = options.origin == TimeOrigin::Onset && !(analysis.getOptions().selection.from_ms > 0);
  const double lead_in_ms = shows_baseline ? std::min(requested.from_ms, 0.0) : 0;
  std::vector<AlignedViewing> extended = alignment.viewings;
  for (AlignedViewing& aligned : extended) aligned.interval.from_ms += lead_in_ms;
  result.bins = makeTimeBins(extended, options);
  const auto measure = [&](const PupilTrace& trace, const AlignedViewing& aligned) {
    return measurePupil(trace, aligned, result.bins, baselines, lead_in_ms);
  };
  std::vector<MeasuredPupil> pupils =
      measurePupils(analysis.getStudy(), alignment.viewings, options.pupil, measure, progress);

  const bool is_default =
      requested.from_ms == PupilOptions().baseline_from_ms && requested.to_ms == PupilOptions().baseline_to_ms;
  const bool is_replaced =
      is_default && 2 * std::ranges::count_if(pupils, &MeasuredPupil::is_baseline_recorded) < std::ssize(pupils);
  result.baseline_interval = baselines.at(is_replaced ? 1 : 0);
  if (is_replaced) {
    result.warnings.push_back(
        std::format("Most trials have no samples before the onset, so the baseline is from 0 to {:g} ms.",
                    result.baseline_interval.to_ms));
  }
  result.trials.reserve(pupils.size());
  for (auto [aligned, pupil] : std::views::zip(alignment.viewings, pupils))
    result.trials.push_back(subtractBaseline(aligned.viewing, std::move(pupil), is_replaced ? 1 : 0, options.pupil));
  addExclusionWarnings(result);
  return result;
}

TimeCourse computePupilChange(const Analysis& analysis, const TimeCourseOptions& options, const Progress& progress) {
  PupilTrials pupil = computePupilTrials(analysis, options, progress);
  TimeCourse course{.bins = pupil.bins, .warnings = std::move(pupil.warnings)};
  std::set<PupilUnit> units;
  for (PupilTrials::Trial& trial : pupil.trials) {
    if (trial.exclusion) continue;
    units.insert(trial.viewing.getSession().record.header.pupil_unit);
    course.trials.push_back({trial.viewing, std::move(trial.changes)});
  }
  if (units.size() > 1) {
    throw Error("the pupil sizes have the units {}, which cannot be pooled; select the subjects of one unit",
                joinText(units | std::views::transform([](PupilUnit unit) { return kPupilUnits[unit]; }), " and "));
  }
  if (!units.empty()) course.pupil_unit = *units.begin();
  course.value_label = std::format("Pupil change ({})", getPupilUnitLabel(course.pupil_unit));
  return course;
}

}  // namespace gazewright::analysis
