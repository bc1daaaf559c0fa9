#include "experiment/runner/source_registry.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>
#include <vector>

#include "experiment/runner/frame_loop.h"
#include "experiment/simulation/simulated_effects.h"
#include "experiment/simulation/virtual_rig.h"
#include "tracker/sources/camera_source.h"
#include "tracker/sources/lsl/lsl_source.h"
#include "tracker/sources/open_gaze_source.h"
#include "tracker/sources/pupil_core/pupil_core_source.h"
#include "tracker/sources/pupil_core/pupil_remote.h"
#include "tracker/sources/pupil_core/surface_tags.h"
#include "tracker/sources/video_source.h"

namespace gazewright::experiment {
namespace {

using SourcePointer = std::unique_ptr<tracker::GazeSource>;

// Reports the pointer position as gaze, once per frame.
class MouseSource final : public tracker::GazeSource {
 public:
  explicit MouseSource(const Display& display) : display_(&display) {}

  [[nodiscard]] SetupRequirement getSetupRequirement() const override { return SetupRequirement::Nothing; }
  [[nodiscard]] std::vector<tracker::SourceSample> readSamples(double now_ms) override {
    return {{TrackerSample::fromGaze({now_ms, display_->getPointerPx()})}};
  }

 private:
  const Display* display_;
};

[[noreturn]] void throwSyntaxError(const SessionSource& source) {
  throw Error("the source \"{}\" must be given as {}", source.formatSpec(), getSourceEntry(source.kind).syntax);
}

SourcePointer openCamera(const SessionSource& source, const SessionHeader& session, Display& /*display*/) {
  return tracker::openCameraSource(source.formatSpec(), session.settings.camera);
}

SourcePointer openVirtualRig(const SessionSource& source, const SessionHeader& session, Display& display) {
  return std::make_unique<VirtualRig>(display, *session.settings.screen, session.settings.camera.rate_hz,
                                      Random(session.seed).fork(session.subject),
                                      parseSimulatedEffects(source.argument.value_or("")));
}

SourcePointer openMouse(const SessionSource& /*source*/, const SessionHeader& /*session*/, Display& display) {
  return std::make_unique<MouseSource>(display);
}

SourcePointer openVideo(const SessionSource& source, const SessionHeader& /*session*/, Display& /*display*/) {
  if (!source.argument || source.argument->empty()) throwSyntaxError(source);
  return std::make_unique<tracker::VideoSource>(*source.argument);
}

SourcePointer openOpenGaze(const SessionSource& source, const SessionHeader& session, Display& /*display*/) {
  if (!source.argument || source.argument->empty()) throwSyntaxError(source);
  return tracker::connectToOpenGazeServer(tracker::parseNetworkAddress(*source.argument, tracker::kOpenGazePort),
                                          session.settings.screen->size_px, session.settings.devices.calibrate);
}

SourcePointer openLsl(const SessionSource& source, const SessionHeader& session, Display& /*display*/) {
  return tracker::connectToLslStream(source.argument.value_or(""), session.settings.devices, *session.settings.screen);
}

SourcePointer openPupilCore(const SessionSource& source, const SessionHeader& session, Display& /*display*/) {
  return tracker::connectToPupilCapture(tracker::parsePupilAddress(source.argument.value_or("")),
                                        session.settings.devices, session.settings.screen->size_px);
}

constexpr std::array kSourceEntries{
    SourceEntry{SourceKind::Camera, "camera:N", openCamera},
    SourceEntry{SourceKind::Usb, "usb:VID:PID", openCamera},
    SourceEntry{SourceKind::Virtual, "virtual", openVirtualRig, "Virtual subject (simulated)", "virtual"},
    SourceEntry{SourceKind::Mouse, "mouse", openMouse, "Mouse pointer (simulated)", "mouse"},
    SourceEntry{SourceKind::Video, "video:FILE", openVideo, "Eye video from a file (simulated)", "video:"},
    SourceEntry{SourceKind::OpenGaze, "opengaze:HOST:PORT", openOpenGaze, "Gazepoint tracker, over Open Gaze",
                "opengaze:127.0.0.1:4242"},
    SourceEntry{SourceKind::Lsl, "lsl:NAME", openLsl, "EyeLink, Tobii, SMI or another tracker, over LSL", "lsl"},
    SourceEntry{SourceKind::PupilCore, "pupil-core:HOST:PORT", openPupilCore, "Pupil Core, through Pupil Capture",
                "pupil-core:127.0.0.1:50020"},
};
static_assert(kSourceEntries.size() == std::to_underlying(SourceKind::Import),
              "each kind before Import needs an entry");

}  // namespace

std::span<const SourceEntry> getSourceEntries() { return kSourceEntries; }

const SourceEntry& getSourceEntry(SourceKind kind) {
  return *std::ranges::find(kSourceEntries, kind, &SourceEntry::kind);
}

std::unique_ptr<tracker::GazeSource> openSessionSource(const SessionSource& source, SessionRecord& record,
                                                       Display& display, bool is_resumed) {
  SessionHeader& header = record.header;
  // Analysis would apply the last stored correction to the new samples, so it must be replaced.
  if (!record.getCorrections().empty()) header.settings.devices.calibrate = true;
  SourcePointer opened = getSourceEntry(source.kind).open_source(source, header, display);
  if (is_resumed && opened->getPupilUnit() != header.pupil_unit) {
    throw Error("the pupil unit of {} is {}, but the session was started with {}", source.formatSpec(),
                kPupilUnits[opened->getPupilUnit()], kPupilUnits[header.pupil_unit]);
  }
  header.pupil_unit = opened->getPupilUnit();
  return opened;
}

void attachSource(FrameLoop& frame_loop, const ScreenGeometry& screen) {
  if (!frame_loop.getSource().needsSurfaceTags()) return;
  const auto to_overlay = [](const tracker::SurfaceTag& tag) { return ScreenOverlay{tag.pixels, tag.top_left_px}; };
  frame_loop.setOverlays(
      {std::from_range, tracker::renderSurfaceTags(screen.size_px) | std::views::transform(to_overlay)});
}

std::string_view getSetupInstructions(SourceKind kind) {
  switch (kind) {
    case SourceKind::OpenGaze:
      return "Seat the subject, and aim the tracker until Gazepoint Control shows both eyes.";
    case SourceKind::Lsl:
      return "Seat the subject. The tracker must already be calibrated in its own software, and be streaming.";
    case SourceKind::PupilCore:
      return "Pupil Capture must be calibrated. If it has no surface for this screen yet,\n"
             "add one in its Surface Tracker while the scene camera sees the four tags.";
    default:
      return "Seat the subject, and aim and focus the camera until the pupil is outlined.";
  }
}

}  // namespace gazewright::experiment
