#include "tests/tracker/cameras/fake_usb_camera.h"

#include <libuvc/libuvc.h>

#include <QtEndian>
#include <opencv2/core.hpp>

#include "core/base/clock.h"
#include "tracker/cameras/pixel_formats.h"

namespace gazewright::tracker {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr int kWidth = 320;
constexpr int kHeight = 240;
constexpr int kPayloadBytes = 3072;
constexpr std::uint8_t kEndpoint = 0x81;
enum FormatIndex { GreyFormat = 1, YuyvFormat, UyvyFormat, Y16Format, MjpegFormat };

// Appends a class descriptor. Each field is a value and its size in bytes.
void appendDescriptor(Bytes& bytes, std::uint8_t subtype, std::initializer_list<std::pair<std::uint64_t, int>> fields) {
  const std::size_t start = bytes.size();
  bytes.insert(bytes.end(), {0, 0x24, subtype});
  for (const auto& [value, size] : fields) {
    for (int index = 0; index < size; ++index) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * index)));
  }
  bytes[start] = static_cast<std::uint8_t>(bytes.size() - start);
}

Bytes makeControlDescriptors(int version) {
  Bytes bytes;
  appendDescriptor(bytes, 1, {{version, 2}, {0, 2}, {6'000'000, 4}, {1, 1}, {1, 1}});  // Header.
  appendDescriptor(bytes, 2, {{1, 1}, {0x201, 2}, {0, 8}, {3, 1}, {0x2002a, 3}});      // Camera, unit 1.
  appendDescriptor(bytes, 5, {{2, 1}, {1, 1}, {0, 2}, {2, 1}, {0x200, 2}, {0, 1}});    // Processing, unit 2.
  return bytes;
}

