#include "tracker/cameras/uvc_camera.h"

#include <libusb.h>
#include <libuvc/libuvc.h>

#include <algorithm>
#include <condition_variable>
#include <deque>

#include "core/base/clock.h"
#include "core/base/detached_thread.h"
#include "tracker/cameras/modes.h"
#include "tracker/cameras/usb_devices.h"
#include "tracker/cameras/uvc_descriptors.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kMaxQueuedFrames = 32;
// Bits of the UVC auto-exposure mode.
constexpr std::uint8_t kExposureModeManual = 1;
constexpr std::uint8_t kExposureModeAuto = 2;
constexpr std::uint8_t kExposureModeAperturePriority = 8;

struct QueuedFrame {
  std::uint32_t sequence = 0;
  double time_ms = 0;
  std::vector<std::uint8_t> bytes;
};

// All the state that libuvc's threads access, so that it can be leaked if they hang.
struct UvcConnection {
  uvc_context_t* context = nullptr;
  uvc_device_handle_t* handle = nullptr;
  std::mutex mutex;
  std::condition_variable frame_available;
  std::deque<QueuedFrame> frame_queue;
};

// libuvc 0.0.6 blocks forever on a transfer that it failed to submit to a disconnected camera.
void closeConnection(UvcConnection* connection) {
  runDetached([connection] {
    if (connection->handle) uvc_close(connection->handle);
    if (connection->context) uvc_exit(connection->context);
    delete connection;
  }).wait_for(std::chrono::seconds(1));
}

void onFrame(uvc_frame_t* frame, void* user_data) {
  const auto* bytes = static_cast<const std::uint8_t*>(frame->data);
  QueuedFrame queued_frame{frame->sequence, getMonotonicMs(), {bytes, bytes + frame->data_bytes}};
  UvcConnection& connection = *static_cast<UvcConnection*>(user_data);
  const std::scoped_lock lock(connection.mutex);
  if (connection.frame_queue.size() < kMaxQueuedFrames) connection.frame_queue.push_back(std::move(queued_frame));
  connection.frame_available.notify_one();
}

uvc_frame_format toUvcFormat(PixelFormat format) {
  switch (format) {
    case PixelFormat::Grey:
      return UVC_FRAME_FORMAT_GRAY8;
    case PixelFormat::Yuyv:
      return UVC_FRAME_FORMAT_YUYV;
    case PixelFormat::Uyvy:
      return UVC_FRAME_FORMAT_UYVY;
    case PixelFormat::Y16:
      return UVC_FRAME_FORMAT_GRAY16;
    default:
      return UVC_FRAME_FORMAT_MJPEG;
  }
}

template <typename Value>
using Getter = uvc_error_t (*)(uvc_device_handle_t*, Value*, uvc_req_code);

class UvcCamera final : public Camera {
 public:
  explicit UvcCamera(UvcAddress address) : address_(std::move(address)) {
    checkStatus(uvc_init(&connection_->context, nullptr));
    uvc_device_t** devices = nullptr;
    checkStatus(uvc_get_device_list(connection_->context, &devices));
    uvc_error_t status = UVC_ERROR_NO_DEVICE;
    for (uvc_device_t** device = devices; *device; ++device) {
      if (uvc_get_bus_number(*device) == address_.bus && uvc_get_device_address(*device) == address_.address) {
        status = uvc_open(*device, &connection_->handle);
        break;
      }
    }
    uvc_free_device_list(devices, 1);
    checkStatus(status);
  }

  std::vector<CameraMode> listModes(const CameraMode& requested) override {
    return parseUvcModes(address_.stream_descriptors, requested.rate_hz);
  }

  void startStream(const CameraMode& mode) override {
    uvc_stream_ctrl_t stream{};
    // libuvc identifies a rate by its integer part.
    const uvc_error_t status =
        uvc_get_stream_ctrl_format_size(getHandle(), &stream, toUvcFormat(mode.format), mode.size_px.width,
                                        mode.size_px.height, static_cast<int>(mode.rate_hz));
    if (status == UVC_ERROR_INVALID_MODE || stream.dwMaxPayloadTransferSize == 0) {
      throw Error("{} rejected the mode {}. Choose another mode, or use its camera: source", address_.alias,
                  formatCameraMode(mode));
    }
    checkStatus(status);
    // libuvc reports success even if the camera has answered with another mode.
    const std::optional<CameraMode> selected =
        findUvcMode(address_.stream_descriptors, {stream.bFormatIndex, stream.bFrameIndex, stream.dwFrameInterval});
    if (!selected || selected->format != mode.format || selected->size_px != mode.size_px ||
        !isSameRate(selected->rate_hz, mode.rate_hz)) {
      throw Error("{} selected {}, expected {}. Choose another mode, or connect it without a hub", address_.alias,
                  selected ? formatCameraMode(*selected) : "an unknown mode", formatCameraMode(mode));
    }
    checkStatus(uvc_start_streaming(getHandle(), &stream, onFrame, connection_.get(), 0));
  }

