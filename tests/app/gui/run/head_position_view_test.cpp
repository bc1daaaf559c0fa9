#include "app/gui/run/head_position_view.h"

#include <gtest/gtest.h>

#include <QImage>

#include "app/charts/style.h"
#include "app/gui/widgets/theme.h"
#include "tests/app/support/gui_driver.h"

namespace gazewright::app {
namespace {

// Returns the bounding box of the pixels of `view` that have the marker colour.
QRect findMarkerBounds(HeadPositionView& view) {
  const QImage image = view.grab().toImage();
  QRect bounds;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.pixelColor(x, y) == getSeriesColour(0)) bounds |= QRect(x, y, 1, 1);
    }
  }
  return bounds;
}

TEST(HeadPositionView, ShowsDisplacementInSubjectsDirections) {
  HeadPositionView view;
  view.resize(view.sizeHint());
  EXPECT_TRUE(findMarkerBounds(view).isEmpty());
  view.setHeadPosition(tracker::HeadPosition());
  const QPoint centre = findMarkerBounds(view).center();
  view.setHeadPosition(tracker::HeadPosition{{7.6, -4.2}});
  const QPoint offset = findMarkerBounds(view).center() - centre;
  EXPECT_GT(offset.x(), 15);
  EXPECT_LT(offset.y(), -8);
  EXPECT_EQ(view.accessibleDescription(), "8 mm right, 4 mm up, Depth unknown");

  view.setHeadPosition(tracker::HeadPosition{{-3, 0.2}, -12});
  EXPECT_EQ(view.accessibleDescription(), "3 mm left, 0 mm, 12 mm nearer");
  saveScreenshot(view, "head-position");
}

TEST(HeadPositionView, ChangesColourIfCompensationIsUncertain) {
  const bool was_dark = isDarkTheme();
  setDarkTheme(true);
  HeadPositionView view;
  view.resize(view.sizeHint());
  view.setHeadPosition(tracker::HeadPosition{{22, 9}, 35, 0.8});
  EXPECT_TRUE(findMarkerBounds(view).isEmpty());
  saveScreenshot(view, "head-position-warning-dark");
  setDarkTheme(was_dark);
}

}  // namespace
}  // namespace gazewright::app
