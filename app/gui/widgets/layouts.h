#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace gazewright::app {

// A widget, a nested layout, or stretchable empty space if `object` is null.
struct LayoutItem {
  QObject* object = nullptr;
  int stretch = 0;

  constexpr LayoutItem(QObject* widget_or_layout, int stretch_factor = 0)
      : object(widget_or_layout), stretch(stretch_factor) {}
};
inline constexpr LayoutItem kStretch{nullptr};

// Appends `items` to `layout`, and returns it.
inline QBoxLayout* addItems(QBoxLayout* layout, std::initializer_list<LayoutItem> items) {
  for (const auto& [object, stretch] : items) {
    if (!object) layout->addStretch(stretch);
    if (auto* widget = qobject_cast<QWidget*>(object)) layout->addWidget(widget, stretch);
    if (auto* nested_layout = qobject_cast<QLayout*>(object)) layout->addLayout(nested_layout, stretch);
  }
  return layout;
}

// For both, a negative `spacing_px` inherits the spacing of the parent layout.
[[nodiscard]] inline QBoxLayout* makeRow(std::initializer_list<LayoutItem> items, int spacing_px = -1) {
  auto* row = new QHBoxLayout;
  row->setSpacing(spacing_px);
  return addItems(row, items);
}

[[nodiscard]] inline QBoxLayout* makeColumn(std::initializer_list<LayoutItem> items, int spacing_px = -1) {
  QBoxLayout* column = makeRow(items, spacing_px);
  column->setDirection(QBoxLayout::TopToBottom);
  return column;
}

// Returns a widget that holds `layout` without margins.
[[nodiscard]] inline QWidget* makePanel(QLayout* layout) {
  auto* panel = new QWidget;
  layout->setContentsMargins(0, 0, 0, 0);
  panel->setLayout(layout);
  return panel;
}

}  // namespace gazewright::app
