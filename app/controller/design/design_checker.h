#pragma once

#include <QObject>
#include <memory>
#include <string>
#include <vector>

#include "app/controller/design/design_document.h"
#include "app/controller/design/stimulus_catalogue.h"
#include "app/controller/jobs.h"
#include "core/study/design_problem.h"

namespace gazewright::app {

struct DesignReport {
  std::vector<DesignProblem> problems;
  std::string summary;  // The trials, lists and duration of a session, on one line.
  std::vector<std::string> factor_columns;
};

// Checks the design in a document on a worker thread.
class DesignChecker final : public QObject {
  Q_OBJECT

 public:
  DesignChecker(const DesignDocument& document, Jobs& jobs) : document_(&document), jobs_(&jobs) {}

  // Discards the cached images and AOIs. Those of `loaded_study`, which may be null, must be current.
  void resetStimuli(std::shared_ptr<const Study> loaded_study);
  // Replaces a running check.
  void startCheck();

  [[nodiscard]] const std::shared_ptr<StimulusCatalogue>& getStimuli() const { return stimuli_; }
  [[nodiscard]] const DesignReport& getReport() const { return report_; }

 Q_SIGNALS:
  void reportChanged();

 private:
  const DesignDocument* document_;
  Jobs* jobs_;
  std::shared_ptr<StimulusCatalogue> stimuli_;
  DesignReport report_;
  Jobs::Handle job_;
};

}  // namespace gazewright::app
