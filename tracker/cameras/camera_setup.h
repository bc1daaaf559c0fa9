#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "tracker/cameras/camera.h"

namespace gazewright::tracker {

// The operator's choices during set-up. Values are in device units, and nullopt selects automatic adjustment.
struct CameraSetupRequest {
  std::optional<int> exposure;
  std::optional<int> gain;
  std::optional<int> focus;
  bool should_lock = false;

  friend bool operator==(const CameraSetupRequest&, const CameraSetupRequest&) = default;
};

enum class CameraSetupPhase { Adjusting, Settled, Locked };

struct CameraSetupStatus {
  CameraSetupPhase phase = CameraSetupPhase::Adjusting;
  LockedCamera values;  // Final once `phase` is Locked.
  // The ranges of the controls; nullopt if the camera lacks one. Exposure is limited to the frame period.
  std::optional<ControlState> exposure;
  std::optional<ControlState> gain;
  std::optional<ControlState> focus;
  bool has_autofocus = false;
  double brightness = 0;  // See measureBrightness.
  // See measureSharpness. nullopt without a pupil.
  std::optional<double> sharpness;
  double peak_sharpness = 0;  // A slowly decaying maximum.
  std::string advice;         // The remedy for a dark or overexposed image; empty if the brightness is in range.
};

// Passes requests from any thread to a camera's capture thread, and the status back.
class CameraSetup {
 public:
  [[nodiscard]] CameraSetupRequest getRequest() const {
    const std::scoped_lock lock(mutex_);
    return request_;
  }

  // Calls `edit_request` with a mutable CameraSetupRequest. Has no effect once the set-up has ended.
  void updateRequest(const auto& edit_request) {
    const std::scoped_lock lock(mutex_);
    if (!has_ended_) edit_request(request_);
  }

  // Requests the lock irrevocably.
  void endSetup() {
    const std::scoped_lock lock(mutex_);
    request_.should_lock = has_ended_ = true;
  }

  [[nodiscard]] bool hasEnded() const {
    const std::scoped_lock lock(mutex_);
    return has_ended_;
  }

  // Returns the values of the recording, or nullopt until the capture thread has locked them after endSetup.
  [[nodiscard]] std::optional<LockedCamera> getFinalValues() const {
    const std::scoped_lock lock(mutex_);
    return has_ended_ && applied_request_ == request_ && status_.phase == CameraSetupPhase::Locked
               ? std::optional(status_.values)
               : std::nullopt;
  }

  [[nodiscard]] CameraSetupStatus getStatus() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

  // For the capture thread. `status` is the result of `applied_request`.
  void publishStatus(CameraSetupStatus status, const CameraSetupRequest& applied_request) {
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
    applied_request_ = applied_request;
  }

 private:
  mutable std::mutex mutex_;  // Guards the members below.
  CameraSetupRequest request_;
  CameraSetupRequest applied_request_;
  CameraSetupStatus status_;
  bool has_ended_ = false;
};

}  // namespace gazewright::tracker
