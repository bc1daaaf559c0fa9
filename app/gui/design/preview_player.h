#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "app/controller/design/design_preview.h"
#include "app/gui/design/subject_screen_view.h"

namespace gazewright::app {

// Plays one screen of a preview, or all in turn. The pointer stands for gaze. Its timing is that of the desktop.
class PreviewPlayer final : public SubjectScreenView {
 public:
  PreviewPlayer();

  void setPreview(std::shared_ptr<const DesignPreview> preview);
  // Loops a sequence of images.
  void showScreen(std::size_t screen_index);
  // Shows each screen of the trial for its duration. A screen that waits for the subject ends at a click, or after 3 s.
  void playTrial();
  void stopTrial();
  // Freezes a sequence at its first image.
  void setFlickerEnabled(bool is_enabled);

  // Called with the screen that `playTrial` has reached, and with nullopt at the end.
  std::function<void(std::optional<std::size_t>)> on_playback_changed = [](std::optional<std::size_t>) {};

 protected:
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void playFrom(std::size_t screen_index);
  void showCurrentFrame();

  std::shared_ptr<const DesignPreview> preview_;
  std::size_t screen_index_ = 0;
  std::optional<Point> pointer_px_;
  bool is_playing_trial_ = false;
  bool is_flicker_enabled_ = true;
  QElapsedTimer since_onset_;
  QTimer frame_timer_;
};

}  // namespace gazewright::app
