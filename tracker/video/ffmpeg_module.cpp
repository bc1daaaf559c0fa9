extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "tracker/video/video_decoder.h"

namespace gazewright::tracker {
namespace {

constexpr std::int64_t kMaxFramePixels = std::int64_t{8192} * 8192;
// Self-contained formats only. Playlists are excluded, because they would open other files or URLs.
constexpr const char* kAllowedContainers =
    "mov,avi,matroska,mpeg,mpegts,mpegvideo,m4v,h264,hevc,mjpeg,jpeg_pipe,yuv4mpegpipe,ogg,asf,flv,nut,ivf";

template <typename Value, void (*Free)(Value**)>
using FfmpegPointer = std::unique_ptr<Value, decltype([](Value* value) { Free(&value); })>;

int checkStatus(int status, const std::string& error_message) {
  if (status >= 0) return status;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
  av_strerror(status, cause.data(), cause.size());
  throw std::runtime_error(error_message + " (" + cause.data() + ")");
}

class FfmpegDecoder final : public VideoDecoder {
 public:
  explicit FfmpegDecoder(const char* path) {
    av_log_set_level(AV_LOG_QUIET);
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", kAllowedContainers, 0);
    AVFormatContext* format_context = nullptr;
    const int status = avformat_open_input(&format_context, path, nullptr, &options);
    av_dict_free(&options);
    checkStatus(status, "not a video or image in a supported format");
    format_context_.reset(format_context);

    // Probing decodes frames, so it runs only if the container header does not describe the video stream.
    const AVCodec* codec = nullptr;
    const auto find_video = [&] { return av_find_best_stream(format_context, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0); };
    if (const int stream_index = find_video();
        stream_index < 0 || format_context->streams[stream_index]->codecpar->width == 0) {
      checkStatus(avformat_find_stream_info(format_context, nullptr), "the video is corrupt");
    }
    stream_ = format_context->streams[checkStatus(find_video(), "the file has no decodable video stream")];
    codec_.reset(avcodec_alloc_context3(codec));
    checkStatus(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), "the video is corrupt");
    codec_->thread_count = 0;
    codec_->max_pixels = kMaxFramePixels;
    checkStatus(avcodec_open2(codec_.get(), codec, nullptr), "the video cannot be decoded");
  }

  std::optional<VideoFrame> readFrame() override {
    for (;;) {
      if (truncated_frame_count_ > 0) {
        --truncated_frame_count_;
        return VideoFrame{computeFrameTimeMs(AV_NOPTS_VALUE), {}};
      }
      int status = avcodec_receive_frame(codec_.get(), frame_.get());
      if (status == 0) return VideoFrame{computeFrameTimeMs(frame_->best_effort_timestamp), convertFrameToGrey()};
      if (status == AVERROR(EAGAIN)) status = sendNextPacket();
      if (status == AVERROR_EOF) return std::nullopt;
      if (status == AVERROR(ENOMEM)) checkStatus(status, "the video cannot be decoded");
      if (status < 0) return VideoFrame{computeFrameTimeMs(AV_NOPTS_VALUE), {}};
    }
  }

 private:
  // Treats a read error in a truncated file as the end of the stream.
  int sendNextPacket() {
    while (av_read_frame(format_context_.get(), packet_.get()) >= 0) {
      const bool is_video_packet = packet_->stream_index == stream_->index && packet_->size > 0;
      if (is_video_packet && codec_->codec_id == AV_CODEC_ID_MJPEG) removeTruncatedJpegs();
      const int status = is_video_packet && packet_->size > 0 ? avcodec_send_packet(codec_.get(), packet_.get()) : 0;
      av_packet_unref(packet_.get());
      if (is_video_packet) return status;
    }
    return avcodec_send_packet(codec_.get(), nullptr);
  }

