#include "tracker/video/video_file.h"

#include "core/base/error.h"
#include "core/base/module_loader.h"

namespace gazewright::tracker {

VideoFile::VideoFile(const Path& path) : path_(path) {
  if (!std::filesystem::is_regular_file(path)) throw Error("{}: the file is missing", path.string());
  prefixErrors<std::runtime_error>(path, [&] {
    static const auto open_video = loadModuleFunction<decltype(gazewrightOpenVideo)>(
        GAZEWRIGHT_VIDEO_MODULE, "gazewrightOpenVideo", "the video decoder");
    decoder_.reset(open_video(std::filesystem::absolute(path).c_str()));
  });
}

std::optional<VideoFrame> VideoFile::readFrame() {
  try {
    std::optional<VideoFrame> frame = decoder_->readFrame();
    if (!frame && read_frame_count_ == 0) throw Error("the video has no frames");
    ++read_frame_count_;
    return frame;
  } catch (const std::runtime_error& error) {
    throw Error("{}, frame {}: {}", path_.string(), read_frame_count_, error.what());
  }
}

}  // namespace gazewright::tracker
