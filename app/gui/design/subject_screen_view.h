#pragma once

#include <QImage>
#include <QString>
#include <QWidget>
#include <optional>

#include "experiment/display/screen_content.h"

namespace gazewright::app {

// Shows what a subject sees, scaled to fit, or else a message.
class SubjectScreenView : public QWidget {
 public:
  SubjectScreenView();

  void showContent(experiment::ScreenContent content, const ScreenGeometry& geometry);
  void showMessage(const QString& message);

 protected:
  // Returns the position on the subject's screen, or nullopt if `widget_position` is outside it.
  [[nodiscard]] std::optional<Point> mapToSubjectScreen(QPointF widget_position) const;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] Placement getPlacement() const;

  std::optional<experiment::ScreenContent> content_;
  ScreenGeometry geometry_;
  QImage frame_;  // Null until `content_` is painted.
  QString message_;
};

// Returns `content` at the resolution of `geometry`. Can be called on any thread.
[[nodiscard]] QImage renderSubjectScreen(const experiment::ScreenContent& content, const ScreenGeometry& geometry);

}  // namespace gazewright::app
