#include "app/controller/recent_studies.h"

#include <QSettings>

#include "core/storage/study_files.h"

namespace gazewright::app {

constexpr const char* kRecentStudiesKey = "recent_studies";

QStringList listRecentStudies() {
  QStringList directories = QSettings().value(kRecentStudiesKey).toStringList();
  directories.removeIf([](const QString& directory) { return !isStudy({directory.toStdString()}); });
  return directories;
}

void addRecentStudy(const Path& directory) {
  constexpr int kMaxStudyCount = 5;
  QStringList directories = QStringList{pathToQString(directory)} + QSettings().value(kRecentStudiesKey).toStringList();
  directories.removeDuplicates();
  QSettings().setValue(kRecentStudiesKey, directories.mid(0, kMaxStudyCount));
}

}  // namespace gazewright::app