Bytes makeStreamDescriptors() {
  Bytes bytes;
  appendDescriptor(bytes, UVC_VS_INPUT_HEADER, {{5, 1}, {0, 2}, {kEndpoint, 1}, {0, 1}, {3, 1}, {0, 4}});
  const auto append_frame_descriptor = [&](std::uint8_t subtype) {
    appendDescriptor(bytes, subtype,
                     {{1, 1},
                      {0, 1},
                      {kWidth, 2},
                      {kHeight, 2},
                      {0, 8},
                      {2 * kWidth * kHeight, 4},
                      {166'666, 4},
                      {3, 1},
                      {83'333, 4},
                      {166'666, 4},
                      {333'333, 4}});
  };
  for (const auto& [index, code] : {std::pair(GreyFormat, "Y800"), std::pair(YuyvFormat, "YUY2"),
                                    std::pair(UyvyFormat, "UYVY"), std::pair(Y16Format, "Y16 ")}) {
    appendDescriptor(bytes, UVC_VS_FORMAT_UNCOMPRESSED,
                     {{index, 1},
                      {1, 1},
                      {qFromLittleEndian<quint32>(code), 4},
                      {0x00100000, 4},
                      {0x719b3800aa000080, 8},
                      {index == GreyFormat ? 8 : 16, 1},
                      {1, 1},
                      {0, 4}});
    append_frame_descriptor(UVC_VS_FRAME_UNCOMPRESSED);
  }
  appendDescriptor(bytes, UVC_VS_FORMAT_MJPEG, {{MjpegFormat, 1}, {1, 1}, {0, 1}, {1, 1}, {0, 4}});
  append_frame_descriptor(UVC_VS_FRAME_MJPEG);
  return bytes;
}

Bytes encodeFrame(const GreyImage& image, int format) {
  if (format == MjpegFormat) return encodeJpeg(image, 95);
  Bytes bytes;
  for (const uchar level : image) {
    if (format == UyvyFormat) bytes.push_back(128);
    bytes.push_back(format == Y16Format ? static_cast<std::uint8_t>(level << 4) : level);  // Y16 has 12 bits.
    if (format == Y16Format) bytes.push_back(level >> 4);
    if (format == YuyvFormat) bytes.push_back(128);
  }
  return bytes;
}

}  // namespace

void UsbCameraModel::connectToBus() {
  static int last_address = 0;
  address = last_address = last_address % 127 + 1;
  registers = {{AutoExposure, 1}, {Exposure, 300}, {Focus, 10}, {AutoFocus, 0}, {Gain, 5}};
  payloads_.clear();
}

const libusb_config_descriptor* UsbCameraModel::getConfiguration() {
  if (configuration_.interface) return &configuration_;
  control_descriptors_ = makeControlDescriptors(uvc_version);
  stream_descriptors_ = makeStreamDescriptors();
  endpoint_ = {.bEndpointAddress = kEndpoint, .bmAttributes = 5, .wMaxPacketSize = 0x1400};  // 3 x 1024 bytes.
  const auto make_setting = [](std::uint8_t number, const Bytes& extra) {
    return libusb_interface_descriptor{.bInterfaceNumber = number,
                                       .bInterfaceClass = LIBUSB_CLASS_VIDEO,
                                       .bInterfaceSubClass = static_cast<std::uint8_t>(number + 1),
                                       .extra = extra.data(),
                                       .extra_length = static_cast<int>(extra.size())};
  };
  settings_ = {make_setting(0, control_descriptors_), make_setting(1, stream_descriptors_), make_setting(1, {})};
  settings_[2].bAlternateSetting = settings_[2].bNumEndpoints = 1;
  settings_[2].endpoint = &endpoint_;
  interfaces_ = {{{settings_.data(), 1}, {&settings_[1], 2}}};
  configuration_ = {.bNumInterfaces = 2, .interface = interfaces_.data()};
  return &configuration_;
}

int UsbCameraModel::handleControlRequest(std::uint8_t request_code, int value, int index, std::uint8_t* data,
                                         int length) {
  if (index == 1) {  // Mode negotiation on the streaming interface.
    if (request_code == UVC_SET_CUR) std::copy_n(data, length, probe_.begin());
    if (forced_interval_100ns != 0) qToLittleEndian<quint32>(forced_interval_100ns, &probe_[4]);
    qToLittleEndian<quint32>(2 * kWidth * kHeight, &probe_[18]);
    qToLittleEndian<quint32>(kPayloadBytes, &probe_[22]);
    if (request_code != UVC_SET_CUR) std::copy_n(probe_.begin(), length, data);
    return length;
  }
  const int register_id = (index & 0xff00) | value >> 8;
  if (!registers.contains(register_id)) return LIBUSB_ERROR_PIPE;
  if (request_code != UVC_SET_CUR) {
    const int response = request_code == UVC_GET_MIN || request_code == UVC_GET_RES ? 1
                         : request_code == UVC_GET_MAX                              ? 1000
                                                                                    : registers[register_id];
    for (int i = 0; i < length; ++i) data[i] = static_cast<std::uint8_t>(response >> (8 * i));
    return length;
  }
  // A camera rejects writes to a control that is in automatic mode.
  if ((register_id == Exposure && registers[AutoExposure] != 1) ||
      (register_id == Focus && registers[AutoFocus] != 0)) {
    return LIBUSB_ERROR_PIPE;
  }
  registers[register_id] = data[0] | (length > 1 ? data[1] << 8 : 0);
  return length;
}

void UsbCameraModel::queueFrame() {
  const Bytes bytes = encodeFrame(frames[is_frozen ? 0 : sent_frame_count_ % frames.size()], probe_[2]);
  const Fault fault = faults.empty() ? Fault::None : faults.front();
  if (!faults.empty()) faults.pop_front();
  constexpr std::size_t kDataBytes = kPayloadBytes - 2;
  for (std::size_t offset = 0; offset < bytes.size(); offset += kDataBytes) {
    const std::size_t end = std::min(offset + kDataBytes, bytes.size());
    // The header is its length, then the frame-id and end-of-frame bits.
    Bytes payload{2, static_cast<std::uint8_t>(0x80 | sent_frame_count_ % 2 | (end == bytes.size() ? 2 : 0))};
    payload.insert(payload.end(), bytes.data() + offset, bytes.data() + end);
    if (offset == kDataBytes) {
      if (fault == Fault::LostPayload) continue;
      if (fault == Fault::ErrorBit) payload[1] |= 0x40;
      if (fault == Fault::BadHeader) payload = {200, 0x80, 0};
    }
    payloads_.push_back(std::move(payload));
  }
  ++sent_frame_count_;
}

bool UsbCameraModel::fillTransfer(libusb_transfer& transfer) {
  if (const double now_ms = getMonotonicMs(); payloads_.empty()) {
    if (now_ms < next_frame_ms_ || frames.empty()) return false;
    const double period_ms = qFromLittleEndian<quint32>(&probe_[4]) / 1e4;
    next_frame_ms_ = std::max(next_frame_ms_, now_ms - period_ms / 2) + period_ms;
    queueFrame();
  }
  for (int index = 0; index < transfer.num_iso_packets; ++index) {
    libusb_iso_packet_descriptor& packet = transfer.iso_packet_desc[index];
    packet.status = LIBUSB_TRANSFER_COMPLETED;
    packet.actual_length = payloads_.empty() ? 0 : payloads_.front().size();
    if (payloads_.empty()) continue;
    std::ranges::copy(payloads_.front(), libusb_get_iso_packet_buffer_simple(&transfer, index));
    payloads_.pop_front();
  }
  if (std::exchange(disconnects_during_transfer, false)) address = 0;
  return true;
}

// Never destroyed, because a thread that hangs in libuvc may use it until the process exits.
UsbBus& getUsbBus() {
  static auto* bus = new UsbBus;
  return *bus;
}

FakeUsbCamera::FakeUsbCamera(std::string serial, int port, std::vector<GreyImage> frames) {
  const std::scoped_lock lock(getUsbBus().mutex);
  model_->serial = std::move(serial);
  model_->port = port;
  model_->frames = std::move(frames);
  model_->connectToBus();
  getUsbBus().cameras.push_back(model_);
}

FakeUsbCamera::~FakeUsbCamera() {
  const std::scoped_lock lock(getUsbBus().mutex);
  model_->address = 0;
  std::erase(getUsbBus().cameras, model_);
}

}  // namespace gazewright::tracker
