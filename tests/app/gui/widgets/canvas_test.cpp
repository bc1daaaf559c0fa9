#include <gtest/gtest.h>

#include <future>

#include "app/gui/widgets/figure_view.h"
#include "tests/app/support/gui_driver.h"

namespace gazewright::app {
namespace {

class AsyncRenderTest : public testing::Test {
 protected:
  static Figure makeSolidFigure(QColor colour, const std::shared_future<void>& unblock_signal = {}) {
    return {.paint = [colour, unblock_signal](QPainter& painter, const QRectF& area, const Palette& /*palette*/) {
      if (unblock_signal.valid()) unblock_signal.wait();
      painter.fillRect(area, colour);
    }};
  }

  // A green figure is displayed, and rendering of a red one blocks until `unblock_promise` is set.
  void SetUp() override {
    view.resize(300, 200);
    view.show();
    view.setFigure(makeSolidFigure(Qt::green));
    ASSERT_EQ(grabRenderedImage(view).pixelColor(kProbePoint), QColor(Qt::green));
    view.setFigure(makeSolidFigure(Qt::red, unblock_promise.get_future().share()));
    waitUntil("the drawing to begin", [&] { return view.isDrawing(); });
  }

  static constexpr QPoint kProbePoint{20, 20};
  FigureView view;
  std::promise<void> unblock_promise;
};

TEST_F(AsyncRenderTest, KeepsGuiResponsiveAndDimsPreviousImage) {
  waitUntil("the busy overlay", [&] { return view.grab().toImage().pixelColor(kProbePoint).blue() > 128; });
  unblock_promise.set_value();
  EXPECT_EQ(grabRenderedImage(view).pixelColor(kProbePoint), QColor(Qt::red));
}

TEST_F(AsyncRenderTest, DisplaysLatestFigure) {
  view.setFigure(makeSolidFigure(Qt::yellow));
  view.setFigure(makeSolidFigure(Qt::blue));
  unblock_promise.set_value();
  EXPECT_EQ(grabRenderedImage(view).pixelColor(kProbePoint), QColor(Qt::blue));
}

TEST_F(AsyncRenderTest, StaleRenderDoesNotReplaceMessage) {
  view.showMessage("Nothing here");
  EXPECT_EQ(view.grab().toImage().pixelColor(kProbePoint), getWindowPalette().background);
  unblock_promise.set_value();
  EXPECT_EQ(grabRenderedImage(view).pixelColor(kProbePoint), getWindowPalette().background);
}

}  // namespace
}  // namespace gazewright::app
