#include "app/charts/figure.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <cmath>
#include "core/io/xml_text.h"

namespace gazewright::app {
namespace {

constexpr double kFootnoteHeight = 20;

QSize computeExportSize(const Figure& figure) {
  return (figure.size + QSizeF(0, figure.footnote.isEmpty() ? 0 : kFootnoteHeight)).toSize();
}

void paintForExport(const Figure& figure, QPaintDevice& device, double scale = 1) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  const Palette palette;
  painter.fillRect(QRectF(QPointF(), computeExportSize(figure)), palette.background);
  paintFigure(figure, painter, QRectF(QPointF(), figure.size), palette);
  painter.setFont(makeFigureFont(11));
  drawLabel(painter, {10, figure.size.height() - 6, figure.size.width() - 20, kFootnoteHeight}, Qt::AlignLeft,
            figure.footnote, palette.muted);
}

}  // namespace

QRectF subtractMargin(const QRectF& area) { return area.adjusted(10, 10, -10, -10); }

void paintFigure(const Figure& figure, QPainter& painter, const QRectF& area, const Palette& palette) {
  painter.save();
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::SmoothPixmapTransform);
  painter.setFont(makeFigureFont());
  painter.fillRect(area, palette.background);
  figure.paint(painter, subtractMargin(area), palette);
  painter.restore();
}

QImage rasteriseFigure(const Figure& figure, double scale) {
  QImage image(computeExportSize(figure) * scale, QImage::Format_RGB32);
  if (image.isNull()) {
    throw Error("figure size {} x {} px at scale {:g} is too large to rasterise; save it as SVG or PDF",
                computeExportSize(figure).width(), computeExportSize(figure).height(), scale);
  }
  image.fill(Qt::white);
  paintForExport(figure, image, scale);
  const int dots_per_metre = qRound(scale * kDotsPerInch / 0.0254);
  image.setDotsPerMeterX(dots_per_metre);
  image.setDotsPerMeterY(dots_per_metre);
  return image;
}

std::string encodePng(const QImage& image) {
  QBuffer buffer;
  image.save(&buffer, "png", 70);
  return buffer.data().toStdString();
}

std::string encodeFigure(const Figure& figure, FigureFormat format) {
  if (format == FigureFormat::Png) return encodePng(rasteriseFigure(figure, kPngExportScale));
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  const QSize size = computeExportSize(figure);
  if (format == FigureFormat::Svg) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(kDotsPerInch);
    svg.setSize(size);
    svg.setViewBox(QRect(QPoint(), size));
    svg.setTitle("Figure");
    svg.setDescription("Made with Gazewright " GAZEWRIGHT_VERSION);
    paintForExport(figure, svg);
    // Qt writes only the first font family, so a viewer without it would fall back to a serif font.
    const QByteArray attribute = QByteArray("font-family=\"") + kFontFamily;
    buffer.buffer().replace(attribute + '"', attribute + ", Helvetica, Arial, sans-serif\"");
    return replaceInvalidXmlCharacters(buffer.data().toStdString());
  }
  if (format == FigureFormat::Pdf) {
    QPdfWriter pdf(&buffer);
    pdf.setCreator("Gazewright " GAZEWRIGHT_VERSION);
    pdf.setResolution(kDotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(size) / kDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintForExport(figure, pdf);
  } else {
    rasteriseFigure(figure, 1.5).save(&buffer, "jpg", 88);
  }
  return buffer.data().toStdString();
}

Figure stackFigures(const Figure& top, const Figure& bottom) {
  const double height = top.size.height() + bottom.size.height();
  const auto paint = [top, bottom, top_fraction = top.size.height() / height](QPainter& painter, const QRectF& area,
                                                                              const Palette& palette) {
    painter.save();
    top.paint(painter, area.adjusted(0, 0, 0, -(1 - top_fraction) * area.height()), palette);
    painter.restore();
    bottom.paint(painter, area.adjusted(0, top_fraction * area.height() + 10, 0, 0), palette);
  };
  return {.size = {std::max(top.size.width(), bottom.size.width()), height}, .paint = paint, .footnote = top.footnote};
}

void drawLabel(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text,
               const QColor& colour) {
  painter.setPen(colour);
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                   QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, box.width() + 1));
}

QRectF centreWithin(QRectF box, QPointF centre, const QRectF& area) {
  box.moveCenter(centre);
  box.moveTo(std::max(area.left(), std::min(box.left(), area.right() - box.width())),
             std::max(area.top(), std::min(box.top(), area.bottom() - box.height())));
  return box;
}

double measureMaxLabelWidth(const QStringList& labels, double width_limit) {
  const QFontMetricsF metrics(makeFigureFont());
  double max_width = 0;
  for (const QString& label : labels) max_width = std::max(max_width, metrics.horizontalAdvance(label));
  return std::min(std::ceil(max_width), width_limit);
}

double computeTickStep(double span, double max_tick_count) {
  const double min_step = span / std::max(max_tick_count, 1.0);
  const double decade = std::pow(10, std::floor(std::log10(min_step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= min_step) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> computeTicks(double low, double high, double max_tick_count) {
  const double step = computeTickStep(high - low, max_tick_count);
  std::vector<double> values;
  for (int i = 0; i <= max_tick_count + 1 && (std::ceil(low / step) + i) * step <= high + 1e-9 * step; ++i) {
    values.push_back((std::ceil(low / step) + i) * step + 0.0);
  }
  return values;
}

QString formatTick(double value) { return QString::number(value, 'g', 6); }

}  // namespace gazewright::app
