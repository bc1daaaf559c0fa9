#include "tracker/sources/lsl/lsl_source.h"

#include <format>
#include <ranges>
#include <utility>

#include "core/base/clock.h"
#include "tracker/sources/live_source.h"
#include "tracker/sources/lsl/gaze_decoder.h"
#include "tracker/sources/lsl/lsl_inlet.h"
#include "tracker/sources/remote_clock.h"
#include "tracker/sources/sample_sequencer.h"

namespace gazewright::tracker {
namespace {

class LslReceiver final : public LiveDevice {
 public:
  LslReceiver(const std::string& address, ColumnMapping mapping, const ScreenGeometry& screen)
      : LiveDevice(SampleQueue::DeviceType::Tracker, SampleSequencer::kInitialRateHz, "Check its LSL program."),
        mapping_(std::move(mapping)),
        screen_(screen),
        connection_(std::in_place, LslInlet(address), mapping_),
        address_(connection_->inlet.getStream().address),
        pupil_unit_(connection_->decoder.getPupilUnit()) {}

  [[nodiscard]] PupilUnit getPupilUnit() const { return pupil_unit_; }

 private:
  struct Connection {
    Connection(LslInlet opened_inlet, const ColumnMapping& mapping)
        : inlet(std::move(opened_inlet)), decoder(inlet.getStream().description, mapping) {}

    LslInlet inlet;
    GazeDecoder decoder;
    RemoteClock stream_clock;
    RemoteClock tracker_clock;
    std::optional<double> previous_tracker_ms;
    double last_sample_ms = getMonotonicMs();
  };

  void openDevice() override {
    connection_.emplace(LslInlet(address_, 1), mapping_);
    if (const PupilUnit unit = connection_->decoder.getPupilUnit(); unit != pupil_unit_)
      throw Error("its pupil unit is now {}, expected {}", kPupilUnits[unit], kPupilUnits[pupil_unit_]);
  }

  void closeDevice() override { connection_.reset(); }
  [[nodiscard]] std::string formatDisconnectionAlarm(std::string_view cause) const override {
    return std::format("The tracker is disconnected: {}.", cause);
  }

  void pollDevice() override {
    constexpr double kIdleTimeoutMs = 3000;  // An unplugged network cable does not close the socket.
    const double offset_ms = connection_->inlet.getClockOffsetMs();
    const std::vector<LslSample> received = connection_->inlet.pullSamples(kPollTimeout);
    const double now_ms = getMonotonicMs();
    const auto decode = [&](const LslSample& sample) {
      return connection_->decoder.decodeSample(sample.time_ms, sample.values, screen_);
    };
    std::vector<TrackerSample> samples(std::from_range, received | std::views::transform(decode));
    connection_->stream_clock.alignSamples(samples, offset_ms, now_ms);
    for (auto&& [sample, source] : std::views::zip(samples, received)) {
      if (!applyTrackerTime(sample, source)) continue;
      sequencer_.queueSample(sample, now_ms);
      connection_->last_sample_ms = now_ms;
    }
    if (connection_->last_sample_ms < now_ms) getQueue().handleIdle(now_ms);
    if (now_ms - connection_->last_sample_ms > kIdleTimeoutMs)
      throw Error("the LSL stream has sent no sample for {} ms", formatValue(kIdleTimeoutMs));
  }

  // A bridge that polls the tracker timestamps the poll, and can read one sample twice. Returns false for a repetition.
  [[nodiscard]] bool applyTrackerTime(TrackerSample& sample, const LslSample& source) {
    const std::optional<double> tracker_ms = connection_->decoder.findTrackerTimeMs(source.values);
    if (!tracker_ms) return true;
    if (std::exchange(connection_->previous_tracker_ms, tracker_ms) == tracker_ms) return false;
    const double poll_ms = std::exchange(sample.time_ms, *tracker_ms);
    connection_->tracker_clock.alignSamples({&sample, 1}, std::nullopt, poll_ms);
    return true;
  }

  ColumnMapping mapping_;
  ScreenGeometry screen_;
  std::optional<Connection> connection_;
  std::string address_;  // NAME@HOST, so that another lab's stream never replaces ours.
  PupilUnit pupil_unit_;
  SampleSequencer sequencer_{getQueue()};
};

class LslSource final : public LiveSource {
 public:
  LslSource(const std::shared_ptr<LslReceiver>& receiver, SetupRequirement requirement)
      : LiveSource(receiver, requirement), pupil_unit_(receiver->getPupilUnit()) {}

  [[nodiscard]] PupilUnit getPupilUnit() const override { return pupil_unit_; }

 private:
  PupilUnit pupil_unit_;
};

}  // namespace

std::unique_ptr<GazeSource> connectToLslStream(const std::string& address, const DeviceSettings& devices,
                                               const ScreenGeometry& screen) {
  using Requirement = GazeSource::SetupRequirement;
  const ColumnMapping mapping = prefixErrors("lsl_channels", [&] { return parseChannelMapping(devices.lsl_channels); });
  return std::make_unique<LslSource>(std::make_shared<LslReceiver>(address, mapping, screen),
                                     devices.calibrate ? Requirement::Correction : Requirement::Validation);
}

}  // namespace gazewright::tracker
