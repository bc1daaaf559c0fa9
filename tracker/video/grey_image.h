#pragma once

#include <opencv2/core/mat.hpp>

namespace gazewright::tracker {

using GreyImage = cv::Mat1b;

}  // namespace gazewright::tracker
