#include "app/charts/replay.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <utility>

#include "app/charts/time_axis.h"
#include "core/gaze/data_quality.h"
#include "core/study/responses.h"

namespace gazewright::app {
namespace {

struct Channel {
  const char* label;
  std::optional<double> (*read_value)(const GazeSample&);
  bool is_pupil = false;
};

constexpr std::array kChannels{
    Channel{"x (px)",
            [](const GazeSample& sample) { return sample.position_px.transform([](Point point) { return point.x; }); }},
    Channel{"y (px)",
            [](const GazeSample& sample) { return sample.position_px.transform([](Point point) { return point.y; }); }},
    Channel{"pupil", [](const GazeSample& sample) { return sample.pupil_px; }, true}};

constexpr EnumNames<PupilUnit, kPupilUnits.names.size()> kPupilAxisUnits{
    {"(a.u.)", "(px)", "(mm)", "(mm²)", "(a.u.)", "(area, a.u.)", "(diam., a.u.)"}};

bool hasPupilSizes(const analysis::GazeTrace& trace) {
  const auto has_pupil = [](const auto& element) { return element.pupil_px.has_value(); };
  return std::ranges::any_of(trace.samples, has_pupil) || std::ranges::any_of(trace.path.fixations, has_pupil);
}

// Adds to `replay` what changed on the screen during the viewing `recording`.
void addScreenChanges(Replay& replay, const ViewSource& source, const analysis::ScanpathSource& recording) {
  const SessionHeader& header = recording.session->record.header;
  if (header.settings.protocol.task != Task::Custom) return;
  const Presentation& presentation = recording.session->getPresentation(*recording.viewing);
  const std::vector<ResolvedScreen> screens =
      resolveScreens(header.getScreens(), header.plan[recording.viewing->trial_index]);
  const auto screen = std::ranges::find(screens, presentation.screen, &ResolvedScreen::name);
  if (screen == screens.end()) return;
  replay.aperture = screen->aperture;
  if (screen->aperture)
    replay.aperture_radius_px = screen->aperture->radius_deg * recording.viewing->px_per_degree.value_or(0);
  if (!screen->saccade_change && screen->sequence.empty()) return;

  QImage blank(replay.scene.pyramid->size(), QImage::Format_Grayscale8);
  blank.fill(128);
  const auto blank_pyramid = std::make_shared<const ImagePyramid>(ImagePyramid{{blank}});
  const auto& stimuli = source.analysis.getStudy().stimuli;
  const auto add_change = [&](double time_ms, const std::string& image) {
    const auto stimulus = stimuli.find(image);
    replay.image_changes.push_back(
        {time_ms, stimulus == stimuli.end() ? blank_pyramid : loadScene(stimulus->second, source.image_cache).pyramid});
  };
  if (screen->sequence.empty()) add_change(0, screen->image);
  for (const ImageOnset& onset : presentation.image_onsets)
    add_change(onset.time_ms - presentation.onset_ms, onset.image);
}

// Returns the outline of the moving window or mask at `time_ms`, or nullopt before the first valid sample.
std::optional<AoiOutline> makeApertureOutline(const Replay& replay, double time_ms) {
  const auto samples = sliceSamples(replay.tracks[replay.subject_track_index].trace.samples, {-HUGE_VAL, time_ms});
  const auto valid =
      std::ranges::find_last_if(samples, [](const GazeSample& sample) { return sample.position_px.has_value(); });
  if (valid.empty()) return std::nullopt;
  const double diameter_px = 2 * replay.aperture_radius_px;
  const QSize size = replay.scene.pyramid->size();
  return AoiOutline({.name = replay.aperture->kind == GazeAperture::Kind::Mask ? "Moving mask" : "Moving window",
                     .region = Ellipse{*valid.front().position_px, diameter_px, diameter_px}},
                    {size.width(), size.height()});
}

void drawResponses(QPainter& painter, const Replay& replay, const TimeAxis& axis) {
  for (const Replay::Track& track : replay.tracks) {
    if (!track.response || track.response->rt_ms < axis.from || track.response->rt_ms > axis.to) continue;
    const double x = axis.mapToX(track.response->rt_ms);
    painter.setPen(QPen(track.viewer.colour, 1.2, Qt::DashLine));
    painter.drawLine(QLineF(x, axis.plot.top(), x, axis.plot.bottom()));
    drawLabel(painter, {x - 124, axis.plot.top(), 120, 14}, Qt::AlignRight,
              toQString("Response: " + track.response->value), track.viewer.colour);
  }
}

// If `trace` has no samples, each fixation becomes a horizontal segment.
std::vector<GazeSample> getDrawableSamples(const analysis::GazeTrace& trace) {
  if (!trace.samples.empty()) return trace.samples;
  std::vector<GazeSample> samples;
  for (const Fixation& fixation : trace.path.fixations) {
    const double end_ms = *fixation.onset_ms + *fixation.duration_ms;
    samples.insert(samples.end(), {{*fixation.onset_ms, fixation.position_px, fixation.pupil_px},
                                   {end_ms, fixation.position_px, fixation.pupil_px},
                                   {end_ms}});
  }
  return samples;
}

// The y range is [0, `size_px`], or the data range if `size_px` is nullopt.
void drawChannel(QPainter& painter, const Replay& replay, const Channel& channel, const TimeAxis& axis,
                 std::optional<double> size_px, const Palette& palette) {
  double low = size_px ? 0 : HUGE_VAL;
  double high = size_px.value_or(-HUGE_VAL);
  std::vector<std::vector<GazeSample>> samples;
  std::optional<PupilUnit> pupil_unit;
  bool has_other_unit = false;
  for (const Replay::Track& track : replay.tracks) {
    if (channel.is_pupil && !pupil_unit) pupil_unit = track.pupil_unit;
    const bool is_omitted = pupil_unit && track.pupil_unit && track.pupil_unit != pupil_unit;
    has_other_unit = has_other_unit || is_omitted;
    for (const GazeSample& sample :
         samples.emplace_back(is_omitted ? std::vector<GazeSample>() : getDrawableSamples(track.trace))) {
      if (const auto value = channel.read_value(sample); value && !size_px)
        std::tie(low, high) = std::pair(std::min(low, std::ceil(*value) - 1), std::max(high, std::floor(*value) + 1));
    }
  }
  const QRectF& lane = axis.plot;
  painter.setPen(QPen(palette.grid, 1));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(lane);
  drawLabel(painter, {lane.left() - 96, lane.top(), 60, lane.height()}, Qt::AlignLeft, channel.label,
            palette.foreground);
  if (pupil_unit) {
    drawLabel(painter, {lane.left() - 96, lane.center().y() + 6, 92, 14}, Qt::AlignLeft,
              toQString(kPupilAxisUnits[*pupil_unit]), palette.foreground);
  }
  if (has_other_unit)
    drawLabel(painter, {lane.left(), lane.top(), lane.width() - 4, 14}, Qt::AlignRight,
              "recordings in other units are omitted", palette.muted);
  if (low > high) return drawLabel(painter, lane, Qt::AlignHCenter, "not recorded", palette.muted);
  drawLabel(painter, {lane.left() - 40, lane.top(), 36, 12}, Qt::AlignRight, QString::number(qRound(high)),
            palette.muted);
  drawLabel(painter, {lane.left() - 40, lane.bottom() - 12, 36, 12}, Qt::AlignRight, QString::number(qRound(low)),
            palette.muted);
  for (const auto& [track, track_samples] : std::views::zip(replay.tracks, samples)) {
    QList<QLineF> lines;
    std::optional<QPointF> previous_point;
    for (const GazeSample& sample : track_samples) {
      const auto value = channel.read_value(sample);
      const QPointF point(
          axis.mapToX(sample.time_ms),
          lane.bottom() - lane.height() * std::clamp((value.value_or(0) - low) / (high - low), 0.0, 1.0));
      if (value && previous_point && (point - *previous_point).manhattanLength() < 1)
        continue;  // Decimates high-rate samples.
      if (value && previous_point) lines.emplace_back(*previous_point, point);
      previous_point = value ? std::optional(point) : std::nullopt;
    }
    painter.setPen(QPen(track.viewer.colour, 1.2));
    painter.drawLines(lines);
  }
}

QColor getEventColour(EventKind kind) {
  return std::array{kNeutralColour, getSeriesColour(4), getSeriesColour(3),
                    getSeriesColour(7)}[static_cast<std::size_t>(kind)];
}

void drawTraces(QPainter& painter, const Replay& replay, const QRectF& area, const Palette& palette) {
  constexpr double kEventsHeight = 12;
  const TimeAxis axis{computeTracePlotRect(area), replay.from_ms, replay.to_ms};
  const QRectF& plot = axis.plot;
  painter.setFont(makeFigureFont(11));
  axis.drawAxis(painter, 1000, " s", palette);
  const double row_pitch = (plot.height() - kEventsHeight) / kChannels.size();
  const QSize image_size = replay.scene.pyramid->size();
  for (int index = 0;
       const auto size_px : std::array<std::optional<double>, 3>{image_size.width(), image_size.height(), {}}) {
    const TimeAxis lane{{plot.left(), plot.top() + index * row_pitch, plot.width(), row_pitch - 5}, axis.from, axis.to};
    drawChannel(painter, replay, kChannels[index++], lane, size_px, palette);
  }
  if (replay.tracks.empty()) return;
  drawResponses(painter, replay, axis);
  const double top = plot.bottom() - kEventsHeight;
  drawLabel(painter, {area.left(), top, 92, kEventsHeight}, Qt::AlignLeft, toQString(replay.tracks.front().viewer.name),
            palette.foreground);
  for (const GazeEvent& event : replay.tracks.front().trace.events) {
    painter.fillRect(
        axis.mapToRect(event.onset_ms, event.onset_ms + event.duration_ms, top, kEventsHeight).adjusted(0, 0, -0.4, 0),
        getEventColour(event.kind));
  }
  std::vector<LegendEntry> legend;
  for (const EventKind kind : {EventKind::Fixation, EventKind::Saccade, EventKind::Blink, EventKind::Lost}) {
    legend.push_back({toQString(kEventKinds[kind]), getEventColour(kind), LegendEntry::Marker::Square});
  }
  drawLegend(painter, area.adjusted(plot.left() - area.left(), 0, 0, 4), legend, palette);
}

}  // namespace

Replay makeReplay(const ViewSource& source) {
  Replay replay{source.makeEmptyScene()};
  replay.scene.aois.clear();
  bool has_subject = false;
  for (const DisplayedViewer& viewer : source.viewers) {
    auto trace = analysis::loadGazeTrace(source.analysis, source.image_index, viewer.name);
    if (!trace) continue;
    replay.from_ms = replay.tracks.empty() ? trace->from_ms : std::min(replay.from_ms, trace->from_ms);
    replay.to_ms = std::max(replay.to_ms, trace->to_ms);
    replay.scene.legend.push_back(viewer.makeLegendEntry());
    Replay::Track& track = replay.tracks.emplace_back(viewer, std::move(*trace));
    const auto scanpath_index = viewer.is_model ? std::nullopt : source.getImage().findScanpathIndex(viewer.name);
    if (!scanpath_index) continue;
    const analysis::ScanpathSource& recording = source.getImage().sources[*scanpath_index];
    if (hasPupilSizes(track.trace)) track.pupil_unit = recording.session->record.header.pupil_unit;
    track.response = scoreScreen(source.analysis.getStudy(), *recording.session, *recording.viewing).response;
    if (std::exchange(has_subject, true)) continue;
    replay.subject_track_index = replay.tracks.size() - 1;
    addScreenChanges(replay, source, recording);
  }
  return replay;
}

Scene Replay::makeSceneAt(double time_ms) const {
  constexpr double kTrailMs = 200;
  Scene current_scene = scene;
  if (const auto next = std::ranges::upper_bound(image_changes, time_ms, {}, &ImageChange::time_ms);
      next != image_changes.begin())
    current_scene.pyramid = std::prev(next)->pyramid;
  if (const auto outline = aperture ? makeApertureOutline(*this, time_ms) : std::nullopt)
    current_scene.aois.push_back(*outline);
  for (const auto& [viewer, trace, pupil_unit, response] : tracks) {
    ScanpathLayer& layer = current_scene.panels[0].paths.emplace_back(ScanpathLayer{trace.path, viewer.colour});
    std::erase_if(layer.path.fixations, [&](const Fixation& fixation) { return fixation.onset_ms > time_ms; });
    for (Fixation& fixation : layer.path.fixations) {
      if (time_ms >= *fixation.onset_ms + *fixation.duration_ms) continue;
      fixation.duration_ms = time_ms - *fixation.onset_ms;
      if (trace.samples.empty()) layer.gaze_px.push_back(toQPointF(fixation.position_px));
    }
    for (const GazeSample& sample : sliceSamples(trace.samples, {time_ms - kTrailMs, time_ms})) {
      sample.position_px ? layer.gaze_px.push_back(toQPointF(*sample.position_px)) : layer.gaze_px.clear();
    }
  }
  return current_scene;
}

QRectF computeTracePlotRect(const QRectF& area) { return area.adjusted(96, 0, -14, -kAxisHeight - 15); }

Figure makeTraceFigure(const std::shared_ptr<const Replay>& replay) {
  return {{900, 260}, [replay](QPainter& painter, const QRectF& area, const Palette& palette) {
            drawTraces(painter, *replay, area, palette);
          }};
}

}  // namespace gazewright::app
