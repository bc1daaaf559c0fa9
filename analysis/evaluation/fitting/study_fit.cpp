#include "analysis/evaluation/fitting/study_fit.h"

#include <QString>
#include <filesystem>
#include <vector>

#include "core/storage/study_write_lock.h"
#include "core/storage/withdrawals.h"

namespace gazewright::analysis {

FitReport fitStudyModel(const Study& study, const ModelId& id, ModelContext context, const Progress& progress) {
  namespace fs = std::filesystem;
  const Path models_directory = study.layout.getModelsDirectory();
  StagingDirectory staging(study.layout.root);
  context.models_directory = StudyLayout{staging.getPath()}.getModelsDirectory();
  fs::create_directory(context.models_directory);
  // The fit reads its configuration tables from the directory in which it saves the weights.
  std::vector<Path> configuration_copies;
  std::error_code ignored_error;
  for (const Path& file : fs::directory_iterator(models_directory, ignored_error)) {
    if (file.extension() != ".csv") continue;
    writeAtomically(configuration_copies.emplace_back(context.models_directory / file.filename()), readBytes(file));
  }
  FitReport report;
  try {
    report = fitModel(id, context, progress);
  } catch (const Error& error) {
    QString message(error.what());
    throw Error("{}", message.replace(context.models_directory.c_str(), models_directory.c_str()).toStdString());
  }
  for (const Path& file : configuration_copies) fs::remove(file);

  const StudyWriteLock lock(study.layout, StudyWriteLock::Migration::Deferred);
  const Withdrawals withdrawals = readWithdrawals(study.layout);
  for (const Session& session : study.sessions)
    withdrawals.requireSessionRetained(study.layout, session.record.header.uuid);
  lock.migrate();
  staging.commit();
  return report;
}

}  // namespace gazewright::analysis
