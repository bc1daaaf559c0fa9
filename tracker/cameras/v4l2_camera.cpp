#include "tracker/cameras/v4l2_camera.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <array>

#include "core/base/clock.h"
#include "core/base/file_descriptor.h"
#include "tracker/cameras/camera_entry.h"
#include "tracker/cameras/modes.h"

namespace gazewright::tracker {
namespace {

constexpr unsigned kBufferCount = 32;  // 80 ms at 400 Hz.
constexpr auto kCaptureType = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr std::array<std::pair<PixelFormat, std::uint32_t>, 7> kFourccCodes{{{PixelFormat::Grey, V4L2_PIX_FMT_GREY},
                                                                             {PixelFormat::Yuyv, V4L2_PIX_FMT_YUYV},
                                                                             {PixelFormat::Uyvy, V4L2_PIX_FMT_UYVY},
                                                                             {PixelFormat::Nv12, V4L2_PIX_FMT_NV12},
                                                                             {PixelFormat::Y10, V4L2_PIX_FMT_Y10},
                                                                             {PixelFormat::Y16, V4L2_PIX_FMT_Y16},
                                                                             {PixelFormat::Mjpeg, V4L2_PIX_FMT_MJPEG}}};
// Indexed by CameraControl.
constexpr std::array<std::uint32_t, 8> kControlIds{V4L2_CID_EXPOSURE_AUTO,     V4L2_CID_EXPOSURE_AUTO_PRIORITY,
                                                   V4L2_CID_AUTOGAIN,          V4L2_CID_FOCUS_AUTO,
                                                   V4L2_CID_EXPOSURE_ABSOLUTE, V4L2_CID_GAIN,
                                                   V4L2_CID_FOCUS_ABSOLUTE,    V4L2_CID_EXPOSURE};

double computeRateHz(v4l2_fract interval_s) {
  return interval_s.numerator == 0 ? 0 : static_cast<double>(interval_s.denominator) / interval_s.numerator;
}

Size makeSize(std::uint32_t width, std::uint32_t height) { return {static_cast<int>(width), static_cast<int>(height)}; }

class V4l2Camera final : public Camera {
 public:
  explicit V4l2Camera(const Path& file)
      : name_(file.string()), device_(open(file.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
    if (!device_) throwDeviceError("be opened");
    v4l2_capability capabilities{};
    const bool is_query_successful = callIoctl(VIDIOC_QUERYCAP, capabilities);
    if (!is_query_successful && errno == ENODEV) throwDeviceError("be opened");
    constexpr std::uint32_t kRequiredCapabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    if ((capabilities.device_caps & kRequiredCapabilities) != kRequiredCapabilities) {
      throw NotACameraError("{} does not support video capture. `gazewright devices` lists the cameras", name_);
    }
    // A request for 0 buffers has no effect, but fails with EBUSY while another process is streaming.
    v4l2_requestbuffers empty_request{.type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
    if (!callIoctl(VIDIOC_REQBUFS, empty_request) && errno == EBUSY) throwDeviceError("be opened");
  }

  // Closing `device_` afterwards stops the stream.
  ~V4l2Camera() override {
    for (const auto& buffer : buffers_) munmap(buffer.data(), buffer.size());
  }

  std::vector<CameraMode> listModes(const CameraMode& requested) override {
    std::vector<CameraMode> modes;
    for (const auto& [format, fourcc] : kFourccCodes) {
      for (const Size size_px : listSizes(fourcc, requested.size_px)) {
        for (const double rate_hz : listRates(fourcc, size_px, requested.rate_hz))
          modes.push_back({format, size_px, rate_hz});
      }
    }
    return modes;
  }

  void startStream(const CameraMode& mode) override {
    setMode(mode);
    v4l2_requestbuffers request{.count = kBufferCount, .type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
    if (!callIoctl(VIDIOC_REQBUFS, request)) throwDeviceError("allocate buffers");
    for (unsigned index = 0; index < request.count; ++index) {
      v4l2_buffer buffer{.index = index, .type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
      if (!callIoctl(VIDIOC_QUERYBUF, buffer)) throwDeviceError("query a buffer");
      void* mapped_address = mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, device_.get(), buffer.m.offset);
      if (mapped_address == MAP_FAILED) throwDeviceError("map a buffer");
      buffers_.emplace_back(static_cast<std::uint8_t*>(mapped_address), buffer.length);
      if (!callIoctl(VIDIOC_QBUF, buffer)) throwDeviceError("enqueue a buffer");
    }
    int type = kCaptureType;
    if (!callIoctl(VIDIOC_STREAMON, type)) throwDeviceError("start streaming");
  }

  std::optional<RawFrame> readFrame(std::chrono::milliseconds timeout) override {
    if (auto used_buffer = std::exchange(dequeued_buffer_, std::nullopt);
        used_buffer && !callIoctl(VIDIOC_QBUF, *used_buffer))
      throwDeviceError("enqueue a buffer");
    pollfd poll_request{.fd = device_.get(), .events = POLLIN};
    if (poll(&poll_request, 1, static_cast<int>(timeout.count())) <= 0) return std::nullopt;
    v4l2_buffer buffer{.type = kCaptureType, .memory = V4L2_MEMORY_MMAP};
    if (!callIoctl(VIDIOC_DQBUF, buffer)) {
      if (errno == EAGAIN && (poll_request.revents & (POLLERR | POLLHUP)) == 0) return std::nullopt;
      throwDeviceError("dequeue a buffer");
    }
    dequeued_buffer_ = buffer;
    const bool has_monotonic_timestamp =
        (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    const std::span<const std::uint8_t> bytes = buffers_.at(buffer.index);
    const bool is_corrupt = (buffer.flags & V4L2_BUF_FLAG_ERROR) != 0 || buffer.bytesused > bytes.size();
    return RawFrame{
        buffer.sequence,
        has_monotonic_timestamp ? 1e3 * buffer.timestamp.tv_sec + 1e-3 * buffer.timestamp.tv_usec : getMonotonicMs(),
        bytes.first(is_corrupt ? 0 : buffer.bytesused), row_stride_bytes_};
  }

  std::optional<ControlState> getControl(CameraControl control) override {
    v4l2_queryctrl range{.id = kControlIds[static_cast<int>(control)]};
    v4l2_control current{.id = range.id};
    if (!callIoctl(VIDIOC_QUERYCTRL, range) || !callIoctl(VIDIOC_G_CTRL, current)) return std::nullopt;
    if ((range.flags & V4L2_CTRL_FLAG_DISABLED) != 0) return std::nullopt;
    if (control == CameraControl::AutoExposure) return ControlState{current.value == V4L2_EXPOSURE_MANUAL ? 0 : 1};
    return ControlState{current.value, range.minimum, range.maximum, std::max(range.step, 1)};
  }

  bool setControl(CameraControl control, int value) override {
    const auto set_raw_value = [&](int raw_value) {
      v4l2_control control_request{.id = kControlIds[static_cast<int>(control)], .value = raw_value};
      return callIoctl(VIDIOC_S_CTRL, control_request);
    };
    if (control != CameraControl::AutoExposure) return set_raw_value(value);
    return value == 0 ? set_raw_value(V4L2_EXPOSURE_MANUAL)
                      : set_raw_value(V4L2_EXPOSURE_APERTURE_PRIORITY) || set_raw_value(V4L2_EXPOSURE_AUTO);
  }

 private:
  template <typename Argument>
  bool callIoctl(unsigned long request, Argument& argument) const {
    return TEMP_FAILURE_RETRY(ioctl(device_.get(), request, &argument)) == 0;
  }

  [[noreturn]] void throwDeviceError(std::string_view action) const {
    switch (const int error_code = errno) {
      case EBUSY:
        throw CameraBusyError(name_);
      case EACCES:
      case EPERM:
        throw Error("permission denied for {}. Run `sudo usermod -aG video $USER`, then log in again", name_);
      case ENOENT:
      case ENODEV:
      case ENXIO:
        throw Error("{} is disconnected. Reconnect it", name_);
      case ENOSPC:
        throw Error("{} has insufficient USB bandwidth. Connect it without a hub, or choose MJPEG or a smaller mode",
                    name_);
      default:
        throw Error("{} cannot {}: {}. Reconnect it", name_, action, formatErrno(error_code));
    }
  }

  [[nodiscard]] std::vector<Size> listSizes(std::uint32_t fourcc, Size requested_px) const {
    std::vector<Size> sizes_px;
    for (v4l2_frmsizeenum size{.pixel_format = fourcc}; callIoctl(VIDIOC_ENUM_FRAMESIZES, size); ++size.index) {
      if (size.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
        sizes_px.push_back(makeSize(size.discrete.width, size.discrete.height));
        continue;
      }
      const Size minimum = makeSize(size.stepwise.min_width, size.stepwise.min_height);
      const Size maximum = makeSize(size.stepwise.max_width, size.stepwise.max_height);
      sizes_px = {minimum, maximum};
      if (requested_px.width >= minimum.width && requested_px.width <= maximum.width &&
          requested_px.height >= minimum.height && requested_px.height <= maximum.height) {
        sizes_px.push_back(requested_px);
      }
      break;
    }
    return sizes_px;
  }

  [[nodiscard]] std::vector<double> listRates(std::uint32_t fourcc, Size size_px, double requested_hz) const {
    std::vector<double> rates_hz;
    v4l2_frmivalenum interval{.pixel_format = fourcc,
                              .width = static_cast<std::uint32_t>(size_px.width),
                              .height = static_cast<std::uint32_t>(size_px.height)};
    for (; callIoctl(VIDIOC_ENUM_FRAMEINTERVALS, interval); ++interval.index) {
      if (interval.type != V4L2_FRMIVAL_TYPE_DISCRETE) {
        return listRatesInRange(computeRateHz(interval.stepwise.max), computeRateHz(interval.stepwise.min),
                                requested_hz);
      }
      rates_hz.push_back(computeRateHz(interval.discrete));
    }
    if (v4l2_streamparm stream_parameters{.type = kCaptureType};
        rates_hz.empty() && callIoctl(VIDIOC_G_PARM, stream_parameters)) {
      rates_hz.push_back(computeRateHz(stream_parameters.parm.capture.timeperframe));
    }
    return rates_hz;
  }

  // Throws Error if the driver substitutes its nearest supported mode for `mode`.
  void setMode(const CameraMode& mode) {
    const std::uint32_t fourcc =
        std::ranges::find(kFourccCodes, mode.format, [](auto pair) { return pair.first; })->second;
    v4l2_format format{.type = kCaptureType};
    v4l2_pix_format& pixel_format = format.fmt.pix;
    pixel_format.width = mode.size_px.width;
    pixel_format.height = mode.size_px.height;
    pixel_format.pixelformat = fourcc;
    if (!callIoctl(VIDIOC_S_FMT, format)) throwDeviceError("set the format");
    row_stride_bytes_ = pixel_format.bytesperline;

    v4l2_streamparm timing{.type = kCaptureType};
    v4l2_fract& interval_s = timing.parm.capture.timeperframe;
    interval_s = {1000, static_cast<std::uint32_t>(std::lround(1000 * mode.rate_hz))};
    if (!callIoctl(VIDIOC_S_PARM, timing) && errno != ENOTTY) throwDeviceError("set the frame rate");
    const Size size_px = makeSize(pixel_format.width, pixel_format.height);
    if (pixel_format.pixelformat != fourcc || size_px != mode.size_px ||
        !isSameRate(computeRateHz(interval_s), mode.rate_hz)) {
      throw Error("{} selected {} x {} at {:.4g} Hz, expected {}. Choose another mode", name_, size_px.width,
                  size_px.height, computeRateHz(interval_s), formatCameraMode(mode));
    }
  }

  std::string name_;
  FileDescriptor device_;
  std::vector<std::span<std::uint8_t>> buffers_;
  std::optional<v4l2_buffer> dequeued_buffer_;  // Backs the bytes of the last returned frame.
  std::size_t row_stride_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Camera> openV4l2Camera(const Path& device_file) { return std::make_unique<V4l2Camera>(device_file); }

}  // namespace gazewright::tracker
