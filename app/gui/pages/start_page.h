#pragma once

#include <QPushButton>
#include <QWidget>

namespace gazewright::app {

// Shown while no study is open.
class StartPage final : public QWidget {
  Q_OBJECT

 public:
  // Shows each of `actions` as a card with its text and status tip.
  explicit StartPage(const QList<QAction*>& actions);

 Q_SIGNALS:
  void recentStudySelected(const QString& directory);
};

// Returns a large button with the text and the status tip of `action`.
[[nodiscard]] QPushButton* makeActionCard(QAction* action);

}  // namespace gazewright::app
