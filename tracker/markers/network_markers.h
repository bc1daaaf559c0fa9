#pragma once

#include <memory>
#include <string>

#include "tracker/markers/marker_device.h"
#include "tracker/sources/network_address.h"

// Markers that carry the timestamp of their event, so that the network's delay does not matter.
namespace gazewright::tracker {

// Publishes each label in an LSL stream of type Markers, with one string channel.
[[nodiscard]] std::unique_ptr<MarkerDevice> openLslMarkerStream(const std::string& name);

// Sends each marker to Pupil Capture as an annotation, and starts its Annotation Capture plugin.
[[nodiscard]] std::unique_ptr<MarkerDevice> openPupilAnnotations(const NetworkAddress& address);

}  // namespace gazewright::tracker