  std::optional<RawFrame> readFrame(std::chrono::milliseconds timeout) override {
    std::unique_lock lock(connection_->mutex);
    if (connection_->frame_available.wait_for(lock, timeout, [&] { return !connection_->frame_queue.empty(); })) {
      current_frame_ = std::move(connection_->frame_queue.front());
      connection_->frame_queue.pop_front();
      return RawFrame{current_frame_.sequence, current_frame_.time_ms, current_frame_.bytes};
    }
    lock.unlock();
    // libuvc does not report a disconnection, so a timeout triggers a query of the device.
    int configuration = 0;
    const int status = libusb_get_configuration(uvc_get_libusb_handle(getHandle()), &configuration);
    if (status == LIBUSB_ERROR_NO_DEVICE) checkStatus(status);
    return std::nullopt;
  }

  std::optional<ControlState> getControl(CameraControl control) override {
    if (!hasControlUnit(control)) return std::nullopt;
    switch (control) {
      case CameraControl::AutoExposure:
        return readControl(uvc_get_ae_mode).transform([](auto mode) {
          return ControlState{mode.value != kExposureModeManual};
        });
      case CameraControl::VariableRate:
        return readControl(uvc_get_ae_priority);
      case CameraControl::AutoFocus:
        return readControl(uvc_get_focus_auto);
      case CameraControl::Exposure:
        return readControlWithRange(uvc_get_exposure_abs);
      case CameraControl::Gain:
        return readControlWithRange(uvc_get_gain);
      case CameraControl::Focus:
        return readControlWithRange(uvc_get_focus_abs);
      default:
        return std::nullopt;
    }
  }

  bool setControl(CameraControl control, int value) override {
    if (!hasControlUnit(control)) return false;
    switch (control) {
      case CameraControl::AutoExposure:
        if (value == 0) return uvc_set_ae_mode(getHandle(), kExposureModeManual) == UVC_SUCCESS;
        return uvc_set_ae_mode(getHandle(), kExposureModeAperturePriority) == UVC_SUCCESS ||
               uvc_set_ae_mode(getHandle(), kExposureModeAuto) == UVC_SUCCESS;
      case CameraControl::VariableRate:
        return uvc_set_ae_priority(getHandle(), value) == UVC_SUCCESS;
      case CameraControl::AutoFocus:
        return uvc_set_focus_auto(getHandle(), value) == UVC_SUCCESS;
      case CameraControl::Exposure:
        return uvc_set_exposure_abs(getHandle(), value) == UVC_SUCCESS;
      case CameraControl::Gain:
        return uvc_set_gain(getHandle(), value) == UVC_SUCCESS;
      case CameraControl::Focus:
        return uvc_set_focus_abs(getHandle(), value) == UVC_SUCCESS;
      default:
        return false;
    }
  }

 private:
  [[nodiscard]] uvc_device_handle_t* getHandle() const { return connection_->handle; }

  void checkStatus(int status) const {
    if (status < 0) throwUsbError(address_.alias, status);
  }

  // libuvc addresses a control's unit without checking that the camera has one.
  [[nodiscard]] bool hasControlUnit(CameraControl control) const {
    return control == CameraControl::Gain ? uvc_get_processing_units(getHandle()) != nullptr
                                          : uvc_get_camera_terminal(getHandle()) != nullptr;
  }

  template <typename Value>
  [[nodiscard]] std::optional<ControlState> readControl(Getter<Value> get_value,
                                                        uvc_req_code request = UVC_GET_CUR) const {
    Value value = 0;
    if (get_value(getHandle(), &value, request) != UVC_SUCCESS) return std::nullopt;
    return ControlState{static_cast<int>(value)};
  }

  template <typename Value>
  [[nodiscard]] std::optional<ControlState> readControlWithRange(Getter<Value> get_value) const {
    const auto current = readControl(get_value);
    const auto minimum = readControl(get_value, UVC_GET_MIN);
    const auto maximum = readControl(get_value, UVC_GET_MAX);
    if (!current || !minimum || !maximum) return std::nullopt;
    const int step = readControl(get_value, UVC_GET_RES).value_or(ControlState()).value;
    return ControlState{current->value, minimum->value, maximum->value, std::max(step, 1)};
  }

  UvcAddress address_;
  std::unique_ptr<UvcConnection, decltype(&closeConnection)> connection_{new UvcConnection, closeConnection};
  QueuedFrame current_frame_;
};

}  // namespace

std::unique_ptr<Camera> openUvcCamera(const UvcAddress& address) { return std::make_unique<UvcCamera>(address); }

}  // namespace gazewright::tracker
