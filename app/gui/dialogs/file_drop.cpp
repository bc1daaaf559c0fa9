#include "app/gui/dialogs/file_drop.h"

#include <QDropEvent>
#include <QMimeData>
#include <QTimer>

namespace gazewright::app {
namespace {

class FileDropFilter final : public QObject {
 public:
  FileDropFilter(QWidget& widget, std::function<void(const std::vector<Path>&)> on_dropped)
      : QObject(&widget), on_dropped_(std::move(on_dropped)) {}

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
    auto* drop_event = static_cast<QDropEvent*>(event);
    std::vector<Path> paths;
    for (const QUrl& url : drop_event->mimeData()->urls()) {
      if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
    }
    if (paths.empty()) return false;
    drop_event->setDropAction(Qt::CopyAction);  // After a MoveAction, a file manager deletes the source.
    drop_event->accept();
    if (event->type() == QEvent::Drop) QTimer::singleShot(0, this, [this, paths] { on_dropped_(paths); });
    return true;
  }

 private:
  std::function<void(const std::vector<Path>&)> on_dropped_;
};

}  // namespace

void acceptDroppedFiles(QWidget& widget, std::function<void(const std::vector<Path>&)> on_dropped) {
  widget.setAcceptDrops(true);
  widget.installEventFilter(new FileDropFilter(widget, std::move(on_dropped)));
}

}  // namespace gazewright::app