  // FFmpeg fills a truncated JPEG with the previous frame's pixels, or joins it to the next frame. This counts the
  // images in `packet_` that have no end marker, and reduces the packet to the complete image that follows them.
  void removeTruncatedJpegs() {
    const std::string_view bytes(reinterpret_cast<const char*>(packet_->data), packet_->size);
    std::vector<std::size_t> open_offsets;  // Images nest, because a thumbnail is an image too.
    std::optional<std::size_t> complete_offset;
    for (std::size_t offset = bytes.find('\xff'); offset != bytes.npos; offset = bytes.find('\xff', offset + 1)) {
      if (bytes.substr(offset).starts_with("\xff\xd8\xff")) open_offsets.push_back(offset);
      if (!bytes.substr(offset).starts_with("\xff\xd9") || open_offsets.empty()) continue;
      complete_offset = open_offsets.back();
      open_offsets.pop_back();
    }
    // Some cameras never write end markers.
    has_jpeg_end_markers_ = has_jpeg_end_markers_ || complete_offset;
    if (open_offsets.empty() || !has_jpeg_end_markers_) return;
    truncated_frame_count_ = open_offsets.size();
    // A complete image is a frame only if it ends the packet. Otherwise it is the truncated frame's thumbnail.
    const bool has_frame = complete_offset > open_offsets.back() && bytes.ends_with("\xff\xd9");
    const int removed_size = has_frame ? static_cast<int>(*complete_offset) : packet_->size;
    packet_->data += removed_size;
    packet_->size -= removed_size;
  }

  // A frame whose `timestamp` is missing or does not increase is timed one period after the previous frame.
  double computeFrameTimeMs(std::int64_t timestamp) {
    const AVRational rate = stream_->avg_frame_rate;
    const double period_ms = rate.num > 0 && rate.den > 0 ? 1000 / av_q2d(rate) : 40;
    double time_ms = last_ms_ ? *last_ms_ + period_ms : 0;
    if (timestamp != AV_NOPTS_VALUE) {
      const double timestamp_ms = static_cast<double>(timestamp) * av_q2d(stream_->time_base) * 1000;
      if (!start_ms_) start_ms_ = timestamp_ms - time_ms;
      if (last_ms_ && timestamp_ms - *start_ms_ > *last_ms_) time_ms = timestamp_ms - *start_ms_;
    }
    last_ms_ = time_ms;
    return time_ms;
  }

  GreyImage convertFrameToGrey() {
    const int width = frame_->width;
    const int height = frame_->height;
    scaler_.reset(sws_getCachedContext(scaler_.release(), width, height, static_cast<AVPixelFormat>(frame_->format),
                                       width, height, AV_PIX_FMT_GRAY8, SWS_POINT, nullptr, nullptr, nullptr));
    if (!scaler_) throw std::runtime_error("the video's pixel format cannot be converted to grey");
    constexpr int kAlignment = 64;  // The scaler writes whole vectors.
    padded_.create(height + 1, FFALIGN(width, kAlignment));
    const std::array<std::uint8_t*, 4> planes{padded_.data};
    const std::array<int, 4> strides{padded_.cols};
    sws_scale(scaler_.get(), frame_->data, frame_->linesize, 0, height, planes.data(), strides.data());
    // OpenCV reads past the border of a submatrix, so the result is a copy without the padding.
    return padded_(cv::Rect(0, 0, width, height)).clone();
  }

  FfmpegPointer<AVFormatContext, avformat_close_input> format_context_;
  FfmpegPointer<AVCodecContext, avcodec_free_context> codec_;
  FfmpegPointer<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  FfmpegPointer<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler_{nullptr, sws_freeContext};
  GreyImage padded_;
  const AVStream* stream_ = nullptr;
  bool has_jpeg_end_markers_ = false;
  std::size_t truncated_frame_count_ = 0;  // Returned as empty frames before the next decoded one.
  std::optional<double> start_ms_;
  std::optional<double> last_ms_;
};

}  // namespace

VideoDecoder* gazewrightOpenVideo(const char* absolute_path) { return new FfmpegDecoder(absolute_path); }

}  // namespace gazewright::tracker
