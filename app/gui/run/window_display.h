#pragma once

#include <QOpenGLContext>

#include "app/gui/rig/gl_swap_chain.h"
#include "app/gui/run/subject_window.h"
#include "experiment/display/headless_display.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::app {

// Draws on the subject window with OpenGL. It is constructed and used on the protocol thread, so the GUI thread cannot
// delay a frame.
class WindowDisplay final : public experiment::Display {
 public:
  struct Options {
    ScreenGeometry geometry;
    double nominal_refresh_hz = 60;
    bool with_operator_layer = false;  // For single-monitor setups.
    WindowSystem window_system = WindowSystem::Other;
  };

  WindowDisplay(SubjectWindow& window, InputQueue& input_queue, const Options& options);

  [[nodiscard]] DisplayTiming startPresentation() override;
  void preloadScreens(std::span<const experiment::ScreenContent> screens) override;
  double waitUntil(double time_ms) override;
  double presentFrame(const experiment::ScreenContent& screen) override;
  [[nodiscard]] std::vector<experiment::InputEvent> takeInput() override { return input_queue_->takeInputs(); }
  void setInputListener(const experiment::InputListener& listener) override { input_queue_->setListener(listener); }
  [[nodiscard]] std::optional<Point> getPointerPx() const override { return window_->getPointerPx(); }
  [[nodiscard]] std::optional<std::string> getFault() const override;

  // Supplies the live eye image of the operator layer.
  void setSourceStatus(const tracker::SourceStatus& status) { source_status_ = status; }

 private:
  void drawScreen(const experiment::ScreenContent& screen);

  SubjectWindow* window_;
  InputQueue* input_queue_;
  Options options_;
  QOpenGLContext context_;
  GlSwapChain swap_chain_;
  OnsetTimer onset_timer_;
  DisplayTiming timing_;
  experiment::FramePacer pacer_;
  tracker::SourceStatus source_status_;
  std::optional<experiment::ScreenContent> last_drawn_screen_;
  int last_drawn_expose_count_ = 0;
};

}  // namespace gazewright::app
