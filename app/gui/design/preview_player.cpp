#include "app/gui/design/preview_player.h"

#include <QMouseEvent>
#include <algorithm>
#include <utility>

#include "app/controller/qt_strings.h"
#include "app/controller/status_messages.h"

namespace gazewright::app {
namespace {

double getPlaybackDurationMs(const ResolvedScreen& screen) {
  constexpr double kMaxWaitMs = 3000;
  const double duration_ms = screen.duration_ms.value_or(kMaxWaitMs);
  return screen.response != ScreenResponse::None || screen.until_gaze ? std::min(duration_ms, kMaxWaitMs) : duration_ms;
}

}  // namespace

PreviewPlayer::PreviewPlayer() {
  setMouseTracking(true);
  since_onset_.start();
  frame_timer_.setTimerType(Qt::PreciseTimer);
  frame_timer_.setInterval(16);
  connect(&frame_timer_, &QTimer::timeout, this, [this] { showCurrentFrame(); });
}

void PreviewPlayer::setPreview(std::shared_ptr<const DesignPreview> preview) {
  preview_ = std::move(preview);
  stopTrial();
}

void PreviewPlayer::showScreen(std::size_t screen_index) {
  if (std::exchange(screen_index_, screen_index) == screen_index) return;
  since_onset_.start();
  stopTrial();
}

void PreviewPlayer::playTrial() {
  is_playing_trial_ = preview_ != nullptr;
  if (is_playing_trial_) playFrom(0);
}

void PreviewPlayer::stopTrial() {
  if (std::exchange(is_playing_trial_, false)) on_playback_changed(std::nullopt);
  showCurrentFrame();
}

void PreviewPlayer::setFlickerEnabled(bool is_enabled) {
  is_flicker_enabled_ = is_enabled;
  showCurrentFrame();
}

void PreviewPlayer::playFrom(std::size_t screen_index) {
  const auto& screens = preview_->screens;
  while (screen_index < screens.size() && (!screens[screen_index].screen || screens[screen_index].is_skipped))
    ++screen_index;
  if (screen_index == screens.size()) return stopTrial();
  screen_index_ = screen_index;
  on_playback_changed(screen_index);
  since_onset_.start();
  showCurrentFrame();
}

void PreviewPlayer::showCurrentFrame() {
  const ScreenPreview* current =
      preview_ && screen_index_ < preview_->screens.size() ? &preview_->screens[screen_index_] : nullptr;
  if (!current || !current->screen) {
    frame_timer_.stop();
    if (current) return showMessage(toQString(formatSentence(current->error)));
    return showMessage(preview_ && preview_->screens.empty() ? "A trial has no screens yet. Add the first one." : "");
  }
  const ResolvedScreen& spec = current->screen->spec;
  const auto elapsed_ms = static_cast<double>(since_onset_.elapsed());
  if (is_playing_trial_ && elapsed_ms > getPlaybackDurationMs(spec)) return playFrom(screen_index_ + 1);
  const bool is_flickering = is_flicker_enabled_ && !spec.sequence.empty();
  if (const bool is_animated = isVisible() && (is_playing_trial_ || is_flickering);
      is_animated != frame_timer_.isActive())
    is_animated ? frame_timer_.start() : frame_timer_.stop();
  const Size size_px = preview_->geometry.size_px;
  const experiment::FrameState state{
      .sequence_index = is_flickering ? experiment::getSequenceIndex(spec, elapsed_ms) : 0,
      .has_saccade_changed = pointer_px_.has_value(),
      .gaze_px = pointer_px_.value_or(Point{size_px.width / 2.0, size_px.height / 2.0})};
  showContent(experiment::composeFrame(current->screen, preview_->protocol, preview_->geometry, state),
              preview_->geometry);
}

void PreviewPlayer::mouseMoveEvent(QMouseEvent* event) {
  pointer_px_ = mapToSubjectScreen(event->position());
  showCurrentFrame();
}

void PreviewPlayer::mousePressEvent(QMouseEvent* /*event*/) {
  if (is_playing_trial_) playFrom(screen_index_ + 1);
}

void PreviewPlayer::leaveEvent(QEvent* /*event*/) {
  pointer_px_.reset();
  showCurrentFrame();
}

void PreviewPlayer::showEvent(QShowEvent* /*event*/) { showCurrentFrame(); }

void PreviewPlayer::hideEvent(QHideEvent* /*event*/) {
  stopTrial();
  frame_timer_.stop();
}

}  // namespace gazewright::app
