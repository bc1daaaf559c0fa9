#include "tests/support/crash.h"

#include <QProcess>
#include <sstream>

#include "tests/support/short_study.h"

namespace gazewright {

StudyLayout writeCrashTestStudy(const Path& directory) {
  ShortStudyOptions options{.trial_count = 4, .image_px = {120, 90}};
  options.settings.screen = ScreenGeometry{.size_px = {320, 240}};
  options.settings.protocol = {.memorize_ms = 300, .distractor_ms = 100, .search_ms = 200};
  return writeShortStudy(directory, options);
}

CrashState runUntilCrash(const StudyLayout& study, const std::string& subject, int frame, bool is_paced) {
  QStringList arguments{study.root.c_str(), subject.c_str(), QString::number(frame)};
  if (is_paced) arguments << "paced";
  QProcess process;
  process.start(CRASH_TEST_CHILD, arguments);
  process.waitForFinished(-1);
  CrashState state;
  std::istringstream output(process.readAllStandardOutput().toStdString());
  if (output >> state.time_ms >> state.finished_trial_count >> state.presented_scene_count) return state;
  throw Error("the child process ended before frame {}: {}", frame, process.readAllStandardError().toStdString());
}

}  // namespace gazewright
