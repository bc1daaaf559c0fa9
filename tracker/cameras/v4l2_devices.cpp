#include "tracker/cameras/v4l2_devices.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>

#include "tracker/cameras/v4l2_camera.h"

namespace gazewright::tracker {
namespace {

// Returns an empty string if the attribute does not exist.
std::string readSysfsAttribute(const Path& directory, const char* name) {
  std::string line;
  std::ifstream file(directory / name);
  std::getline(file, line);
  return std::string(trimWhitespace(line));
}

// Returns the suffix that distinguishes the nodes of one device; empty if `number` is 0.
std::string formatNodeSuffix(std::string_view label, const std::string& number) {
  return number.find_first_not_of('0') == std::string::npos ? "" : std::format("-{}{}", label, number);
}

CameraEntry makeCameraEntry(const Path& node, const Path& file) {
  CameraEntry entry{
      .alias = "camera:" + node.filename().string().substr(std::string_view("video").size()),
      .name = readSysfsAttribute(node, "name"),
      .probe_modes = [file](const CameraMode& requested) { return openV4l2Camera(file)->listModes(requested); },
      .open_camera = [file] { return openV4l2Camera(file); }};
  std::error_code device_error;
  const Path device = std::filesystem::canonical(node / "device", device_error);
  const Path usb_directory = device.parent_path();
  const std::string suffixes = device_error ? ""
                                            : formatNodeSuffix("if", readSysfsAttribute(device, "bInterfaceNumber")) +
                                                  formatNodeSuffix("node", readSysfsAttribute(node, "index"));
  if (device_error) {
    entry.port_source = entry.alias;
  } else if (const std::string vendor = readSysfsAttribute(usb_directory, "idVendor"); vendor.empty()) {
    // One device may contain several cameras, each with its own node 0.
    entry.port_source = std::format("camera:{}-{}{}", device.filename().string(), makeSerialId(entry.name), suffixes);
  } else {
    const std::string model = std::format("camera:{}-{}", vendor, readSysfsAttribute(usb_directory, "idProduct"));
    const std::string serial = makeSerialId(readSysfsAttribute(usb_directory, "serial"));
    entry.usb_port = usb_directory.filename().string();
    entry.port_source = std::format("{}-port-{}{}", model, entry.usb_port, suffixes);
    if (!serial.empty()) entry.serial_source = std::format("{}-{}{}", model, serial, suffixes);
  }
  return entry;
}

}  // namespace

std::vector<CameraEntry> findV4l2Cameras(const Path& sysfs_class) {
  std::vector<CameraEntry> entries;
  std::error_code ignored_error;  // The directory does not exist if there is no camera.
  for (std::filesystem::directory_iterator node(sysfs_class, ignored_error); node != end(node);
       node.increment(ignored_error)) {
    const Path& path = node->path();
    if (!path.filename().string().starts_with("video")) continue;
    const Path file = "/dev" / path.filename();
    CameraEntry entry = makeCameraEntry(path, file);
    // Node 1 of a USB camera is its metadata. It is omitted if the permissions do not allow probing it.
    const bool is_metadata_node = !entry.usb_port.empty() && readSysfsAttribute(path, "index") == "1";
    if (!is_metadata_node || access(file.c_str(), R_OK | W_OK) == 0) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, isNaturalLess, &CameraEntry::alias);
  return entries;
}

}  // namespace gazewright::tracker
