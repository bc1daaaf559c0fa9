#pragma once

#include <QImage>
#include <QListWidget>
#include <functional>
#include <span>

#include "core/study/design_problem.h"

namespace gazewright::app {

// The screens of a trial from left to right, as cards that can be dragged into another order.
class ScreenTimeline final : public QListWidget {
 public:
  static constexpr QSize kThumbnailSize{144, 81};

  explicit ScreenTimeline(std::function<void(int from_index, int to_index)> on_moved);

  // Retains the thumbnails until they are replaced, and emits no signals.
  void setScreens(std::span<const ScreenSpec> screens);
  // A null `thumbnail` marks a screen that cannot be drawn.
  void setThumbnail(int screen_index, const QImage& thumbnail, bool is_skipped);
  void setProblems(std::span<const DesignProblem> problems);

 protected:
  void dropEvent(QDropEvent* event) override;

 private:
  std::function<void(int, int)> on_moved_;
};

}  // namespace gazewright::app
