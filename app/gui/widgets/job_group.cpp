#include "app/gui/widgets/job_group.h"

#include <QFileDialog>

#include "app/controller/qt_strings.h"

namespace gazewright::app {

void JobGroup::saveFile(const Path& file, const std::function<void(const ByteSink&, const Progress&)>& write_bytes) {
  if (file.empty()) return;
  const auto write_file = [=](const Progress& progress) {
    streamAtomically(file, [&](const ByteSink& sink) { write_bytes(sink, progress); });
  };
  startJob("Saving", write_file,
           [parent = parent_, file] { showStatusMessage(parent, "Saved " + pathToQString(file)); });
}

Path promptForSavePath(QWidget* parent, const QString& name, const QString& extension) {
  // `name` may contain user text, which must not introduce a path separator.
  const QString file = QString(name).replace('/', '-') + '.' + extension;
  QFileDialog dialog(parent, "Save as " + extension.toUpper(), {},
                     QString("%1 files (*.%2)").arg(extension.toUpper(), extension));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(extension);
  dialog.selectFile(file);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0).toStdString() : "";
}

}  // namespace gazewright::app
