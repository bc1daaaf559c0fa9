#include <gmock/gmock.h>
#include <xcb/xcb.h>

#include <QGuiApplication>
#include <QSize>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "app/gui/rig/onset_timer.h"
#include "app/gui/rig/window_system.h"
#include "app/gui/run/monitors.h"
#include "app/gui/run/sleep_inhibitor.h"
#include "app/gui/run/subject_window.h"

namespace gazewright::app {
namespace {

// A 100 Hz monitor on a simulated clock, with three buffers. Each swap flips at the next free refresh.
struct TripleBufferedSwapChain final : SwapChain {
  static constexpr double kRefreshMs = 10;
  static constexpr double kWakeLatencyMs = 0.7;
  static constexpr double kRealTimeOffsetMs = 1.7e12;

  bool has_extension = true;
  double timestamp_offset_ms = 0;
  double now_ms = 5003;
  double flip_ms = 0;
  double previous_flip_ms = 0;

  void swapBuffers() override {
    previous_flip_ms = flip_ms;
    flip_ms = std::max(flip_ms + kRefreshMs, std::ceil(now_ms / kRefreshMs) * kRefreshMs);
  }
  std::optional<FlipCounters> waitForFlip() override {
    if (!has_extension) return std::nullopt;
    now_ms = flip_ms + kWakeLatencyMs;
    return FlipCounters{std::llround(1000 * (flip_ms + timestamp_offset_ms)), std::llround(flip_ms / kRefreshMs)};
  }
  void waitForBackBuffer() override { now_ms = std::max(now_ms, previous_flip_ms + kWakeLatencyMs); }
  ClockReading readClocks() override { return {now_ms, now_ms + kRealTimeOffsetMs}; }
};

struct OnsetTimerTest : testing::Test {
  TripleBufferedSwapChain swap_chain;
  OnsetTimer timer{swap_chain};

  DisplayTiming measureTiming(double nominal_ms = 10, double draw_ms = 2) {
    return timer.measureTiming(nominal_ms, [&] { swap_chain.now_ms += draw_ms; });
  }

