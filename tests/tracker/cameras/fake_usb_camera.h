#pragma once

#include <libusb.h>

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tracker/video/grey_image.h"

// The test binary defines the libusb functions itself, so the real libuvc accesses only these fake cameras and never
// the host's.
namespace gazewright::tracker {

// A video class camera, 1234:abcd, with grey, YUYV, UYVY, Y16 and MJPEG at 320 x 240 and 120, 60 or 30 Hz.
struct UsbCameraModel {
  enum class Fault { None, ErrorBit, LostPayload, BadHeader };
  // A control's unit and selector.
  enum Register { AutoExposure = 0x102, Exposure = 0x104, Focus = 0x106, AutoFocus = 0x108, Gain = 0x204 };

  std::string serial;
  int port = 1;
  int uvc_version = 0x100;
  bool is_access_denied = false;
  bool is_claimed_by_other_process = false;
  std::vector<GreyImage> frames;            // Sent cyclically.
  std::deque<Fault> faults;                 // One per upcoming frame.
  std::uint32_t forced_interval_100ns = 0;  // If set, the camera answers every negotiation with it.
  bool is_frozen = false;
  bool disconnects_during_transfer = false;  // Between a transfer's completion and its resubmission.

  int address = 0;  // Changes with each connection; 0 while disconnected.
  int detach_count = 0;
  std::map<int, int> registers;

  // Resets the controls to their power-on values.
  void connectToBus();
  [[nodiscard]] const libusb_config_descriptor* getConfiguration();
  // Handles a class request, with the return value of libusb_control_transfer.
  int handleControlRequest(std::uint8_t request_code, int value, int index, std::uint8_t* data, int length);
  // Fills the isochronous `transfer`. Returns false if no frame is due.
  bool fillTransfer(libusb_transfer& transfer);

 private:
  void queueFrame();

  std::vector<std::uint8_t> control_descriptors_;
  std::vector<std::uint8_t> stream_descriptors_;
  libusb_endpoint_descriptor endpoint_{};
  std::array<libusb_interface_descriptor, 3> settings_{};
  std::array<libusb_interface, 2> interfaces_{};
  libusb_config_descriptor configuration_{};
  std::array<std::uint8_t, 34> probe_{};
  std::deque<std::vector<std::uint8_t>> payloads_;
  std::size_t sent_frame_count_ = 0;
  double next_frame_ms_ = 0;
};

struct UsbBus {
  std::mutex mutex;  // Guards the cameras too.
  std::vector<std::shared_ptr<UsbCameraModel>> cameras;
};

[[nodiscard]] UsbBus& getUsbBus();

// A fake camera that is connected for the lifetime of this object.
class FakeUsbCamera {
 public:
  FakeUsbCamera(std::string serial, int port, std::vector<GreyImage> frames = {});
  ~FakeUsbCamera();

  // The bus is locked until the end of the expression.
  auto operator->() const {
    struct LockedModel {
      std::unique_lock<std::mutex> lock;
      UsbCameraModel* model;
      UsbCameraModel* operator->() const { return model; }
    };
    return LockedModel{std::unique_lock(getUsbBus().mutex), model_.get()};
  }

  [[nodiscard]] int getRegister(UsbCameraModel::Register register_id) const {
    return (*this)->registers.at(register_id);
  }
  void disconnectFromBus() const { (*this)->address = 0; }

 private:
  std::shared_ptr<UsbCameraModel> model_ = std::make_shared<UsbCameraModel>();
};

}  // namespace gazewright::tracker
