#include "tracker/sources/open_gaze_source.h"

#include <algorithm>
#include <format>

#include "core/base/clock.h"
#include "tracker/sources/clock_aligner.h"
#include "tracker/sources/live_source.h"
#include "tracker/sources/open_gaze_calibration.h"
#include "tracker/sources/open_gaze_parser.h"
#include "tracker/sources/tcp_connection.h"

namespace gazewright::tracker {
namespace {

constexpr double kDefaultRateHz = 60;

class OpenGazeReceiver final : public LiveDevice {
 public:
  OpenGazeReceiver(NetworkAddress address, Size screen_px)
      : LiveDevice(SampleQueue::DeviceType::Tracker, kDefaultRateHz, "Check Gazepoint Control."),
        address_(std::move(address)),
        screen_px_(screen_px),
        calibration_(screen_px) {
    openDevice();
  }

  [[nodiscard]] OpenGazeCalibration& getCalibration() { return calibration_; }

 private:
  void openDevice() override {
    connection_.emplace(address_.host, address_.port);
    std::string requests;
    for (const char* field :
         {"COUNTER", "TIME", "POG_BEST", "POG_LEFT", "POG_RIGHT", "PUPIL_LEFT", "PUPIL_RIGHT", "DATA"}) {
      requests += std::format("<SET ID=\"ENABLE_SEND_{}\" STATE=\"1\" />\r\n", field);
    }
    connection_->sendBytes(requests);
    parser_ = {};
    clock_aligner_ = {};
    previous_record_.reset();
  }

  void closeDevice() override {
    connection_.reset();
    calibration_.handleDisconnection();
  }

  [[nodiscard]] std::string formatDisconnectionAlarm(std::string_view cause) const override {
    return std::format("The tracker is disconnected: {}. Check Gazepoint Control and the network.", cause);
  }

  void pollDevice() override {
    constexpr double kIdleTimeoutMs = 3000;  // An unplugged network cable does not close the socket.
    const std::string bytes = connection_->receiveBytes(kPollTimeout);
    const double now_ms = getMonotonicMs();
    const std::vector<OpenGazeRecord> records = parser_.parseRecords(bytes);
    if (const std::string request = calibration_.exchangeMessages(parser_.getReplies(), now_ms); !request.empty())
      connection_->sendBytes(request);
    const auto is_repeated = [&](const OpenGazeRecord& record) {
      return previous_record_ && previous_record_->sequence_number == record.sequence_number;
    };
    if (std::ranges::all_of(records, is_repeated) && getQueue().handleIdle(now_ms) > kIdleTimeoutMs &&
        !calibration_.wasRunningSince(now_ms - kIdleTimeoutMs)) {
      throw Error("no gaze record received for {} ms", formatValue(kIdleTimeoutMs));
    }
    // The last record of a batch has the lowest latency, so it sets the clock offset for the whole batch.
    for (auto first = records.begin(); first != records.end();) {
      const auto end = std::ranges::is_sorted_until(first, records.end(), {}, &OpenGazeRecord::time_ms);
      const bool has_clock_restarted = previous_record_ && first->time_ms < previous_record_->time_ms;
      if (has_clock_restarted) {
        getQueue().raiseClockJumpAlarm(first->time_ms - previous_record_->time_ms, now_ms);
        clock_aligner_ = {};
      }
      clock_aligner_.addMessage(std::prev(end)->time_ms, now_ms);
      for (auto record = first; record != end; ++record)
        processRecord(*record, has_clock_restarted && record == first, now_ms);
      first = end;
    }
  }

  void processRecord(const OpenGazeRecord& record, bool is_lost, double now_ms) {
    const std::optional<OpenGazeRecord> previous = std::exchange(previous_record_, record);
    if (previous && previous->sequence_number == record.sequence_number) return;
    if (previous && previous->sequence_number + 1 == record.sequence_number && !is_lost) {
      period_ms_ += 0.05 * (std::clamp(record.time_ms - previous->time_ms, 1.0, 100.0) - period_ms_);
      getQueue().setRate(1000 / period_ms_);
    }
    // An improved offset estimate moves the time back slightly, which must not count as a device clock jump.
    device_time_ms_ = std::max(device_time_ms_, clock_aligner_.toLocalMs(record.time_ms));
    const std::optional<double> time_ms = getQueue().assignTimestamp(record.sequence_number, device_time_ms_, now_ms);
    if (!time_ms) return;
    if (is_lost) return getQueue().addLostSample(*time_ms);
    const auto to_screen = [&](const EyeSample& eye) {
      if (!eye.position) return EyeSample();
      return EyeSample{Point{eye.position->x * screen_px_.width - 0.5, eye.position->y * screen_px_.height - 0.5},
                       eye.pupil_size};
    };
    const TrackerSample sample{
        *time_ms, {to_screen({record.gaze, record.pupil_px}), to_screen(record.left), to_screen(record.right)}};
    getQueue().addSample({sample}, now_ms);
  }

  NetworkAddress address_;
  Size screen_px_;
  OpenGazeCalibration calibration_;
  std::optional<TcpConnection> connection_;
  OpenGazeParser parser_;
  ClockAligner clock_aligner_;
  std::optional<OpenGazeRecord> previous_record_;
  double period_ms_ = 1000 / kDefaultRateHz;
  double device_time_ms_ = getMonotonicMs() - 1000;
};

class OpenGazeSource final : public LiveSource {
 public:
  OpenGazeSource(const std::shared_ptr<OpenGazeReceiver>& receiver, SetupRequirement requirement)
      : LiveSource(receiver, requirement), receiver_(receiver) {}

  [[nodiscard]] DeviceCalibration* getDeviceCalibration() override { return &receiver_->getCalibration(); }

 private:
  std::shared_ptr<OpenGazeReceiver> receiver_;
};

}  // namespace

std::unique_ptr<GazeSource> connectToOpenGazeServer(const NetworkAddress& address, Size screen_px, bool calibrates) {
  using Requirement = GazeSource::SetupRequirement;
  try {
    const auto receiver = makeLiveDevice<OpenGazeReceiver>(std::chrono::seconds(5), address, screen_px);
    if (!receiver) throw Error("host name lookup timed out after 5 s");
    return std::make_unique<OpenGazeSource>(receiver,
                                            calibrates ? Requirement::DeviceCalibration : Requirement::Validation);
  } catch (const Error& error) {
    throw Error(
        "cannot connect to an Open Gaze server at {} ({}). Start Gazepoint Control, and check the address and the "
        "firewall; the default port is {}",
        address.formatAddress(), error.what(), kOpenGazePort);
  }
}

}  // namespace gazewright::tracker
