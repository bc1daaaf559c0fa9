#include "tracker/sources/open_gaze_calibration.h"

#include <algorithm>
#include <format>
#include <utility>

#include "tracker/sources/open_gaze_parser.h"

namespace gazewright::tracker {

void OpenGazeCalibration::startCalibration(std::span<const Point> targets_px, double target_ms) {
  const std::scoped_lock lock(mutex_);
  status_ = {};
  target_count_ = targets_px.size();
  target_period_ms_ = 1.5 * target_ms;
  targets_start_ms_.reset();
  request_sent_ms_.reset();
  reports_targets_ = false;
  requests_ = {
      {"CALIBRATE_TIMEOUT", std::format(R"(VALUE="{:.3f}" )", target_ms / 1000)},
      {"CALIBRATE_DELAY", std::format(R"(VALUE="{:.3f}" )", target_ms / 2000)},
      {"CALIBRATE_SHOW", R"(STATE="0" )"},
      {"CALIBRATE_START", R"(STATE="0" )"},
      {"CALIBRATE_CLEAR"},
      {"SCREEN_SIZE", std::format(R"(X="0" Y="0" WIDTH="{}" HEIGHT="{}" )", screen_px_.width, screen_px_.height)}};
  for (const Point target_px : targets_px) {
    requests_.push_back(
        {"CALIBRATE_ADDPOINT", std::format(R"(X="{:.5f}" Y="{:.5f}" )", (target_px.x + 0.5) / screen_px_.width,
                                           (target_px.y + 0.5) / screen_px_.height)});
  }
  requests_.push_back({"CALIBRATE_SHOW", R"(STATE="0" )"});
  requests_.push_back({"CALIBRATE_START", R"(STATE="1" )", true});
}

void OpenGazeCalibration::cancelCalibration() {
  const std::scoped_lock lock(mutex_);
  if (status_.state == State::Running) finishCalibration(State::Failed, "the calibration was cancelled");
}

DeviceCalibration::Status OpenGazeCalibration::getCalibrationStatus() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void OpenGazeCalibration::handleDisconnection() {
  const std::scoped_lock lock(mutex_);
  if (status_.state == State::Running) finishCalibration(State::Failed, "the connection was lost");
  request_sent_ms_.reset();
}

bool OpenGazeCalibration::wasRunningSince(double time_ms) const {
  const std::scoped_lock lock(mutex_);
  return last_running_ms_ >= time_ms;
}

void OpenGazeCalibration::finishCalibration(State state, std::string summary) {
  status_ = {state, std::nullopt, std::move(summary)};
  requests_ = {{"CALIBRATE_SHOW", R"(STATE="0" )"}, {"CALIBRATE_START", R"(STATE="0" )"}};
  request_sent_ms_.reset();
  targets_start_ms_.reset();
}

void OpenGazeCalibration::handleResult(std::string_view reply) {
  std::size_t valid_count = 0;
  for (std::size_t number = 1; number <= target_count_; ++number) {
    if (findOpenGazeNumber(reply, std::format("LV{}", number)) == 1 ||
        findOpenGazeNumber(reply, std::format("RV{}", number)) == 1)
      ++valid_count;
  }
  finishCalibration(2 * valid_count > target_count_ ? State::Succeeded : State::Failed,
                    std::format("Gazepoint's calibration with {} of {} points", valid_count, target_count_));
}

void OpenGazeCalibration::handleReply(std::string_view reply, double now_ms) {
  const auto has_id = [&](std::string_view id) { return reply.contains(std::format(" ID=\"{}\"", id)); };
  if (request_sent_ms_ && has_id(requests_.front().id)) {
    const Request request = std::move(requests_.front());
    requests_.pop_front();
    request_sent_ms_.reset();
    if (status_.state != State::Running) return;
    if (reply.starts_with("<NACK ")) return finishCalibration(State::Refused, "the server refused " + request.id);
    if (request.starts_targets) targets_start_ms_ = now_ms;
    return;
  }
  // The first target can be reported before the start is acknowledged.
  const bool is_started = targets_start_ms_ || (request_sent_ms_ && requests_.front().starts_targets);
  if (!is_started) return;
  if (has_id("CALIB_RESULT")) return handleResult(reply);
  const std::optional<double> number = findOpenGazeNumber(reply, "PT");
  if (has_id("CALIB_START_PT") && number >= 1 && number <= static_cast<double>(target_count_)) {
    reports_targets_ = true;
    status_.target_index = static_cast<std::size_t>(*number) - 1;
  }
}

void OpenGazeCalibration::checkTimers(double now_ms) {
  constexpr double kReplyTimeoutMs = 2000;
  constexpr double kResultTimeoutMs = 10'000;
  if (request_sent_ms_ && now_ms - *request_sent_ms_ > kReplyTimeoutMs) {
    if (status_.state == State::Running)
      finishCalibration(State::Refused, "the server did not acknowledge " + requests_.front().id);
    requests_.clear();
    request_sent_ms_.reset();
  }
  if (!targets_start_ms_) return;
  const double elapsed_ms = now_ms - *targets_start_ms_;
  if (!reports_targets_)
    status_.target_index = std::min(static_cast<std::size_t>(elapsed_ms / target_period_ms_), target_count_ - 1);
  if (elapsed_ms > static_cast<double>(target_count_) * target_period_ms_ + kResultTimeoutMs)
    finishCalibration(State::Refused, "the server sent no CALIB_RESULT");
}

std::string OpenGazeCalibration::exchangeMessages(std::span<const std::string> replies, double now_ms) {
  const std::scoped_lock lock(mutex_);
  if (status_.state == State::Running) last_running_ms_ = now_ms;
  for (const std::string& reply : replies) handleReply(reply, now_ms);
  checkTimers(now_ms);
  if (request_sent_ms_ || requests_.empty()) return {};
  request_sent_ms_ = now_ms;
  return std::format("<SET ID=\"{}\" {}/>\r\n", requests_.front().id, requests_.front().attributes);
}

}  // namespace gazewright::tracker
