#pragma once

#include <QOpenGLContext>
#include <QWindow>
#include <functional>
#include <optional>

#include "app/gui/rig/onset_timer.h"

namespace gazewright::app {

// The swap chain of an OpenGL window, for the thread on which `context` is current.
class GlSwapChain final : public SwapChain {
 public:
  GlSwapChain(QOpenGLContext& context, QWindow& window) : context_(&context), window_(&window) {}

  // Enables waitForFlip if the context is a GLX one with GLX_OML_sync_control. The context must be current.
  void loadFlipExtension();

  void swapBuffers() override;
  [[nodiscard]] std::optional<FlipCounters> waitForFlip() override;
  void waitForBackBuffer() override;
  [[nodiscard]] ClockReading readClocks() override;

 private:
  QOpenGLContext* context_;
  QWindow* window_;
  std::function<std::optional<FlipCounters>()> wait_for_flip_;
};

}  // namespace gazewright::app
