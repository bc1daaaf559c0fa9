// Fakes the libusb functions that libuvc and the device list call, backed by the cameras of fake_usb_camera.h.
#include <list>
#include <numeric>
#include <thread>

#include "tests/tracker/cameras/fake_usb_camera.h"

// The identifiers are fixed by the libusb API.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

struct libusb_device {
  libusb_context* context;
  std::shared_ptr<gazewright::tracker::UsbCameraModel> camera;
  int address;

  [[nodiscard]] bool isDisconnected() const { return camera->address != address; }
  [[nodiscard]] int getStatus() const { return isDisconnected() ? LIBUSB_ERROR_NO_DEVICE : 0; }
};

struct libusb_device_handle : libusb_device {};

struct libusb_context {
  std::list<libusb_device> devices;
  std::deque<libusb_transfer*> submitted;
  std::deque<libusb_transfer*> cancelled;
  libusb_hotplug_callback_fn hotplug = nullptr;
  void* hotplug_user = nullptr;
  int last_address_sum = 0;
};

namespace {

using gazewright::tracker::getUsbBus;

auto lockBus() { return std::unique_lock(getUsbBus().mutex); }

int computeAddressSum() {
  return std::accumulate(getUsbBus().cameras.begin(), getUsbBus().cameras.end(), 0,
                         [](int sum, const auto& camera) { return sum + camera->address; });
}

libusb_transfer* popFinishedTransfer(libusb_context& context) {
  const auto lock = lockBus();
  auto& queue = context.cancelled.empty() ? context.submitted : context.cancelled;
  if (queue.empty()) return nullptr;
  libusb_transfer* transfer = queue.front();
  if (!context.cancelled.empty()) {
    transfer->status = LIBUSB_TRANSFER_CANCELLED;
  } else if (transfer->dev_handle->isDisconnected()) {
    transfer->status = LIBUSB_TRANSFER_NO_DEVICE;
  } else if (transfer->dev_handle->camera->fillTransfer(*transfer)) {
    transfer->status = LIBUSB_TRANSFER_COMPLETED;
  } else {
    return nullptr;
  }
  queue.pop_front();
  return transfer;
}

}  // namespace

int libusb_init(libusb_context** context) {
  *context = new libusb_context;
  return 0;
}

void libusb_exit(libusb_context* context) { delete context; }

ssize_t libusb_get_device_list(libusb_context* context, libusb_device*** list) {
  const auto lock = lockBus();
  *list = new libusb_device*[getUsbBus().cameras.size() + 1]();
  ssize_t count = 0;
  for (const auto& camera : getUsbBus().cameras) {
    if (camera->address == 0) continue;
    context->devices.push_back({context, camera, camera->address});
    (*list)[count++] = &context->devices.back();
  }
  return count;
}

// The context owns the devices.
void libusb_free_device_list(libusb_device** list, int) { delete[] list; }
libusb_device* libusb_ref_device(libusb_device* device) { return device; }
void libusb_unref_device(libusb_device*) {}

uint8_t libusb_get_bus_number(libusb_device*) { return 99; }
uint8_t libusb_get_device_address(libusb_device* device) { return device->address; }

int libusb_get_port_numbers(libusb_device* device, uint8_t* ports, int) {
  const auto lock = lockBus();
  ports[0] = device->camera->port;
  return 1;
}

int libusb_get_device_descriptor(libusb_device*, libusb_device_descriptor* device_descriptor) {
  *device_descriptor = {
      .idVendor = 0x1234, .idProduct = 0xabcd, .iProduct = 1, .iSerialNumber = 2, .bNumConfigurations = 1};
  return 0;
}

int libusb_get_config_descriptor(libusb_device* device, uint8_t, libusb_config_descriptor** config) {
  const auto lock = lockBus();
  *config = const_cast<libusb_config_descriptor*>(device->camera->getConfiguration());
  return 0;
}

void libusb_free_config_descriptor(libusb_config_descriptor*) {}

