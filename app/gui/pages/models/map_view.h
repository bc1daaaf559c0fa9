#pragma once

#include "app/charts/map_card.h"
#include "app/gui/widgets/canvas.h"

namespace gazewright::app {

// Shows a MapCard. In the style Tile it is clickable.
class MapView final : public Canvas {
  Q_OBJECT

 public:
  MapView(const QString& title, MapCard::Style style);

  // The score line becomes the accessible description.
  void showCard(MapCard card);
  void showMessage(const QString& message) { showCard({{.message = message}}); }
  [[nodiscard]] const MapCard& getCard() const { return card_; }

 Q_SIGNALS:
  void activated();

 private:
  void paintOverlay(QPainter& painter) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  MapCard::Style style_;
  MapCard card_;
};

}  // namespace gazewright::app
