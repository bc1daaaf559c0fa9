#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <QRegularExpression>
#include <array>
#include <format>
#include <optional>

#include "core/base/error.h"
#include "core/base/file_descriptor.h"
#include "tests/devices/tracker_servers.h"

namespace gazewright {
namespace {

QString findRequestAttribute(const QString& request, const QString& name) {
  return QRegularExpression(' ' + name + "=\"([^\"]*)\"").match(request).captured(1);
}

// A calibration point is valid only if the subject looks at it while it is sampled.
class OpenGazeServer final : public TrackerServer {
 public:
  OpenGazeServer(const SimulatedTrackerOptions& options, int port)
      : TrackerServer(options),
        address_{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}},
        listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const int enabled = 1;
    setsockopt(listener_.get(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
    setsockopt(listener_.get(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    socklen_t size = sizeof address_;
    auto* const address = reinterpret_cast<sockaddr*>(&address_);
    if (bind(listener_.get(), address, size) != 0 || getsockname(listener_.get(), address, &size) != 0 ||
        listen(listener_.get(), 4) != 0)
      throw Error("cannot listen on port {}: {}", port, formatErrno());
  }

  [[nodiscard]] int getPort() const override { return ntohs(address_.sin_port); }

  std::vector<ReceivedAnnotation> serveRequests() override {
    pollfd poll_request{.fd = client_ ? client_.get() : listener_.get(), .events = POLLIN};
    if (poll(&poll_request, 1, 1) <= 0) return {};
    if (!client_) {
      client_ = FileDescriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      is_sending_ = false;
      return {};
    }
    std::array<char, 4096> bytes{};
    const ssize_t byte_count = recv(client_.get(), bytes.data(), bytes.size(), 0);
    byte_count > 0 ? void(input_.append(bytes.data(), byte_count)) : void(client_ = FileDescriptor());
    for (std::size_t end = input_.find("\r\n"); end != std::string::npos; end = input_.find("\r\n")) {
      handleRequest(QString::fromStdString(input_.substr(0, end)));
      input_.erase(0, end + 2);
    }
    return {};
  }

  void sendSamples(std::span<const SimulatedSample> samples) override {
    for (const SimulatedSample& sample : samples) {
      advanceCalibration(sample);
      const Point gaze_px = is_calibrated_ ? sample.gaze_px : addCalibrationError(sample.gaze_px);
      const auto format_position = [&](char eye, double shift_px) {
        const Point position = toScreenFraction(gaze_px + Point{shift_px, 0});
        return std::format(R"({0}POGX="{1:.5f}" {0}POGY="{2:.5f}" {0}POGV="1")", eye, position.x, position.y);
      };
      if (!is_sending_) continue;
      sendLine(
          std::format(R"(<REC CNT="{0}" TIME="{1:.5f}" {2} {3} {4} LPD="{5:.1f}" LPV="1" RPD="{5:.1f}" RPV="1" />)",
                      sample.index, toRemoteS(sample.time_ms), format_position('B', 0), format_position('L', -4),
                      format_position('R', 4), getPupilSize(sample)));
    }
  }

 private:
  struct CalibrationPoint {
    Point position;
    bool is_valid = true;
  };

  void sendLine(std::string line) {
    line += "\r\n";
    send(client_.get(), line.data(), line.size(), MSG_NOSIGNAL);
  }

  void handleRequest(const QString& request) {
    const std::string id = findRequestAttribute(request, "ID").toStdString();
    const auto get_number = [&](const char* name) { return findRequestAttribute(request, name).toDouble(); };
    if (id.starts_with("CALIBRATE") && !getOptions().accepts_calibration)
      return sendLine(std::format(R"(<NACK ID="{}" />)", id));
    sendLine("<ACK" + request.mid(4).toStdString());
    if (id == "ENABLE_SEND_DATA") is_sending_ = true;
    if (id == "CALIBRATE_DELAY") delay_ms_ = 1000 * get_number("VALUE");
    if (id == "CALIBRATE_TIMEOUT") timeout_ms_ = 1000 * get_number("VALUE");
    if (id == "CALIBRATE_CLEAR") points_.clear();
    if (id == "CALIBRATE_ADDPOINT") points_.push_back({{get_number("X"), get_number("Y")}});
    if (id != "CALIBRATE_START") return;
    point_start_ms_.reset();
    if (get_number("STATE") == 1) startPoint(0);
  }

  void startPoint(std::size_t index) {
    point_index_ = index;
    point_start_ms_ = getMonotonicMs();
    sendLine(std::format(R"(<CAL ID="CALIB_START_PT" PT="{}" />)", index + 1));
  }

  void advanceCalibration(const SimulatedSample& sample) {
    if (!point_start_ms_ || sample.time_ms < *point_start_ms_ + delay_ms_) return;
    CalibrationPoint& point = points_.at(point_index_);
    point.is_valid = point.is_valid && distance(toScreenFraction(sample.gaze_px), point.position) < 0.01;
    if (sample.time_ms < *point_start_ms_ + delay_ms_ + timeout_ms_) return;
    if (point_index_ + 1 < points_.size()) return startPoint(point_index_ + 1);
    point_start_ms_.reset();
    std::string result = R"(<CAL ID="CALIB_RESULT")";
    std::size_t valid_count = 0;
    for (int number = 1; const CalibrationPoint& entry : points_) {
      result += std::format(R"( LV{0}="{1:d}" RV{0}="{1:d}")", number++, entry.is_valid);
      valid_count += entry.is_valid ? 1 : 0;
    }
    is_calibrated_ = 2 * valid_count > points_.size();
    sendLine(result + " />");
  }

  sockaddr_in address_;
  FileDescriptor listener_;
  FileDescriptor client_;
  std::string input_;
  bool is_sending_ = false;
  std::vector<CalibrationPoint> points_;
  double delay_ms_ = 0;
  double timeout_ms_ = 0;
  std::size_t point_index_ = 0;
  std::optional<double> point_start_ms_;
  bool is_calibrated_ = false;
};

}  // namespace

std::unique_ptr<TrackerServer> makeOpenGazeServer(const SimulatedTrackerOptions& options, int port) {
  return std::make_unique<OpenGazeServer>(options, port);
}

}  // namespace gazewright
