// Tables of single saccades and of their main sequence.

#include "analysis/evaluation/saccades.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

constexpr Unit kDegreesPerSecond{"_deg_s", "°/s", 1};
constexpr const char* kSaccadeStartText = "The position in the image of the fixation before it";
constexpr const char* kSaccadeEndText = "The position in the image of the fixation after it";
constexpr const char* kSaccadeAoiText = "The AOIs of those fixations, or background; empty off the image";
constexpr const char* kPowerLawText =
    "Of measure = coefficient × amplitude_deg ^ exponent, by least squares on the logarithms of the single saccades";

void writeSaccadeEventTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const VariableColumns variables(analysis.getStudy(), kSaccadeEventTable);
  for (const auto& [viewing, saccades] : findSaccades(analysis, progress)) {
    ScanpathRowSink rows(sink, variables, viewing);
    const std::string image = viewing.image->stimulus->getName();
    for (const Saccade& saccade : saccades) {
      rows.addRow({image, viewing.getSubject(), saccade.index, saccade.onset_ms, saccade.duration_ms,
                   saccade.amplitude_deg, saccade.direction_deg, saccade.peak_velocity_deg_s, saccade.latency_ms,
                   saccade.start_px.x, saccade.start_px.y, saccade.end_px.x, saccade.end_px.y, saccade.start_aoi.name,
                   saccade.end_aoi.name, saccade.is_interrupted,
                   viewing.image->sources[viewing.scanpath_index].onsets_estimated,
                   viewing.getScanpath().kind == ViewerKind::Simulated});
    }
  }
}

void writeMainSequenceTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeRows(computeMainSequence(analysis, progress), sink);
}

}  // namespace

void writeRows(const MainSequence& main_sequence, TableSink& sink) {
  if (!main_sequence.fit) return;
  sink.addRow({main_sequence.measure == MainSequence::Measure::PeakVelocity ? "peak_velocity_deg_s" : "duration_ms",
               main_sequence.points.size(), main_sequence.fit->coefficient, main_sequence.fit->exponent,
               main_sequence.fit->r_squared, main_sequence.is_simulated});
}

const TableDefinition kSaccadeEventTable{
    "saccade-events",
    "Saccades",
    "Each movement from one fixation to the next in the subjects' included viewings. There is none across a loss that "
    "is longer than a blink.",
    makeScanpathColumns(
        {kImage,
         kSubject,
         {"index", "Its position among the viewing's saccades, from 0"},
         {"onset", kMilliseconds, "The end of the fixation before it, from the image's onset"},
         {"duration", kMilliseconds, "Until the next fixation. Empty if the recording has no time between the two"},
         {"amplitude", kDegrees, "The visual angle between the two fixations"},
         {"direction", kDegrees, "From 0 to 360: 0 is right, 90 up, 180 left and 270 down"},
         {"peak_velocity", kDegreesPerSecond,
          "Over steps of 4 ms, or of one sample if that is longer, so it is too low below about 250 Hz. Empty without "
          "samples"},
         {"latency", kMilliseconds,
          "For the first, the time from the image's onset; for the others, the duration of the fixation before"},
         {"start_x", kPixels, kSaccadeStartText},
         {"start_y", kPixels, kSaccadeStartText},
         {"end_x", kPixels, kSaccadeEndText},
         {"end_y", kPixels, kSaccadeEndText},
         {"start_aoi", kSaccadeAoiText},
         {"end_aoi", kSaccadeAoiText},
         {"interrupted",
          "1 if it spans a lost sample, or lasts over 100 ms longer than is typical of its amplitude. It then has no "
          "duration and no peak velocity"},
         kOnsetsEstimated,
         kSimulated}),
    writeSaccadeEventTable,
    RowScope::Trial};

const TableDefinition kMainSequenceTable{
    "main-sequence",
    "Main sequence",
    "Peak velocity against amplitude, over the single saccades of 0.5° or more. Without samples, their duration is "
    "used.",
    {{"measure", "peak_velocity_deg_s or duration_ms"},
     {"saccades", "The number of saccades"},
     {"coefficient", kPowerLawText},
     {"exponent", kPowerLawText},
     {"r_squared", "The proportion of the variance of the measure's logarithm that the fit explains"},
     kSimulated},
    writeMainSequenceTable};

}  // namespace gazewright::analysis
