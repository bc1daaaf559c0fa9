// The messages are encoded with another MessagePack library than the one under test.

#include <format>
#include <iterator>
#include <nlohmann/json.hpp>
#include <zmq_addon.hpp>

#include "tests/devices/tracker_servers.h"
#include "tracker/sources/pupil_core/surface_tags.h"

namespace gazewright {
namespace {

int getBoundPort(const zmq::socket_t& socket) {
  const std::string endpoint = socket.get(zmq::sockopt::last_endpoint);
  return std::stoi(endpoint.substr(endpoint.rfind(':') + 1));
}

class PupilServer final : public TrackerServer {
 public:
  PupilServer(const SimulatedTrackerOptions& options, int port) : TrackerServer(options) {
    for (zmq::socket_t* socket : {&remote_, &publisher_}) socket->set(zmq::sockopt::linger, 0);
    remote_.set(zmq::sockopt::rcvtimeo, 1);
    remote_.bind(port == 0 ? "tcp://127.0.0.1:*" : std::format("tcp://127.0.0.1:{}", port));
    publisher_.bind("tcp://127.0.0.1:*");
  }

  [[nodiscard]] int getPort() const override { return getBoundPort(remote_); }

  std::vector<ReceivedAnnotation> serveRequests() override {
    std::vector<zmq::message_t> frames;
    if (!zmq::recv_multipart(remote_, std::back_inserter(frames))) return {};
    const std::string request = frames[0].to_string();
    const std::string reply = frames.size() > 1       ? "Message forwarded."
                              : request == "t"        ? std::format("{}", toRemoteS(getMonotonicMs()))
                              : request == "SUB_PORT" ? std::to_string(getBoundPort(publisher_))
                                                      : "Unknown command.";
    remote_.send(zmq::buffer(reply), zmq::send_flags::none);
    if (frames.size() != 2) return {};
    const nlohmann::json payload = nlohmann::json::from_msgpack(frames[1].to_string());
    if (request == "notify.start_plugin" && payload.at("subject") == "start_plugin" &&
        payload.at("name") == "Annotation_Capture")
      records_annotations_ = true;
    if (!records_annotations_ || request != "annotation" || payload.at("topic") != "annotation" ||
        !payload.contains("duration"))
      return {};
    return {{payload.at("label").get<std::string>(), toLocalMs(payload.at("timestamp").get<double>())}};
  }

  // Like Capture, it publishes each pupil at once, and the gaze on the surface once per scene frame.
  void sendSamples(std::span<const SimulatedSample> samples) override {
    constexpr std::size_t kSamplesPerSceneFrame = 6;
    const QRect surface = tracker::getSurfaceArea(getOptions().screen_px);
    for (const SimulatedSample& sample : samples) {
      const double time_s = toRemoteS(sample.time_ms);
      for (const int id : {0, 1}) {
        publishMessage(std::format("pupil.{}.2d", id),
                       {{"id", id}, {"timestamp", time_s}, {"confidence", 0.99}, {"diameter", getPupilSize(sample)}});
      }
      const Point gaze_px = addCalibrationError(sample.gaze_px);
      const double x = (gaze_px.x + 0.5 - surface.left()) / surface.width();
      const double y = 1 - (gaze_px.y + 0.5 - surface.top()) / surface.height();
      surface_gaze_.push_back(
          {{"topic", "gaze.3d.01._on_surface"}, {"norm_pos", {x, y}}, {"confidence", 0.99}, {"timestamp", time_s}});
    }
    if (surface_gaze_.size() < kSamplesPerSceneFrame) return;
    publishMessage("surfaces." + getOptions().name, {{"name", getOptions().name}, {"gaze_on_surfaces", surface_gaze_}});
    surface_gaze_.clear();
  }

 private:
  void publishMessage(const std::string& topic, const nlohmann::json& payload) {
    const std::vector<std::uint8_t> bytes = nlohmann::json::to_msgpack(payload);
    publisher_.send(zmq::buffer(topic), zmq::send_flags::sndmore);
    publisher_.send(zmq::buffer(bytes), zmq::send_flags::none);
  }

  zmq::context_t context_;
  zmq::socket_t remote_{context_, zmq::socket_type::rep};
  zmq::socket_t publisher_{context_, zmq::socket_type::pub};
  nlohmann::json surface_gaze_ = nlohmann::json::array();
  bool records_annotations_ = false;
};

}  // namespace

std::unique_ptr<TrackerServer> makePupilServer(const SimulatedTrackerOptions& options, int port) {
  return std::make_unique<PupilServer>(options, port);
}

}  // namespace gazewright
