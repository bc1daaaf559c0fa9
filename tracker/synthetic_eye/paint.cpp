#include "tracker/synthetic_eye/paint.h"

#include <opencv2/imgproc.hpp>

namespace gazewright::tracker {

cv::Mat1f makeSmoothNoise(Size size, double blob_px, Random& random) {
  blob_px = std::max(blob_px, 1.0);
  cv::Mat1f knots(static_cast<int>(size.height / blob_px) + 2, static_cast<int>(size.width / blob_px) + 2);
  cv::RNG(random.generateBits()).fill(knots, cv::RNG::NORMAL, 0, 1);
  cv::Mat1f noise;
  cv::resize(knots, noise, {size.width, size.height}, 0, 0, cv::INTER_CUBIC);
  return noise;
}

cv::Rect getClippedBox(const cv::Mat& image, Point centre, double half_width) {
  const auto clamp_coordinate = [](double value, int limit) { return cvCeil(std::clamp<double>(value, 0, limit)); };
  return {cv::Point(clamp_coordinate(centre.x - half_width, image.cols),
                    clamp_coordinate(centre.y - half_width, image.rows)),
          cv::Point(clamp_coordinate(centre.x + half_width, image.cols),
                    clamp_coordinate(centre.y + half_width, image.rows))};
}

}  // namespace gazewright::tracker
