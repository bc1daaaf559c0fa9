#include "tracker/cameras/devices.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/base/text.h"
#include "tracker/cameras/camera_entry.h"
#include "tracker/cameras/modes.h"
#include "tracker/cameras/usb_devices.h"
#include "tracker/cameras/v4l2_devices.h"

namespace gazewright::tracker {
namespace {

// Low-cost cameras often have identical serial numbers, in which case only the port identifies them.
const std::string& getStableSource(const CameraEntry& entry, const std::vector<CameraEntry>& entries) {
  const bool is_unique = std::ranges::count(entries, entry.serial_source, &CameraEntry::serial_source) == 1;
  return is_unique && !entry.serial_source.empty() ? entry.serial_source : entry.port_source;
}

const CameraEntry& findEntry(const std::string& spec, const std::vector<CameraEntry>& entries) {
  const std::string lower_case_spec = toLowerCase(spec);
  std::vector<std::string> matching_sources;
  const CameraEntry* match = nullptr;
  for (const CameraEntry& entry : entries) {
    if (lower_case_spec == entry.alias || lower_case_spec == toLowerCase(entry.serial_source) ||
        lower_case_spec == toLowerCase(entry.port_source)) {
      match = &entry;
      matching_sources.push_back(getStableSource(entry, entries));
    }
  }
  if (matching_sources.size() > 1) {
    throw Error("{} matches {} cameras. Choose one of: {}", spec, matching_sources.size(),
                joinText(matching_sources, ", "));
  }
  if (match) return *match;
  // The serial number of a camera cannot be read without permission to open it.
  for (const CameraEntry& entry : entries) {
    if (!entry.error_message.empty() && lower_case_spec.starts_with(entry.alias + ":"))
      throw Error("{}", entry.error_message);
  }
  throw Error("{} is not connected. Check its cable; `gazewright devices` lists the connected cameras", spec);
}

// Throws CameraBusyError if the V4L2 device is streaming, because opening it over USB would detach the kernel driver.
void requireIdleDriver(const CameraEntry& usb_entry) {
  for (const CameraEntry& entry : findV4l2Cameras()) {
    if (entry.usb_port != usb_entry.usb_port) continue;
    try {
      entry.probe_modes({});
    } catch (const CameraBusyError&) {
      throw;
    } catch (const Error&) {
      continue;  // Other V4L2 errors do not affect direct USB access.
    }
  }
}

// Returns the stable source and the entry of `spec`. Throws Error if the camera is unavailable.
std::pair<std::string, CameraEntry> resolveCamera(const std::string& spec) {
  const bool is_usb = spec.starts_with("usb:");
  if (!is_usb && !spec.starts_with("camera:")) {
    throw Error("camera source is \"{}\", expected camera:N, usb:VID:PID or a source from `gazewright devices`", spec);
  }
  const std::vector<CameraEntry> entries = is_usb ? findUsbCameras() : findV4l2Cameras();
  const CameraEntry& entry = findEntry(spec, entries);
  if (!entry.error_message.empty()) throw Error("{}", entry.error_message);
  if (is_usb) requireIdleDriver(entry);
  return {getStableSource(entry, entries), entry};
}

}  // namespace

std::string makeSerialId(std::string_view serial) {
  std::string id(serial);
  std::erase_if(id, [](unsigned char character) { return character > 127 || std::isalnum(character) == 0; });
  return id;
}

OpenedCamera openCamera(const std::string& spec) {
  const auto [source, entry] = resolveCamera(spec);
  return {source, entry.open_camera()};
}

CameraMode predictCameraMode(const std::string& spec, const CameraSettings& settings) {
  return selectMode(resolveCamera(spec).second.probe_modes(getRequestedMode(settings)), settings);
}

std::vector<CameraDevice> listCameras(const CameraSettings& settings) {
  std::vector<CameraDevice> devices;
  for (const auto& entries : {findV4l2Cameras(), findUsbCameras()}) {
    for (const CameraEntry& entry : entries) {
      CameraDevice device{getStableSource(entry, entries), entry.alias, entry.name, entry.error_message};
      try {
        if (device.error_message.empty()) device.modes = entry.probe_modes(getRequestedMode(settings));
        if (device.error_message.empty() && device.modes.empty()) device.error_message = kNoSupportedFormatMessage;
      } catch (const NotACameraError&) {
        continue;
      } catch (const Error& error) {
        device.error_message = error.what();
      }
      devices.push_back(std::move(device));
    }
  }
  return devices;
}

void writeCameraTable(std::span<const CameraDevice> devices, TableSink& sink) {
  sink.setHeader({"source", "alias", "name", "format", "width_px", "height_px", "rate_hz", "problem"});
  for (const auto& [source, alias, name, error_message, modes] : devices) {
    if (modes.empty()) sink.addRow({source, alias, name, {}, {}, {}, {}, error_message});
    for (const auto& [format, size_px, rate_hz] : modes) {
      sink.addRow({source, alias, name, kPixelFormats[format], size_px.width, size_px.height,
                   std::round(100 * rate_hz) / 100, error_message});
    }
  }
}

}  // namespace gazewright::tracker
