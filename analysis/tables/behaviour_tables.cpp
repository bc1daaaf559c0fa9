// Tables of eye movement distributions and responses.

#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

constexpr const char* kRateIntervalText =
    "The ends of the 95% bootstrap interval over subjects and scenes, or of Wilson's interval for the trials where "
    "that reaches further";
constexpr const char* kRtIntervalText = "The ends of the 95% bootstrap interval over subjects and scenes";

template <auto Compute>
void writeResult(const Analysis& analysis, TableSink& sink, const Progress& /*progress*/) {
  writeRows(Compute(analysis), sink);
}

}  // namespace

void writeRows(const Histograms& histograms, TableSink& sink) {
  for (const Histograms::Group& group : histograms.groups) {
    for (const auto [bin, count] : std::views::enumerate(group.counts)) {
      sink.addRow({group.viewers.getName(), bin * histograms.bin_width,
                   bin + 1 < histograms.max_bin_count ? (bin + 1) * histograms.bin_width : Cell(), count,
                   group.getFraction(bin), group.viewers.is_simulated});
    }
  }
}

void writeRows(const FixationsByTrial& fixations, TableSink& sink) {
  for (const auto& [position, estimate] : fixations.by_position) {
    sink.addRow({position, estimate.mean, estimate.ci_low, estimate.ci_high, estimate.sd, estimate.count,
                 fixations.is_simulated});
  }
}

void writeRows(const DetectionResults& results, TableSink& sink) {
  for (const auto& [change, rate, rt_ms] : results.by_change) {
    sink.addRow({getChangeName(change), rate.count, rt_ms.count + rt_ms.missing_count, rate.mean, rate.ci_low,
                 rate.ci_high, rt_ms.mean, rt_ms.ci_low, rt_ms.ci_high, results.is_simulated});
  }
}

const TableDefinition kSaccadeTable{"saccades",
                                    "Saccade amplitude",
                                    "The distance from each fixation to the next, in steps of one degree (Faisal et "
                                    "al., Fig. 3a). Steps across a loss or off the image are left out.",
                                    {kViewers,
                                     {"from", kDegrees, "The bin's ends; it holds the first"},
                                     {"to", kDegrees, "The bin's ends; it holds the first"},
                                     kCount,
                                     {"share", "The bin's share of these viewers' saccades"},
                                     kSimulated},
                                    writeResult<computeSaccadeHistograms>};

const TableDefinition kDurationTable{
    "durations",
    "Fixation duration",
    "Fixation durations in steps of 50 ms. Fixations cut off by the end of the image or of the time window are left "
    "out.",
    {kViewers,
     {"from", kMilliseconds, "The bin's ends; it holds the first. The bin from 2000 ms has no end"},
     {"to", kMilliseconds, "The bin's ends; it holds the first. The bin from 2000 ms has no end"},
     kCount,
     {"share", "The bin's share of these viewers' fixations"},
     kSimulated},
    writeResult<computeDurationHistograms>};

const TableDefinition kFixationsByTrialTable{
    "fixations-by-trial",
    "Fixations by trial number",
    "The number of fixations on a scene as the sitting goes on (Faisal et al., Fig. 3b). Datasets that do not give the "
    "order of their trials are left out. "
    "Means are over the trials at each position.",
    {{"position", "The trial's place in the subject's own order, from 1, without practice"},
     {"mean", "The mean number of fixations, over the trials at this position"},
     {"low", "The ends of the 95% bootstrap interval over subjects"},
     {"high", "The ends of the 95% bootstrap interval over subjects"},
     kSd,
     kCount,
     kSimulated},
    writeResult<computeFixationsByTrial>};

const TableDefinition kDetectionTable{
    "detection",
    "Detection by kind of change",
    "Detection rate and response time by kind of change. With locate_change only a hit counts, and otherwise any "
    "press. Where "
    "nothing changed, the rate is that of false alarms. "
    "Means are over scenes.",
    {{"change", "disappear, appear, colour, form or none; signal for a custom task without a kind of change"},
     {"trials", "The number of trials that count, and of detections among them"},
     {"detected", "The number of trials that count, and of detections among them"},
     {"rate", "The mean over scenes of the share detected"},
     {"rate_low", kRateIntervalText},
     {"rate_high", kRateIntervalText},
     {"rt", kMilliseconds, "The mean over scenes of the response time of detections, from the onset of their screen"},
     {"rt_low", kMilliseconds, kRtIntervalText},
     {"rt_high", kMilliseconds, kRtIntervalText},
     kSimulated},
    writeResult<computeDetectionResults>};

}  // namespace gazewright::analysis
