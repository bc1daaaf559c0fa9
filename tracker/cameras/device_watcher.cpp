#include <libusb.h>

#include <thread>

#include "core/base/clock.h"
#include "tracker/cameras/devices.h"
#include "tracker/cameras/usb_devices.h"

namespace gazewright::tracker {

class DeviceWatcher::HotplugMonitor {
 public:
  HotplugMonitor(std::shared_ptr<libusb_context> context, std::function<void()> on_change)
      : context_(std::move(context)), on_change_(std::move(on_change)) {
    const auto on_hotplug = [](libusb_context*, libusb_device*, libusb_hotplug_event, void* self) {
      static_cast<HotplugMonitor*>(self)->deadline_ms_ = getMonotonicMs() + kSettlingTimeMs;
      return 0;
    };
    const int status = libusb_hotplug_register_callback(
        context_.get(), LIBUSB_HOTPLUG_EVENT_DEVICE_ARRIVED | LIBUSB_HOTPLUG_EVENT_DEVICE_LEFT, 0,
        LIBUSB_HOTPLUG_MATCH_ANY, LIBUSB_HOTPLUG_MATCH_ANY, LIBUSB_HOTPLUG_MATCH_ANY, on_hotplug, this, nullptr);
    if (status == LIBUSB_SUCCESS)
      thread_ = std::jthread([this](const std::stop_token& stop_token) { handleEvents(stop_token); });
  }

 private:
  // Time for the kernel driver and udev to create /dev/videoN and set its permissions.
  static constexpr double kSettlingTimeMs = 700;

  void handleEvents(const std::stop_token& stop_token) {
    const std::stop_callback interrupt_on_stop(stop_token, [this] { libusb_interrupt_event_handler(context_.get()); });
    while (!stop_token.stop_requested()) {
      timeval timeout{.tv_usec = 200'000};
      libusb_handle_events_timeout_completed(context_.get(), &timeout, nullptr);
      if (deadline_ms_ && getMonotonicMs() >= *deadline_ms_) {
        deadline_ms_.reset();
        on_change_();
      }
    }
  }

  std::shared_ptr<libusb_context> context_;
  std::function<void()> on_change_;
  std::optional<double> deadline_ms_;  // Not locked: libusb calls back on `thread_`.
  std::jthread thread_;
};

DeviceWatcher::DeviceWatcher(std::function<void()> on_change) {
  if (auto context = createLibusbContext())
    hotplug_ = std::make_unique<HotplugMonitor>(std::move(context), std::move(on_change));
}

DeviceWatcher::~DeviceWatcher() = default;

}  // namespace gazewright::tracker
