#include "tracker/cameras/usb_devices.h"

#include <libusb.h>

#include <array>
#include <format>

#include "core/base/text.h"
#include "tracker/cameras/uvc_camera.h"
#include "tracker/cameras/uvc_descriptors.h"

namespace gazewright::tracker {
namespace {

constexpr int kStreamingSubclass = 2;

using UsbHandle = std::unique_ptr<libusb_device_handle, decltype(&libusb_close)>;

UsbHandle openDevice(libusb_device* device, const std::string& alias) {
  libusb_device_handle* handle = nullptr;
  if (const int status = libusb_open(device, &handle); status < 0) throwUsbError(alias, status);
  return {handle, libusb_close};
}

std::string readStringDescriptor(const UsbHandle& handle, std::uint8_t string_index) {
  std::array<unsigned char, 256> buffer{};
  const int length = string_index == 0
                         ? 0
                         : libusb_get_string_descriptor_ascii(handle.get(), string_index, buffer.data(), buffer.size());
  return {buffer.begin(), buffer.begin() + std::max(length, 0)};
}

struct StreamingInterface {
  int number = 0;
  std::vector<std::uint8_t> descriptors;
};

std::optional<StreamingInterface> findStreamingInterface(libusb_device* device) {
  libusb_config_descriptor* config = nullptr;
  if (libusb_get_config_descriptor(device, 0, &config) < 0) return std::nullopt;
  const std::unique_ptr<libusb_config_descriptor, decltype(&libusb_free_config_descriptor)> config_owner(
      config, libusb_free_config_descriptor);
  for (const libusb_interface& interface : std::span(config->interface, config->bNumInterfaces)) {
    if (interface.num_altsetting == 0) continue;
    const libusb_interface_descriptor& first_setting = interface.altsetting[0];
    if (first_setting.bInterfaceClass == LIBUSB_CLASS_VIDEO && first_setting.bInterfaceSubClass == kStreamingSubclass) {
      return StreamingInterface{first_setting.bInterfaceNumber,
                                {first_setting.extra, first_setting.extra + first_setting.extra_length}};
    }
  }
  return std::nullopt;
}

// Uses the kernel's format, for example 1-2.3.
std::string formatPortPath(libusb_device* device) {
  std::array<std::uint8_t, 8> ports{};
  const int depth = std::max(libusb_get_port_numbers(device, ports.data(), ports.size()), 0);
  return std::format("{}-{}", libusb_get_bus_number(device), joinText(std::span(ports).first(depth), "."));
}

// Claims `interface` only if no kernel driver is bound, so the driver is never detached.
void requireUnclaimed(const UsbHandle& handle, int interface, const std::string& alias) {
  if (libusb_kernel_driver_active(handle.get(), interface) != 0) return;
  if (const int status = libusb_claim_interface(handle.get(), interface); status < 0) throwUsbError(alias, status);
  libusb_release_interface(handle.get(), interface);
}

// `device` keeps its context and list alive.
CameraEntry makeCameraEntry(const std::shared_ptr<libusb_device>& device, const StreamingInterface& streaming) {
  libusb_device_descriptor device_descriptor{};
  libusb_get_device_descriptor(device.get(), &device_descriptor);
  const std::string alias = std::format("usb:{:04x}:{:04x}", device_descriptor.idVendor, device_descriptor.idProduct);
  CameraEntry entry{.alias = alias, .usb_port = formatPortPath(device.get())};
  entry.port_source = std::format("{}:port-{}", alias, entry.usb_port);
  try {
    const UsbHandle handle = openDevice(device.get(), alias);
    entry.name = trimWhitespace(readStringDescriptor(handle, device_descriptor.iProduct));
    const std::string serial = makeSerialId(readStringDescriptor(handle, device_descriptor.iSerialNumber));
    if (!serial.empty()) entry.serial_source = std::format("{}:{}", alias, serial);
  } catch (const Error& error) {
    entry.error_message = error.what();
  }
  if (entry.name.empty()) entry.name = "USB camera";
  entry.probe_modes = [=](const CameraMode& requested) {
    requireUnclaimed(openDevice(device.get(), alias), streaming.number, alias);
    return parseUvcModes(streaming.descriptors, requested.rate_hz);
  };
  entry.open_camera = [=] {
    return openUvcCamera(
        {alias, libusb_get_bus_number(device.get()), libusb_get_device_address(device.get()), streaming.descriptors});
  };
  return entry;
}

}  // namespace

std::shared_ptr<libusb_context> createLibusbContext() {
  libusb_context* context = nullptr;
  if (libusb_init(&context) < 0) return nullptr;
  return {context, libusb_exit};
}

std::vector<CameraEntry> findUsbCameras() {
  const std::shared_ptr<libusb_context> context = createLibusbContext();
  libusb_device** devices = nullptr;
  const ssize_t device_count = context ? libusb_get_device_list(context.get(), &devices) : -1;
  if (device_count < 0) return {};
  const std::shared_ptr<libusb_device*> list(
      devices, [context](libusb_device** device_list) { libusb_free_device_list(device_list, 1); });
  std::vector<CameraEntry> entries;
  for (libusb_device* device : std::span(devices, device_count)) {
    if (const auto streaming = findStreamingInterface(device))
      entries.push_back(makeCameraEntry({list, device}, *streaming));
  }
  std::ranges::sort(entries, isNaturalLess, &CameraEntry::usb_port);
  return entries;
}

void throwUsbError(const std::string& alias, int status) {
  switch (status) {
    case LIBUSB_ERROR_BUSY:
      throw CameraBusyError(alias);
    case LIBUSB_ERROR_ACCESS:
      throw Error(
          "permission denied for {}. Add its vendor and product ids to 70-gazewright-camera.rules, copy that file to "
          "/etc/udev/rules.d and reconnect the camera; or use its camera: source, which needs no rule",
          alias);
    case LIBUSB_ERROR_NO_DEVICE:
      throw Error("{} is disconnected. Reconnect it", alias);
    case LIBUSB_ERROR_NOT_SUPPORTED:
      throw Error("libuvc does not support {}, which may be a UVC 1.5 camera. Use its camera: source", alias);
    default:
      throw Error("{} failed with USB error {}. Reconnect it without a hub, or use its camera: source", alias, status);
  }
}

}  // namespace gazewright::tracker
