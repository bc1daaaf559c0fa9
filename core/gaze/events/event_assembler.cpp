#include "core/gaze/events/event_assembler.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxMergedBins = 2;  // At each end.

GazeEvent makeEvent(const SampleSegment& segment, EventKind kind) {
  GazeEvent event{kind, segment.first_index, segment.end_index - segment.first_index, segment.onset_ms,
                  segment.getDurationMs()};
  if (kind == EventKind::Fixation) {
    event.position_px = segment.getMeanPositionPx();
    if (segment.pupil_count > 0) event.pupil_px = segment.pupil_sum_px / segment.pupil_count;
  }
  return event;
}

}  // namespace

void EventAssembler::addBin(const SampleSegment& bin, BinLabel label) {
  const auto can_extend = [&](const SampleSegment& previous) {
    if (label != BinLabel::Stationary) return false;
    return !hasLossBetween(previous, bin) ||
           (parameters_.bridges_dropouts && bin.onset_ms - previous.end_ms <= kMaxDropoutMs);
  };
  if (open_segment_ && open_kind_ == EventKind::Fixation) {
    if (can_extend(*open_segment_)) return extendFixation(*open_segment_, bin);
    closeOpenEvent();
  } else if (candidate_) {
    if (trailing_count_ == 0 && can_extend(*candidate_)) return addToCandidate(bin);
    if (label == BinLabel::Moving && trailing_count_ < kMaxMergedBins && !hasLossBetween(*candidate_, bin) &&
        isMergeable(bin)) {
      ++trailing_count_;
      return addToCandidate(bin);
    }
    endCandidate();
  }
  if (label == BinLabel::Moving) {
    pending_bins_.push_back(bin);
    if (pending_bins_.size() > kMaxMergedBins) releasePendingBins(1);
  } else {
    leading_count_ = pending_bins_.size();
    trailing_count_ = 0;
    addToCandidate(bin);
  }
}

void EventAssembler::closePendingEvents() {
  if (candidate_) endCandidate();
  releasePendingBins(pending_bins_.size());
  closeOpenEvent();
}

void EventAssembler::finishRecording(const SampleSegment& recording) {
  closePendingEvents();
  const bool has_no_valid_samples = last_segment_.end_index == 0;
  if (recording.end_index > last_segment_.end_index) {
    emitLossBefore({.first_index = recording.end_index, .onset_ms = recording.end_ms});
    if (has_no_valid_samples) events_.back().kind = EventKind::Lost;
  }
}

// A spike is only detectable at the following bin, and is then subtracted from the position sum.
void EventAssembler::extendFixation(SampleSegment& fixation, const SampleSegment& bin) {
  const bool is_jump =
      squaredNorm(bin.getMeanPositionPx() - latest_bin_.getMeanPositionPx()) > square(parameters_.spike_px);
  if (is_jump && is_latest_bin_jump_) {
    fixation.position_sum_px = sum_before_latest_px_;
    fixation.position_count -= latest_bin_.position_count;
  }
  sum_before_latest_px_ = fixation.position_sum_px;
  fixation.appendSegment(bin);
  latest_bin_ = bin;
  is_latest_bin_jump_ = is_jump;
}

void EventAssembler::addToCandidate(const SampleSegment& bin) {
  pending_bins_.push_back(bin);
  if (candidate_) {
    extendFixation(*candidate_, bin);
  } else {
    candidate_ = latest_bin_ = bin;
    is_latest_bin_jump_ = false;
  }
  acceptCandidateIfLongEnough();
  if (!candidate_ && trailing_count_ > 0) closeOpenEvent();
}

bool EventAssembler::isMergeable(const SampleSegment& bin) const {
  return squaredNorm(bin.getMeanPositionPx() - candidate_->getMeanPositionPx()) < square(parameters_.merge_radius_px);
}

void EventAssembler::acceptCandidateIfLongEnough() {
  if (!meetsMinDuration(*candidate_, *candidate_, parameters_.min_fixation_ms)) return;
  releasePendingBins(leading_count_);
  pending_bins_.clear();
  closeOpenEvent();
  emitLossBefore(*candidate_);
  open_segment_ = std::exchange(candidate_, std::nullopt);
  open_kind_ = EventKind::Fixation;
}

// Called when the candidate cannot be extended forwards. Tries to merge the preceding bins, and treats the candidate as
// movement if it is still too short.
void EventAssembler::endCandidate() {
  while (candidate_ && leading_count_ > 0) {
    SampleSegment extended = pending_bins_[leading_count_ - 1];
    if (hasLossBetween(extended, *candidate_) || !isMergeable(extended)) break;
    extended.appendSegment(*candidate_);
    candidate_ = extended;
    --leading_count_;
    acceptCandidateIfLongEnough();
  }
  if (!candidate_) return closeOpenEvent();
  candidate_.reset();
  releasePendingBins(pending_bins_.size() - std::min(pending_bins_.size(), kMaxMergedBins));
}

// Appends the first `count` pending bins to a saccade.
void EventAssembler::releasePendingBins(std::size_t count) {
  for (const SampleSegment& bin : std::span(pending_bins_).first(count)) {
    if (open_segment_ && !hasLossBetween(*open_segment_, bin)) {
      open_segment_->appendSegment(bin);
    } else {
      closeOpenEvent();
      emitLossBefore(bin);
      open_segment_ = bin;
      open_kind_ = EventKind::Saccade;
    }
  }
  pending_bins_.erase(pending_bins_.begin(), pending_bins_.begin() + static_cast<std::ptrdiff_t>(count));
}

// Emits a Blink or Lost event if there is a gap between the last event and `next`.
void EventAssembler::emitLossBefore(const SampleSegment& next) {
  if (!hasLossBetween(last_segment_, next)) return;
  const SampleSegment loss{last_segment_.end_index, next.first_index, last_segment_.end_ms, next.onset_ms};
  events_.push_back(makeEvent(loss, loss.getDurationMs() > kMaxBlinkMs ? EventKind::Lost : EventKind::Blink));
}

void EventAssembler::closeOpenEvent() {
  if (!open_segment_) return;
  events_.push_back(makeEvent(*open_segment_, open_kind_));
  last_segment_ = *open_segment_;
  open_segment_.reset();
}

}  // namespace gazewright::inline core
