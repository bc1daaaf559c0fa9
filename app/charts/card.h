#pragma once

#include <QPainter>
#include <functional>

// Dark rounded panel on which the model pages draw their maps.
namespace gazewright::app {

inline constexpr double kCardCornerRadius = 6;

// Draws the background of `card`, and leaves `painter` set to the card's text colour and small font.
void drawCard(QPainter& painter, const QRectF& card);
void drawCardMessage(QPainter& painter, const QRectF& card, const QString& message);

// Returns the largest rectangle with the aspect ratio of `image`, centred in `available_rect`.
[[nodiscard]] QRectF fitImageRect(const QImage& image, const QRectF& available_rect);
// Draws `image` downsampled with area averaging. QPainter alone would alias, and a vector file would embed the full
// resolution.
void drawResampled(QPainter& painter, const QRectF& target_rect, const QImage& image);

// `view_from_unit` maps the unit square to the displayed image.
using CardOverlay = std::function<void(QPainter&, const QTransform& view_from_unit)>;
// Draws `image` below `title`, or only `title` if `image` is null. `overlay` may be empty.
void drawImageCard(QPainter& painter, const QRectF& card, const QString& title, const QImage& image,
                   const CardOverlay& overlay);

}  // namespace gazewright::app
