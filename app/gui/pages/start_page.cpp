#include "app/gui/pages/start_page.h"

#include <QAction>
#include <QGridLayout>

#include "app/controller/recent_studies.h"
#include "app/gui/widgets/controls.h"

namespace gazewright::app {

QPushButton* makeActionCard(QAction* action) {
  const QString title = action->text().remove('&').remove(u'…');
  QPushButton* card = makeButton("", [action] { action->trigger(); }, "card");
  card->setObjectName(title);
  card->setAccessibleName(title);
  card->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, card, &QWidget::setEnabled);
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(20, 16, 20, 16);
  for (QLabel* label : {makeLabel(title, "title"), makeLabel(action->statusTip(), "caption")}) {
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    layout->addWidget(label);
  }
  layout->addStretch();
  return card;
}

StartPage::StartPage(const QList<QAction*>& actions) {
  QLabel* icon = makeLabel("");
  icon->setPixmap(windowIcon().pixmap(56, 56));
  QBoxLayout* logo_row = makeRow({icon, {makeLabel("Gazewright", "banner"), 1}});
  logo_row->insertSpacing(1, 8);
  QBoxLayout* column = makeColumn({{nullptr, 2}, logo_row});
  setLayout(makeRow({kStretch, column, kStretch}));
  column->addWidget(
      makeLabel("Run eye-tracking experiments, and compare the scanpaths of people and models.", "caption"));
  column->addSpacing(20);
  auto* card_grid = new QGridLayout;
  column->addLayout(card_grid);
  card_grid->setSpacing(14);
  for (int index = 0; index < actions.size(); ++index)
    card_grid->addWidget(makeActionCard(actions[index]), index / 2, index % 2);

  const QStringList recent_directories = listRecentStudies();
  column->addSpacing(16);
  if (!recent_directories.empty()) column->addWidget(makeLabel("Recent studies", "heading"));
  for (const QString& directory : recent_directories) {
    const QString text = fontMetrics().elidedText(directory, Qt::ElideLeft, 640).replace('&', "&&");
    column->addWidget(makeButton(text, [this, directory] { Q_EMIT recentStudySelected(directory); }, "link"));
  }
  column->addStretch(3);
}

}  // namespace gazewright::app
