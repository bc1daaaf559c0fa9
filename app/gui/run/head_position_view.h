#pragma once

#include <QWidget>
#include <optional>

#include "tracker/calibration/head_position.h"

namespace gazewright::app {

// Shows the position of the subject's head relative to its position during calibration.
class HeadPositionView final : public QWidget {
 public:
  explicit HeadPositionView(QWidget* parent = nullptr);

  // `position` is nullopt before calibration and while the eye is lost.
  void setHeadPosition(const std::optional<tracker::HeadPosition>& position);
  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::optional<tracker::HeadPosition> position_;
};

}  // namespace gazewright::app