  double measureOnsetErrorMs() {
    const double onset_ms = timer.presentBackBuffer();
    return onset_ms - swap_chain.flip_ms;
  }
};

TEST_F(OnsetTimerTest, FlipTimestampsGiveExactOnsets) {
  for (const double offset_ms : {0.0, TripleBufferedSwapChain::kRealTimeOffsetMs}) {
    swap_chain.timestamp_offset_ms = offset_ms;
    EXPECT_EQ(measureTiming().getOnsetMethod(), OnsetMethod::Flip);
    EXPECT_NEAR(measureOnsetErrorMs(), 0, 1e-3);
  }
}

TEST_F(OnsetTimerTest, SwapCompletionIsRefreshEarlyAndUnverified) {
  swap_chain.has_extension = false;
  DisplayTiming timing = measureTiming();
  timing.window_system = WindowSystem::X11;
  EXPECT_EQ(timing.getOnsetMethod(), OnsetMethod::Swap);
  EXPECT_NEAR(measureOnsetErrorMs(), -9.3, 1e-6);
  EXPECT_THAT(formatOnsetWarning(timing), testing::HasSubstr("no valid flip timestamps"));
}

TEST_F(OnsetTimerTest, RefreshCounterCorrectsMissedFramesAndNominalRate) {
  const DisplayTiming timing = measureTiming(1000.0 / 60, 14);
  EXPECT_EQ(timing.getOnsetMethod(), OnsetMethod::Flip);
  EXPECT_NEAR(timing.refresh_ms, 10, 1e-6);
}

TEST_F(OnsetTimerTest, InvalidTimestampsFallBackToCompletion) {
  ASSERT_EQ(measureTiming().getOnsetMethod(), OnsetMethod::Flip);
  for (const double offset_ms : {-10.0, 10.0, 86'400'000.0}) {
    swap_chain.timestamp_offset_ms = offset_ms;
    EXPECT_NEAR(measureOnsetErrorMs(), TripleBufferedSwapChain::kWakeLatencyMs, 1e-6);
  }
  EXPECT_EQ(measureTiming().getOnsetMethod(), OnsetMethod::Swap);
}

TEST(ClassifyWindowSystem, RecognisesXWaylandByExtensionOrOutputName) {
  EXPECT_EQ(classifyWindowSystem({"xcb", false, {"HDMI-1"}}), WindowSystem::X11);
  EXPECT_EQ(classifyWindowSystem({"xcb", true, {"HDMI-1"}}), WindowSystem::XWayland);
  EXPECT_EQ(classifyWindowSystem({"xcb", false, {"XWAYLAND0"}}), WindowSystem::XWayland);
  EXPECT_EQ(classifyWindowSystem({"wayland-egl"}), WindowSystem::Wayland);
  EXPECT_EQ(classifyWindowSystem({"offscreen"}), WindowSystem::Other);
  EXPECT_EQ(detectWindowSystem(), WindowSystem::X11);
  EXPECT_EQ(detectCompositor(), false);
}

TEST(SubjectWindow, RequestsCompositorBypass) {
  InputQueue input_queue;
  const SubjectWindow window(QGuiApplication::primaryScreen(), input_queue, false);
  xcb_connection_t* connection = qGuiApp->nativeInterface<QNativeInterface::QX11Application>()->connection();
  const std::string name = "_NET_WM_BYPASS_COMPOSITOR";
  auto* atom = xcb_intern_atom_reply(connection, xcb_intern_atom(connection, 0, name.size(), name.c_str()), nullptr);
  auto* property = xcb_get_property_reply(
      connection, xcb_get_property(connection, 0, window.winId(), atom->atom, XCB_ATOM_CARDINAL, 0, 1), nullptr);
  EXPECT_TRUE(property->value_len == 1 && *static_cast<std::uint32_t*>(xcb_get_property_value(property)) == 1);
  std::free(property);
  std::free(atom);
}

TEST(RecoverDeviceLengthPx, InvertsQtScalingOfCommonMonitors) {
  EXPECT_EQ(recoverDeviceLengthPx(1707, 1.5), 2560);
  for (const int length_px : {600,  720,  768,  800,  900,  1024, 1050, 1080, 1200, 1280, 1360,
                              1366, 1440, 1600, 1680, 1920, 2160, 2560, 2880, 3440, 3840, 5120}) {
    for (int dots_per_inch = 96; dots_per_inch <= 240; ++dots_per_inch) {
      const double ratio = dots_per_inch / 96.0;
      if (ratio > 2 && length_px % 4 != 0) continue;
      EXPECT_EQ(recoverDeviceLengthPx((QSize(length_px, 1) * (1 / ratio)).width(), ratio), length_px) << ratio;
    }
  }
  EXPECT_EQ(recoverDeviceLengthPx(1365, 1), 1365);
}

TEST(SleepInhibitor, ReleasesCookieOfEachRunningService) {
  QStringList calls;
  {
    const SleepInhibitor inhibitor([&](const BusCall& call) -> std::optional<QVariantList> {
      if (call.service != "org.xfce.ScreenSaver" && (call.service != "org.mate.ScreenSaver" || call.path != "/"))
        return std::nullopt;
      calls.append(call.path + " " + call.method + " " + call.arguments.front().toString());
      return QVariantList{static_cast<uint>(calls.size())};
    });
    EXPECT_EQ(calls.size(), 2);
  }
  EXPECT_EQ(calls.join(", "),
            "/org/xfce/ScreenSaver Inhibit Gazewright, / Inhibit Gazewright, "
            "/org/xfce/ScreenSaver UnInhibit 1, / UnInhibit 2");
}

}  // namespace
}  // namespace gazewright::app
