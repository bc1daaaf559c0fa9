#pragma once

#include <QPainter>

#include "analysis/models/com/trace.h"

namespace gazewright::app {

// Draws parts of a Trace over the displayed image.
class ComTracePainter {
 public:
  ComTracePainter(QPainter& painter, const QTransform& view_from_unit, const analysis::com::Trace& trace);

  // Draws the fixations before `step_index`, starting at the image centre.
  void drawScanpath(std::size_t step_index);
  // Draws the candidate peaks, lettered by descending height. The selected one is filled.
  void drawCandidates(std::size_t step_index);
  // Draws the path from the peak to the fixation, the recognition window and the recognised class.
  void drawInspection(std::size_t step_index);
  // Draws the paper's Fig. 8, with a colour and a label for each hypothesis.
  void drawRecentringField();

 private:
  [[nodiscard]] QPointF mapToView(Point image_px) const;
  void drawLabel(const QString& text, QPointF centre, QColor colour);

  QPainter* painter_;
  QTransform view_from_unit_;
  const analysis::com::Trace* trace_;
};

// Lists the candidates of `step` by the letters that `drawCandidates` draws, followed by the recognition results.
[[nodiscard]] QString describeComStep(const analysis::com::Trace::Step& step);

}  // namespace gazewright::app
