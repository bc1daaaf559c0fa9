#include "core/io/export/anonymizer.h"

#include <QRegularExpression>
#include <algorithm>
#include <ranges>
#include <utility>

#include "core/base/csv_writer.h"
#include "core/base/error.h"
#include "core/io/bids_layout.h"
#include "core/storage/subject_identity.h"
#include "core/study/responses.h"
#include "core/study/screen_fields.h"

namespace gazewright::inline core {
namespace {

// Returns `subject` without the UUID prefix that distinguishes subjects with the same id.
std::string removeUniqueSuffix(const std::string& subject) {
  static const QRegularExpression suffix_pattern(R"((?<=.)\.[0-9a-f]{8}$)");
  return QString::fromStdString(subject).remove(suffix_pattern).toStdString();
}

// Returns the lower-case names of the variables without which `protocol` cannot be run or scored.
std::vector<std::string> listDesignColumns(const ProtocolSettings& protocol) {
  std::vector<std::string> columns;
  if (protocol.task == Task::Custom) {
    columns = listReferencedColumns(protocol.screens);
    columns.emplace_back(kListColumn);
    columns.emplace_back(kTargetColumn);
  }
  if (protocol.usesBlocks()) columns.emplace_back(kBlockColumn);
  if (protocol.repetitions > 1) columns.emplace_back(kRepetitionColumn);
  if (protocol.max_run_length > 0) columns.push_back(protocol.max_run_column);
  return {std::from_range, columns | std::views::transform(toLowerCase)};
}

Variables selectVariables(const Variables& variables, std::span<const std::string> lower_case_names) {
  Variables selected;
  for (const auto& [name, value] : variables) {
    if (std::ranges::contains(lower_case_names, toLowerCase(name))) selected[name] = value;
  }
  return selected;
}

}  // namespace

Anonymizer::Anonymizer(const Study& study, std::span<const Session* const> sessions, const BidsOptions& options)
    : study_(&study), options_(options) {
  for (const Session* session : sessions) {
    const SessionHeader& header = session->record.header;
    if (options.keep_ids && !BidsLayout::isValidLabel(header.subject)) {
      throw Error("subject id \"{}\" is not a valid BIDS label, expected only letters and digits", header.subject);
    }
    labels_.emplace(header.subject, options.keep_ids ? header.subject : makePseudonym(header.subject_key));
  }
  if (!options.keep_ids) {
    for (const Session& session : study.sessions) redactor_.addId(removeUniqueSuffix(session.record.header.subject));
    for (const SubjectRow& row : study.subjects.getRows()) redactor_.addId(row.subject);
    findImageOwners();
    if (options.include_text) findIdVariables(sessions);
  }
  assignImageNames(sessions);
}

void Anonymizer::findImageOwners() {
  for (const Session& session : study_->sessions) {
    if (session.record.header.isNativeRecording()) continue;
    for (const Presentation& presentation : session.record.getAllPresentations()) {
      std::string& owner = image_owners_.try_emplace(presentation.image, session.record.header.subject).first->second;
      if (owner != session.record.header.subject) owner.clear();
    }
  }
}

// A short id such as "7" is also an ordinary value, so only its recurrence in a variable shows that it is an id.
void Anonymizer::findIdVariables(std::span<const Session* const> sessions) {
  std::set<std::string> other_variables;
  std::map<std::string, std::set<std::string>> subjects_by_variable;
  const auto add_variables = [&](const Variables& variables, const std::string& subject) {
    for (const auto& [name, value] : variables) {
      if (value.empty() || other_variables.contains(name)) continue;
      subjects_by_variable[name].insert(subject);
      if (IdRedactor::replaceId(value, {removeUniqueSuffix(subject), ""}) == value) other_variables.insert(name);
    }
  };
  for (const Session* session : sessions) {
    const std::string& subject = session->record.header.subject;
    add_variables(study_->subjects.getVariables(subject), subject);
    for (const Variables& variables : collectTrialVariables(*study_, *session)) add_variables(variables, subject);
  }
  for (const auto& [name, subjects] : subjects_by_variable) {
    if (!other_variables.contains(name) && (subjects.size() > 1 || subjects.begin()->size() > 1))
      id_variables_.insert(name);
  }
}

void Anonymizer::assignImageNames(std::span<const Session* const> sessions) {
  std::set<std::string> images;
  const std::vector<ScreenSpec> screens = study_->settings.protocol.getScreens();
  for (const Trial& trial : study_->trials) images.insert_range(trial.getImages(screens));
  for (const Session* session : sessions) {
    images.merge(session->record.header.listPlannedImages());
    for (const Presentation& presentation : session->record.getAllPresentations())
      images.insert_range(presentation.listImages());
  }
  // The stem names the AOI file, so a new one must be unique regardless of the extension.
  std::set<std::string> used_stems;
  for (const std::string& image : images) used_stems.insert(Path(image).stem());
  for (const std::string& image : images) {
    std::string stem = redactText(Path(image).stem(), getImageOwner(image));
    std::ranges::replace_if(stem, [](unsigned char byte) { return byte < ' '; }, '_');
    if (stem != Path(image).stem())
      stem = findUnusedName(stem, "-", [&](const std::string& name) { return used_stems.insert(name).second; });
    image_names_[image] = stem + Path(image).extension().string();
  }
}

const std::string& Anonymizer::getImageOwner(const std::string& image) const {
  static const std::string no_owner;
  const auto found = image_owners_.find(image);
  return found == image_owners_.end() ? no_owner : found->second;
}

std::string Anonymizer::redactText(const std::string& text, const std::string& subject) const {
  if (options_.keep_ids || text.empty()) return text;
  const auto label = labels_.find(subject);
  return label == labels_.end() ? redactor_.redactText(text)
                                : redactor_.redactText(text, {removeUniqueSuffix(subject), label->second});
}

Variables Anonymizer::anonymizeVariables(const Variables& variables, const std::string& subject) const {
  Variables anonymized;
  if (!options_.include_text) return anonymized;
  for (const auto& [name, value] : variables) {
    const bool is_id_variable = !subject.empty() && id_variables_.contains(name);
    const std::string unique_name = findUnusedName(
        redactor_.redactText(name), "_", [&](const std::string& candidate) { return !anonymized.contains(candidate); });
    anonymized[unique_name] = redactor_.redactText(
        is_id_variable ? IdRedactor::replaceId(value, {removeUniqueSuffix(subject), labels_.at(subject)}) : value);
  }
  return anonymized;
}

// `header.source` may contain a host or file name, and `header.seed` may be derived from the subject id.
SessionRecord Anonymizer::anonymizeSession(const Session& session) const {
  SessionRecord record = session.record;
  SessionHeader& header = record.header;
  const std::string subject = std::exchange(header.subject, labels_.at(header.subject));
  header.seed = 0;
  header.list = redactor_.redactText(header.list);
  if (header.isNativeRecording()) header.source.argument.reset();
  const ProtocolSettings& protocol = session.record.header.settings.protocol;
  const std::vector<std::string> design_columns = listDesignColumns(protocol);
  for (Trial& trial : header.plan) {
    trial.variables = selectVariables(trial.variables, design_columns);
    trial = anonymizeTrial(std::move(trial), protocol);
  }
  header.settings = anonymizeSettings(header.settings);
  if (protocol.task == Task::Custom) header.stored_screens.clear();
  const std::vector<Variables> trial_variables = collectTrialVariables(*study_, session);
  for (const auto& [trial_index, trial] : std::views::enumerate(record.trials)) {
    if (protocol.task != Task::Custom) trial.outcome = scoreResponse(*study_, session, trial_index).outcome;
    trial.variables = anonymizeVariables(trial_variables[trial_index], subject);
    trial.variables.setAll(header.plan[trial_index].variables);
    for (Presentation& presentation : trial.presentations) {
      presentation.image = getExportedName(presentation.image);
      for (ImageVersion& version : presentation.other_images) version.image = getExportedName(version.image);
      for (ImageOnset& onset : presentation.image_onsets) onset.image = getExportedName(onset.image);
    }
  }
  for (const Viewing& viewing : session.viewings) {
    Presentation& presentation = record.trials[viewing.trial_index].presentations[viewing.presentation_index];
    if (protocol.task == Task::Custom) presentation.is_correct = scoreScreen(*study_, session, viewing).is_correct;
  }
  if (!options_.include_text) record.messages.clear();
  for (TimedMessage& message : record.messages) {
    if (message.kind != MessageKind::Onset) message.text = redactText(message.text, subject);
  }
  return record;
}

Stimulus Anonymizer::anonymizeStimulus(Stimulus stimulus) const {
  const std::string& owner = getImageOwner(stimulus.getName());
  // Replacing an id could make the JSON invalid, so the unknown keys are dropped instead.
  const auto filter_json = [&](std::string& json) {
    if (!options_.include_text || redactText(json, owner) != json) json.clear();
  };
  stimulus.image_class = redactText(stimulus.image_class, owner);
  filter_json(stimulus.extra_json);
  std::set<std::string> used_names(std::from_range, stimulus.aois | std::views::transform(&Aoi::name));
  for (Aoi& aoi : stimulus.aois) {
    // An AOI's name is often a number, which only coincides with a numeric id.
    const std::string name = isPlainNumber(aoi.name) ? redactor_.redactText(aoi.name) : redactText(aoi.name, owner);
    if (name != aoi.name)
      aoi.name = findUnusedName(name, "-", [&](const std::string& other) { return used_names.insert(other).second; });
    for (std::string* text : {&aoi.object_class, &aoi.colour, &aoi.shape}) *text = redactText(*text, owner);
    filter_json(aoi.extra_json);
  }
  return stimulus;
}

std::string Anonymizer::getExportedName(const std::string& text) const {
  const auto found = image_names_.find(text);
  return found == image_names_.end() ? redactor_.redactText(text) : found->second;
}

Trial Anonymizer::anonymizeTrial(Trial trial, const ProtocolSettings& protocol) const {
  for (std::string* text : {&trial.scene_a, &trial.distractor, &trial.scene_b, &trial.changed_object})
    *text = getExportedName(*text);
  const Variables design_variables = selectVariables(trial.variables, listDesignColumns(protocol));
  trial.variables = anonymizeVariables(trial.variables, "");
  for (const auto& [name, value] : design_variables)
    trial.variables[redactor_.redactText(name)] = getExportedName(value);
  return trial;
}

StudySettings Anonymizer::anonymizeSettings(StudySettings settings) const {
  settings.camera = {};
  settings.devices = {};
  ProtocolSettings& protocol = settings.protocol;
  const auto redact_text = [&](std::string& text) { text = redactor_.redactText(text); };
  redact_text(protocol.instructions);
  redact_text(protocol.max_run_column);
  std::ranges::for_each(protocol.texts | std::views::values, redact_text);
  for (BlockSpec& block : protocol.blocks) {
    redact_text(block.name);
    redact_text(block.instructions);
  }
  for (ScreenSpec& screen : protocol.screens) {
    forEachSpecValue(screen, [&](SpecValue& value, FieldType type) {
      if (type == FieldType::Text || type == FieldType::Image || value.contains('$')) value = getExportedName(value);
    });
  }
  return settings;
}

SubjectTable Anonymizer::anonymizeSubjectTable() const {
  SubjectTable table;
  if (!options_.include_text) return table;
  for (const std::string& name : study_->subjects.getVariableNames()) {
    if (redactor_.redactText(name) == name) table.addVariable(name);
  }
  // In the order of the labels, since that of the ids would reveal the key.
  std::map<std::string, Variables> variables_by_label;
  for (const auto& [subject, label] : labels_)
    variables_by_label[label] = anonymizeVariables(study_->subjects.getVariables(subject), subject);
  for (const auto& [label, variables] : variables_by_label) {
    if (!variables.empty()) table.setVariables(label, variables);
  }
  return table;
}

std::string Anonymizer::anonymizeReason(const std::string& reason, const std::string& subject) const {
  return options_.include_text ? redactText(reason, subject) : "withheld";
}

}  // namespace gazewright::inline core
