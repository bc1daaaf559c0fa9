#include "app/gui/rig/gl_swap_chain.h"

#include <QByteArray>
#include <QOpenGLFunctions>
#include <chrono>
#include <cstdint>

#include "core/base/clock.h"

namespace gazewright::app {
namespace {

// The declarations of <GL/glx.h>, which is not included because it defines macros such as None, Bool and Status.
using GlxDisplay = void*;
using GlxId = unsigned long;
using GlxGetCurrentDisplay = GlxDisplay (*)();
using GlxGetCurrentDrawable = GlxId (*)();
using GlxQueryContext = int (*)(GlxDisplay display, GLXContext context, int attribute, int* value);
using GlxQueryExtensionsString = const char* (*)(GlxDisplay display, int screen);
using GlxWaitForSbc = int (*)(GlxDisplay display, GlxId drawable, std::int64_t target_sbc, std::int64_t* ust,
                              std::int64_t* msc, std::int64_t* sbc);
constexpr int kGlxScreenAttribute = 0x800c;

template <typename Function>
Function resolveGlxFunction(const QOpenGLContext& context, const char* name) {
  return reinterpret_cast<Function>(context.getProcAddress(name));
}

}  // namespace

void GlSwapChain::loadFlipExtension() {
  const auto* glx_context = context_->nativeInterface<QNativeInterface::QGLXContext>();
  if (!glx_context) return;
  const auto get_display = resolveGlxFunction<GlxGetCurrentDisplay>(*context_, "glXGetCurrentDisplay");
  const auto get_drawable = resolveGlxFunction<GlxGetCurrentDrawable>(*context_, "glXGetCurrentDrawable");
  const auto query_context = resolveGlxFunction<GlxQueryContext>(*context_, "glXQueryContext");
  const auto query_extensions = resolveGlxFunction<GlxQueryExtensionsString>(*context_, "glXQueryExtensionsString");
  const auto wait_for_sbc = resolveGlxFunction<GlxWaitForSbc>(*context_, "glXWaitForSbcOML");
  if (!get_display || !get_drawable || !query_context || !query_extensions || !wait_for_sbc) return;
  int screen = 0;
  query_context(get_display(), glx_context->nativeContext(), kGlxScreenAttribute, &screen);
  // An address is returned even for a function that the driver lacks, so only the extension list is conclusive.
  if (!QByteArray(query_extensions(get_display(), screen)).split(' ').contains("GLX_OML_sync_control")) return;

  wait_for_flip_ = [=]() -> std::optional<FlipCounters> {
    constexpr std::int64_t kAllPendingSwaps = 0;
    const GlxId drawable = get_drawable();
    FlipCounters flip;
    std::int64_t swap_count = 0;
    if (drawable == 0 ||
        wait_for_sbc(get_display(), drawable, kAllPendingSwaps, &flip.time_us, &flip.refresh_count, &swap_count) == 0) {
      return std::nullopt;
    }
    return flip;
  };
}

void GlSwapChain::swapBuffers() { context_->swapBuffers(window_); }

std::optional<FlipCounters> GlSwapChain::waitForFlip() { return wait_for_flip_ ? wait_for_flip_() : std::nullopt; }

void GlSwapChain::waitForBackBuffer() {
  context_->makeCurrent(window_);
  context_->functions()->glClear(GL_COLOR_BUFFER_BIT);
  context_->functions()->glFinish();
}

ClockReading GlSwapChain::readClocks() {
  const std::chrono::duration<double, std::milli> real_time = std::chrono::system_clock::now().time_since_epoch();
  return {getMonotonicMs(), real_time.count()};
}

}  // namespace gazewright::app
