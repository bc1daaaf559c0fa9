#pragma once

#include "tracker/cameras/camera_entry.h"

struct libusb_context;

namespace gazewright::tracker {

// Returns nullptr if USB is unavailable.
[[nodiscard]] std::shared_ptr<libusb_context> createLibusbContext();

// Returns the USB video class devices, with their names and serial numbers. Detaches no driver.
[[nodiscard]] std::vector<CameraEntry> findUsbCameras();

// Throws the Error for `status`, an error code of libusb or of libuvc, which uses the same codes.
[[noreturn]] void throwUsbError(const std::string& alias, int status);

}  // namespace gazewright::tracker