int libusb_open(libusb_device* device, libusb_device_handle** handle) {
  const auto lock = lockBus();
  if (device->isDisconnected()) return LIBUSB_ERROR_NO_DEVICE;
  if (device->camera->is_access_denied) return LIBUSB_ERROR_ACCESS;
  *handle = new libusb_device_handle{*device};
  return 0;
}

void libusb_close(libusb_device_handle* handle) { delete handle; }

int libusb_get_string_descriptor_ascii(libusb_device_handle* handle, uint8_t index, unsigned char* text, int) {
  const auto lock = lockBus();
  const std::string value = index == 1 ? "Fake eye camera" : handle->camera->serial;
  *std::ranges::copy(value, text).out = 0;
  return static_cast<int>(value.size());
}

int libusb_get_configuration(libusb_device_handle* handle, int* configuration) {
  const auto lock = lockBus();
  *configuration = 1;
  return handle->getStatus();
}

int libusb_kernel_driver_active(libusb_device_handle* handle, int) {
  const auto lock = lockBus();
  return handle->camera->is_claimed_by_other_process ? 0 : 1;
}

int libusb_detach_kernel_driver(libusb_device_handle* handle, int) {
  const auto lock = lockBus();
  ++handle->camera->detach_count;
  return handle->getStatus();
}

int libusb_claim_interface(libusb_device_handle* handle, int) {
  const auto lock = lockBus();
  return handle->camera->is_claimed_by_other_process ? LIBUSB_ERROR_BUSY : handle->getStatus();
}

int libusb_attach_kernel_driver(libusb_device_handle*, int) { return 0; }
int libusb_release_interface(libusb_device_handle*, int) { return 0; }
int libusb_set_interface_alt_setting(libusb_device_handle*, int, int) { return 0; }

int libusb_control_transfer(libusb_device_handle* handle, uint8_t, uint8_t request, uint16_t value, uint16_t index,
                            unsigned char* data, uint16_t length, unsigned) {
  const auto lock = lockBus();
  return handle->isDisconnected() ? LIBUSB_ERROR_NO_DEVICE
                                  : handle->camera->handleControlRequest(request, value, index, data, length);
}

libusb_transfer* libusb_alloc_transfer(int packet_count) {
  return static_cast<libusb_transfer*>(
      std::calloc(1, sizeof(libusb_transfer) + packet_count * sizeof(libusb_iso_packet_descriptor)));
}

void libusb_free_transfer(libusb_transfer* transfer) { std::free(transfer); }

int libusb_submit_transfer(libusb_transfer* transfer) {
  const auto lock = lockBus();
  if (!transfer->dev_handle->isDisconnected()) transfer->dev_handle->context->submitted.push_back(transfer);
  return transfer->dev_handle->getStatus();
}

int libusb_cancel_transfer(libusb_transfer* transfer) {
  const auto lock = lockBus();
  libusb_context& context = *transfer->dev_handle->context;
  if (std::erase(context.submitted, transfer) == 0) return LIBUSB_ERROR_NOT_FOUND;
  context.cancelled.push_back(transfer);
  return 0;
}

int libusb_handle_events_completed(libusb_context* context, int*) {
  if (libusb_transfer* transfer = popFinishedTransfer(*context)) {
    transfer->callback(transfer);
  } else {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return 0;
}

int libusb_hotplug_register_callback(libusb_context* context, int, int, int, int, int,
                                     libusb_hotplug_callback_fn callback, void* user, libusb_hotplug_callback_handle*) {
  const auto lock = lockBus();
  context->hotplug = callback;
  context->hotplug_user = user;
  context->last_address_sum = computeAddressSum();
  return 0;
}

int libusb_handle_events_timeout_completed(libusb_context* context, timeval*, int*) {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const auto lock = lockBus();
  if (std::exchange(context->last_address_sum, computeAddressSum()) != computeAddressSum()) {
    context->hotplug(context, nullptr, LIBUSB_HOTPLUG_EVENT_DEVICE_ARRIVED, context->hotplug_user);
  }
  return 0;
}

void libusb_interrupt_event_handler(libusb_context*) {}

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
