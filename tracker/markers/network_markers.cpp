#include "tracker/markers/network_markers.h"

#include <atomic>
#include <chrono>

#include "core/base/error.h"
#include "tracker/sources/lsl/lsl_outlet.h"
#include "tracker/sources/pupil_core/pupil_messages.h"
#include "tracker/sources/pupil_core/pupil_remote.h"

namespace gazewright::tracker {
namespace {

class LslMarkerStream final : public MarkerDevice {
 public:
  explicit LslMarkerStream(const std::string& name)
      : outlet_({.name = name, .type = "Markers", .channel_format = "string", .channels = {{.label = "marker"}}}) {}

  void sendMarker(const Marker& marker) override { outlet_.pushText(marker.label, marker.time_ms); }
  [[nodiscard]] bool hasReceiver() const override { return outlet_.hasConsumers(); }

 private:
  LslOutlet outlet_;
};

// Annotations go through Pupil Remote, because a new publisher on Capture's bus drops its first messages.
class PupilAnnotations final : public MarkerDevice {
 public:
  explicit PupilAnnotations(const NetworkAddress& address)
      : remote_(address), dealer_(remote_.openDealer()), clock_offset_ms_(remote_.getClockOffsetMs()) {
    remote_.sendRequest({"notify.start_plugin", encodePluginStart("Annotation_Capture")});
  }

  ~PupilAnnotations() override {
    try {
      receiveReplies(std::chrono::milliseconds(500));  // Closing the socket would discard unsent annotations.
    } catch (const Error&) {
      return;  // They cannot be delivered any more.
    }
  }

  void sendMarker(const Marker& marker) override {
    receiveReplies(std::chrono::milliseconds(0));
    dealer_->sendFrames(
        {"", "annotation", encodeAnnotation(marker.label, marker.code, marker.time_ms - clock_offset_ms_)});
    ++pending_reply_count_;
  }

  void serviceDevice() override {
    MarkerDevice::serviceDevice();
    remote_.updateClock();
    clock_offset_ms_ = remote_.getClockOffsetMs();
  }

 private:
  void receiveReplies(std::chrono::milliseconds timeout) {
    while (pending_reply_count_ > 0 && !dealer_->receiveFrames(timeout).empty()) --pending_reply_count_;
  }

  PupilRemote remote_;                 // Used by serviceDevice.
  std::unique_ptr<ZmqSocket> dealer_;  // Used by sendMarker.
  int pending_reply_count_ = 0;
  std::atomic<double> clock_offset_ms_;
};

}  // namespace

std::unique_ptr<MarkerDevice> openLslMarkerStream(const std::string& name) {
  return std::make_unique<LslMarkerStream>(name);
}

std::unique_ptr<MarkerDevice> openPupilAnnotations(const NetworkAddress& address) {
  try {
    return std::make_unique<PupilAnnotations>(address);
  } catch (const Error& error) {
    throw Error("{}", formatPupilConnectionError(address, error.what()));
  }
}

}  // namespace gazewright::tracker
