#include "app/gui/run/window_display.h"

#include <QOpenGLFunctions>
#include <QOpenGLPaintDevice>

#include "app/gui/run/screen_painter.h"

namespace gazewright::app {
namespace {

constexpr double kExposeTimeoutMs = 10000;

}  // namespace

WindowDisplay::WindowDisplay(SubjectWindow& window, InputQueue& input_queue, const Options& options)
    : window_(&window),
      input_queue_(&input_queue),
      options_(options),
      swap_chain_(context_, window),
      onset_timer_(swap_chain_),
      timing_{1000 / options.nominal_refresh_hz},
      pacer_(timing_.refresh_ms) {}

DisplayTiming WindowDisplay::startPresentation() {
  for (const double start_ms = getMonotonicMs(); !window_->isShowing(); pacer_.waitForNextFrame()) {
    if (getMonotonicMs() - start_ms > kExposeTimeoutMs) {
      throw Error("timed out after {:g} ms waiting for the subject's window to appear", kExposeTimeoutMs);
    }
  }
  context_.setFormat(window_->requestedFormat());
  if (!context_.create() || !context_.makeCurrent(window_)) {
    throw Error(
        "cannot create an OpenGL context for the subject's window; "
        "install the graphics driver or the package libgl1-mesa-dri");
  }
  swap_chain_.loadFlipExtension();
  timing_ = onset_timer_.measureTiming(timing_.refresh_ms, [this] { drawScreen({}); });
  timing_.window_system = options_.window_system;
  return timing_;
}

void WindowDisplay::drawScreen(const experiment::ScreenContent& screen) {
  context_.makeCurrent(window_);
  QOpenGLPaintDevice device(options_.geometry.size_px.width, options_.geometry.size_px.height);
  QPainter painter(&device);
  paintSubjectLayer(painter, screen, options_.geometry);
  if (options_.with_operator_layer) paintOperatorLayer(painter, screen, source_status_, options_.geometry);
}

// Drawing each screen once into the back buffer, without a swap, puts its textures and glyphs in Qt's caches.
void WindowDisplay::preloadScreens(std::span<const experiment::ScreenContent> screens) {
  if (!window_->isShowing()) return;
  for (const experiment::ScreenContent& screen : screens) drawScreen(screen);
  context_.functions()->glFinish();
}

double WindowDisplay::waitUntil(double time_ms) { return experiment::sleepUntil(time_ms); }

double WindowDisplay::presentFrame(const experiment::ScreenContent& screen) {
  const int expose_count = window_->getExposeCount();
  const bool is_unchanged =
      last_drawn_screen_ && isVisuallyEqual(*last_drawn_screen_, screen) && expose_count == last_drawn_expose_count_;
  // Swaps that are not synchronised with the refresh give no timing information, so skip them for unchanged frames.
  if (!window_->isShowing() || (is_unchanged && !timing_.is_vsync_locked)) {
    pacer_.waitForNextFrame();
    return getMonotonicMs();
  }
  drawScreen(screen);
  last_drawn_screen_ = screen;
  last_drawn_expose_count_ = expose_count;
  if (!timing_.is_vsync_locked) {
    context_.functions()->glFinish();
    pacer_.waitForNextFrame();
  }
  return onset_timer_.presentBackBuffer();
}

std::optional<std::string> WindowDisplay::getFault() const {
  if (window_->isShowing()) return std::nullopt;
  return "The subject's window is not on its monitor. Plug the monitor in again, or bring the window back.";
}

}  // namespace gazewright::app
