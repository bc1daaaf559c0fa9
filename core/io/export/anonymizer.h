#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/io/export/bids_export.h"
#include "core/io/export/id_redactor.h"

namespace gazewright::inline core {

// Makes the copies of a study's values that a BIDS export may contain. Unless `keep_ids`, none contains a subject id.
class Anonymizer {
 public:
  // `study` and `sessions`, which are the exported ones, must outlive it. Throws Error if an id that is to be retained
  // is not a BIDS label.
  Anonymizer(const Study& study, std::span<const Session* const> sessions, const BidsOptions& options);

  // Returns the BIDS label of each exported subject, by id.
  [[nodiscard]] const std::map<std::string, std::string>& getLabels() const { return labels_; }
  // Returns the exported file name of each image of the trial list and the exported sessions, by its name in the study.
  [[nodiscard]] const std::map<std::string, std::string>& getImageNames() const { return image_names_; }

  [[nodiscard]] SessionRecord anonymizeSession(const Session& session) const;
  // Does not change the path.
  [[nodiscard]] Stimulus anonymizeStimulus(Stimulus stimulus) const;
  // Retains the variables that `protocol` needs even without `include_text`.
  [[nodiscard]] Trial anonymizeTrial(Trial trial, const ProtocolSettings& protocol) const;
  [[nodiscard]] StudySettings anonymizeSettings(StudySettings settings) const;
  [[nodiscard]] SubjectTable anonymizeSubjectTable() const;
  // `subject` is empty for the reason of an exclusion rule.
  [[nodiscard]] std::string anonymizeReason(const std::string& reason, const std::string& subject) const;

 private:
  void findImageOwners();
  void findIdVariables(std::span<const Session* const> sessions);
  void assignImageNames(std::span<const Session* const> sessions);
  // `subject` is the only subject to whom `text` belongs, or empty.
  [[nodiscard]] std::string redactText(const std::string& text, const std::string& subject) const;
  [[nodiscard]] Variables anonymizeVariables(const Variables& variables, const std::string& subject) const;
  // Returns the exported name if `text` is the name of an image, or else `text` without subject ids.
  [[nodiscard]] std::string getExportedName(const std::string& text) const;
  [[nodiscard]] const std::string& getImageOwner(const std::string& image) const;

  const Study* study_;
  BidsOptions options_;
  IdRedactor redactor_;
  std::map<std::string, std::string> labels_;
  std::map<std::string, std::string> image_owners_;  // The only subject who saw each image, or else empty.
  std::map<std::string, std::string> image_names_;
  std::set<std::string> id_variables_;  // Those whose every value contains the id of its subject.
};

}  // namespace gazewright::inline core
