#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/gaze/events/detector.h"
#include "core/gaze/events/event_parser.h"

namespace gazewright::inline core {

// Merges labelled bins into events: applies the minimum duration, bridges dropouts and classifies losses.
class EventAssembler {
 public:
  explicit EventAssembler(const DetectorParameters& parameters) : parameters_(parameters) {}

  // Must be called before the first `addBin`.
  void setOnset(double onset_ms) { last_segment_.end_ms = onset_ms; }
  void addBin(const SampleSegment& bin, BinLabel label);
  // Closes the open fixation or saccade. Call it when a loss is known to follow.
  void closePendingEvents();
  void finishRecording(const SampleSegment& recording);
  [[nodiscard]] std::vector<GazeEvent> takeEvents() { return std::exchange(events_, {}); }

 private:
  void extendFixation(SampleSegment& fixation, const SampleSegment& bin);
  void addToCandidate(const SampleSegment& bin);
  [[nodiscard]] bool isMergeable(const SampleSegment& bin) const;
  void acceptCandidateIfLongEnough();
  void endCandidate();
  void releasePendingBins(std::size_t count);
  void emitLossBefore(const SampleSegment& next);
  void closeOpenEvent();

  DetectorParameters parameters_;
  std::vector<GazeEvent> events_;
  SampleSegment last_segment_;                 // Only its end is used: the end of the last closed event.
  std::optional<SampleSegment> open_segment_;  // The fixation or saccade that can still be extended.
  EventKind open_kind_ = EventKind::Saccade;
  std::vector<SampleSegment> pending_bins_;  // Up to kMaxMergedBins Moving bins, then the candidate's bins.
  std::optional<SampleSegment> candidate_;   // Stationary bins that are not yet long enough for a fixation.
  std::size_t leading_count_ = 0;            // Pending bins before the candidate.
  std::size_t trailing_count_ = 0;           // Moving bins merged into the end of the candidate.
  SampleSegment latest_bin_;                 // The last bin of the candidate or fixation.
  Point sum_before_latest_px_;
  bool is_latest_bin_jump_ = false;  // Whether `latest_bin_` is over spike_px from its predecessor.
};

}  // namespace gazewright::inline core
