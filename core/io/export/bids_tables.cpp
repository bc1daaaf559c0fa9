#include "core/io/export/bids_tables.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <system_error>
#include <utility>

#include "core/base/text.h"
#include "core/gaze/gaze_selector.h"
#include "core/geometry/point_json.h"
#include "core/io/export/bids_cells.h"
#include "core/io/export/row_grid.h"
#include "core/io/readers/bids_physio.h"

namespace gazewright::inline core {
namespace {

// The gzip header contains no file name or timestamp.
class GzipWriter {
 public:
  explicit GzipWriter(const Path& path) : path_(path), file_(gzopen(path.c_str(), "wb3e"), gzclose) {}

  void write(std::string_view text) {
    if (!file_ || gzfwrite(text.data(), 1, text.size(), file_.get()) != text.size()) throwWriteError();
  }
  void close() {
    if (!file_ || gzclose(file_.release()) != Z_OK) throwWriteError();
  }

 private:
  [[noreturn]] void throwWriteError() const {
    throw Error("{}: cannot be written: {}", path_.string(), std::generic_category().message(errno));
  }

  Path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

void writeSamples(const Path& path, std::span<const TrackerSample> samples, Eye channel, const RowGrid& grid) {
  GzipWriter file(path);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const double time_ms = samples[index].time_ms;
    const std::size_t padding_count = grid.padding_counts[index];
    for (std::size_t remaining_count = padding_count; remaining_count > 0; --remaining_count) {
      const double fraction = static_cast<double>(remaining_count) / static_cast<double>(padding_count + 1);
      file.write(
          std::format("{}\tn/a\tn/a\tn/a\t1\n", formatValue(std::lerp(time_ms, samples[index - 1].time_ms, fraction))));
    }
    const auto& [position, pupil_size] = samples[index][channel];
    file.write(position ? std::format("{}\t{}\t{}\t{}\t0\n", formatValue(time_ms), formatValue(position->x),
                                      formatValue(position->y), formatNumberCell(pupil_size))
                        : std::format("{}\tn/a\tn/a\t{}\t0\n", formatValue(time_ms), formatNumberCell(pupil_size)));
  }
  file.close();
}

Json makePhysioSidecar(const SessionHeader& header, std::optional<Eye> recorded_eye, double rate_hz) {
  return {
      {"TaskName", BidsLayout::getTaskLabel(header)},
      {"PhysioType", "eyetrack"},
      {"SamplingFrequency", rate_hz},
      {"StartTime", 0},
      {"Columns", {"timestamp", "x_coordinate", "y_coordinate", "pupil_size", kBidsPaddingColumn}},
      {"RecordedEye", recorded_eye ? kBidsEyes[*recorded_eye] : kBidsMissing},
      {"SampleCoordinateSystem", "gaze-on-screen"},
      {"timestamp", makeColumnMetadata("The time of the sample on the session's clock", "ms")},
      {"x_coordinate", makeColumnMetadata("Gaze, from the centre of the screen's top-left pixel", "pixel")},
      {"y_coordinate", makeColumnMetadata("Gaze, downwards from the centre of the screen's top-left pixel", "pixel")},
      {"pupil_size", makeColumnMetadata(std::format("Pupil {}", describePupilUnit(header.pupil_unit)),
                                        kBidsPupilUnits[header.pupil_unit])},
      {kBidsPaddingColumn, makeColumnMetadata("1 for a row that only fills a pause in the recording")}};
}

void writeDeviceEvents(const BidsLayout& layout, int recording_number, const SessionRecord& session,
                       std::span<const Viewing> viewings) {
  std::vector<std::pair<double, std::string>> rows;  // (onset, text).
  const bool has_messages = recording_number == 1 && !session.messages.empty();
  double previous_ms = -std::numeric_limits<double>::infinity();
  for (const Viewing& viewing : viewings) {
    const double presentation_onset_ms =
        session.trials[viewing.trial_index].presentations[viewing.presentation_index].onset_ms;
    for (const Fixation& fixation : viewing.fixations) {
      // A fixation that spans two presentations is written once.
      if (!fixation.onset_ms || !fixation.duration_ms ||
          presentation_onset_ms + *fixation.onset_ms < previous_ms + 1e-3)
        continue;
      previous_ms = presentation_onset_ms + *fixation.onset_ms;
      rows.emplace_back(previous_ms,
                        formatRow({formatNumberCell(previous_ms), formatNumberCell(*fixation.duration_ms / 1000),
                                   has_messages ? "fixation\tn/a" : "fixation"}));
    }
  }
  Json columns{"onset", "duration", "trial_type"};
  if (has_messages) {
    columns.push_back("message");
    for (const TimedMessage& message : session.messages) {
      rows.emplace_back(message.time_ms,
                        formatRow({formatNumberCell(message.time_ms), "n/a", "n/a", formatTextCell(message.text)}));
    }
  }
  std::ranges::stable_sort(rows, {}, &std::pair<double, std::string>::first);
  GzipWriter file(layout.getRecordingPath(session.header, recording_number, "physioevents.tsv.gz"));
  for (const std::string& row : std::views::values(rows)) file.write(row);
  file.close();
  writeJson(
      layout.getRecordingPath(session.header, recording_number, "physioevents.json"),
      {{"TaskName", BidsLayout::getTaskLabel(session.header)},
       {"Columns", columns},
       {"OnsetSource", "timestamp"},
       {"duration", makeColumnMetadata("The fixation's duration", "s")},
       {"Description", session.header.uses_vendor_fixations ? "Fixations on the images, from the tracker's own parser"
                                                            : "Fixations on the images, from Gazewright's parser"}});
}

std::vector<std::string> listTrialVariableNames(const SessionRecord& session) {
  std::vector<std::string> names;
  for (const TrialRecord& trial : session.trials) appendVariableNames(names, trial.variables);
  return names;
}

Json makeEventsSidecar(const SessionHeader& header) {
  const ScreenGeometry& screen = header.settings.screen.value();
  Json sidecar{{"TaskName", BidsLayout::getTaskLabel(header)},
               {"StimulusPresentation",
                {{"ScreenDistance", screen.distance_mm / 1000},
                 {"ScreenOrigin", {"top", "left"}},
                 {"ScreenResolution", screen.size_px},
                 {"ScreenSize", {screen.width_mm / 1000, screen.height_mm / 1000}}}},
               {"trial_type",
                makeColumnMetadata("The screen: memorize, distractor or search, or stimulus for an imported display")},
               {"trial", makeColumnMetadata("The trial's number in the study")},
               {"outcome", makeColumnMetadata("Of the search: responded, timeout, hit, wrong_place or false_alarm")},
               {"excluded", makeColumnMetadata("1 if the viewing is left out of the study's results")}};
  for (const std::string_view column : kBidsPlacementColumns) {
    sidecar[column] = makeColumnMetadata(std::format("The image's {} on the screen", column.substr(5)), "pixel");
  }
  if (header.settings.protocol.task != Task::Custom) return sidecar;
  sidecar["trial_type"] = makeColumnMetadata("The name of the screen");
  sidecar["outcome"] = makeColumnMetadata("Unused by a custom design; see response and correct");
  sidecar["response"] = makeColumnMetadata("The key, press, click or rating; n/a after a timeout");
  sidecar["correct"] = makeColumnMetadata("1 if the response, or its absence, was correct");
  sidecar["other_stim_files"] = makeColumnMetadata("The screen's further images, such as those of a flicker sequence");
  sidecar["other_stim_files"]["Delimiter"] = "|";
  return sidecar;
}

void writeEvents(const BidsLayout& layout, const SessionRecord& session, std::span<const Viewing> viewings,
                 double start_ms) {
  Json sidecar = makeEventsSidecar(session.header);
  std::vector<std::string> header{"onset",         "duration", "trial_type", "stim_file",
                                  "response_time", "trial",    "outcome",    "excluded"};
  header.insert(header.end(), kBidsPlacementColumns.begin(), kBidsPlacementColumns.end());
  const bool is_custom = session.header.settings.protocol.task == Task::Custom;
  if (is_custom) header.insert(header.end(), {"response", "correct", "other_stim_files"});
  const std::vector<std::string> variable_names = listTrialVariableNames(session);
  appendVariableColumns(header, sidecar, variable_names, "var_");
  std::string table = formatRow(header);
  for (const Viewing& viewing : viewings) {
    const TrialRecord& trial = session.trials[viewing.trial_index];
    const Presentation& presentation = trial.presentations[viewing.presentation_index];
    const bool is_search_screen = presentation.screen == kSearchScreen;
    std::optional<double> rt_ms = is_search_screen ? trial.rt_ms : std::nullopt;
    if (presentation.response) rt_ms = presentation.response->rt_ms;
    std::vector<std::string> cells{
        formatNumberCell((presentation.onset_ms - start_ms) / 1000),
        formatNumberCell(
            presentation.offset_ms.transform([&](double ms) { return (ms - presentation.onset_ms) / 1000; })),
        formatTextCell(presentation.screen.getText()),
        formatTextCell(presentation.image),
        formatNumberCell(rt_ms.transform([](double ms) { return ms / 1000; })),
        formatNumberCell(trial.number),
        std::string(is_search_screen && trial.outcome ? kOutcomes[*trial.outcome] : kBidsMissing),
        formatNumberCell(viewing.exclusion.has_value()),
        formatNumberCell(presentation.placement.left_px),
        formatNumberCell(presentation.placement.top_px),
        formatNumberCell(presentation.placement.displayed_px.width),
        formatNumberCell(presentation.placement.displayed_px.height)};
    if (is_custom) {
      cells.push_back(formatTextCell(presentation.response ? presentation.response->value : ""));
      cells.push_back(presentation.is_correct ? formatNumberCell(*presentation.is_correct) : std::string(kBidsMissing));
      cells.push_back(
          formatTextCell(joinText(presentation.other_images | std::views::transform(&ImageVersion::image), "|")));
    }
    appendVariableCells(cells, variable_names, trial.variables);
    table += formatRow(cells);
  }
  writeAtomically(layout.getDataPath(session.header, "events.tsv"), table);
  writeJson(layout.getDataPath(session.header, "events.json"), sidecar);
}

void writeFixationTable(const BidsLayout& layout, const SessionRecord& session, std::span<const Viewing> viewings) {
  Json sidecar{
      {"TaskName", BidsLayout::getTaskLabel(session.header)},
      {"trial", makeColumnMetadata("The trial's number in the study")},
      {"x_px", makeColumnMetadata("The fixation, from the centre of the image's top-left pixel", "pixel")},
      {"y_px", makeColumnMetadata("The fixation, downwards from the centre of the image's top-left pixel", "pixel")},
      {"onset_ms", makeColumnMetadata("The fixation's start, from the image's onset", "ms")},
      {"duration_ms", makeColumnMetadata("The fixation's duration", "ms")}};
  std::vector<std::string> header{"trial", "stim_file", "x_px", "y_px", "onset_ms", "duration_ms"};
  const std::vector<std::string> variable_names = listTrialVariableNames(session);
  appendVariableColumns(header, sidecar, variable_names, "var_");
  std::string table = formatRow(header);
  for (const Viewing& viewing : viewings) {
    const TrialRecord& trial = session.trials[viewing.trial_index];
    for (const Fixation& fixation : viewing.fixations) {
      std::vector cells{formatNumberCell(trial.number),
                        formatTextCell(trial.presentations[viewing.presentation_index].image),
                        formatNumberCell(fixation.position_px.x),
                        formatNumberCell(fixation.position_px.y),
                        formatNumberCell(fixation.onset_ms),
                        formatNumberCell(fixation.duration_ms)};
      appendVariableCells(cells, variable_names, trial.variables);
      table += formatRow(cells);
    }
  }
  writeAtomically(layout.getDataPath(session.header, "beh.tsv"), table);
  writeJson(layout.getDataPath(session.header, "beh.json"), sidecar);
}

}  // namespace

void writeBidsSession(const BidsLayout& layout, const BidsSession& session) {
  const auto& [record, viewings, samples, unlabelled_eye, analysis] = session;
  if (samples.empty()) return writeFixationTable(layout, record, viewings);
  writeEvents(layout, record, viewings, samples.front().time_ms);
  const RowGrid grid =
      computeRowGrid(std::vector(std::from_range, samples | std::views::transform(&TrackerSample::time_ms)));
  const ChannelSet has_channel = findChannels(samples);
  std::vector channels{Eye::Left, Eye::Right, Eye::Mean};
  std::erase_if(channels, [&](Eye eye) { return !has_channel[std::to_underlying(eye)]; });
  if (channels.empty()) channels = {Eye::Mean};
  for (int recording_number = 1; const Eye channel : channels) {
    const std::optional<Eye> recorded_eye = channel == Eye::Mean && channels.size() == 1 ? unlabelled_eye : channel;
    writeSamples(layout.getRecordingPath(record.header, recording_number, "physio.tsv.gz"), samples, channel, grid);
    writeJson(layout.getRecordingPath(record.header, recording_number, "physio.json"),
              makePhysioSidecar(record.header, recorded_eye, grid.rate_hz));
    if (channels.size() == 1 || channel == record.header.resolveEye(analysis)) {
      writeDeviceEvents(layout, recording_number, record, viewings);
    } else {
      AnalysisSettings channel_analysis = analysis;
      channel_analysis.eye = channel;
      writeDeviceEvents(layout, recording_number, record,
                        deriveViewings(record, selectGaze(samples, channel), channel_analysis));
    }
    ++recording_number;
  }
}

}  // namespace gazewright::inline core
