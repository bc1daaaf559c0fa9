#include <QAction>

#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/pages/start_page.h"

namespace gazewright::app {
namespace {

class SharePage final : public Page {
 public:
  SharePage(Jobs& jobs, const QList<QAction*>& share_actions) : Page("Share", jobs) {
    setCaption("For a single figure or table, use Export on its page.");
    QBoxLayout* card_row = makeRow({}, 14);
    for (QAction* action : share_actions) card_row->addWidget(makeActionCard(action));
    card_row->addStretch();
    addItems(getBodyLayout(), {card_row, {nullptr, 1}});
  }

 private:
  void refreshContent() override {}
};

}  // namespace

Page* makeSharePage(Jobs& jobs, const QList<QAction*>& share_actions) { return new SharePage(jobs, share_actions); }

}  // namespace gazewright::app
