#include "app/controller/view_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <vector>

#include "analysis/models/registry.h"
#include "app/controller/qt_strings.h"
#include "core/base/containers.h"
#include "core/storage/study_files.h"
#include "core/storage/study_write_lock.h"

namespace gazewright::app {
namespace {

Path getViewPath(const Study& study) { return study.layout.root / "view.json"; }

QJsonObject readViewJson(const Study& study) {
  const Path path = getViewPath(study);
  if (!std::filesystem::exists(path)) return {};
  QJsonParseError error{};
  const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(readText(path)), &error);
  if (!document.isObject()) throw Error("{}, byte {}: expected a JSON object", path.string(), error.offset);
  return document.object();
}

std::vector<std::string> toStrings(const QJsonValue& array) {
  std::vector<std::string> texts;
  for (const QJsonValueConstRef& element : array.toArray()) appendIfAbsent(texts, element.toString().toStdString());
  return texts;
}

QJsonArray toJsonArray(const std::vector<std::string>& texts) {
  return QJsonArray::fromStringList(toQStringList(texts));
}

constexpr auto kPupilFields = std::to_array<std::pair<const char*, double analysis::PupilOptions::*>>(
    {{"blink_padding_ms", &analysis::PupilOptions::blink_padding_ms},
     {"max_gap_ms", &analysis::PupilOptions::max_gap_ms},
     {"smoothing_ms", &analysis::PupilOptions::smoothing_ms},
     {"baseline_from_ms", &analysis::PupilOptions::baseline_from_ms},
     {"baseline_to_ms", &analysis::PupilOptions::baseline_to_ms},
     {"max_missing", &analysis::PupilOptions::max_missing_fraction}});

QJsonObject toTimeCourseJson(const analysis::TimeCourseOptions& options) {
  QJsonObject json{{"bin_ms", options.bin_ms},
                   {"align", toQString(analysis::kTimeOrigins[options.origin])},
                   {"level", toQString(analysis::kLevelNames[options.level])}};
  if (options.span_ms) json["span_ms"] = *options.span_ms;
  if (options.aoi) json["aoi"] = toQString(options.aoi->formatArgument());
  for (const auto& [key, member] : kPupilFields) json[key] = options.pupil.*member;
  return json;
}

analysis::TimeCourseOptions parseTimeCourse(const QJsonObject& json) {
  analysis::TimeCourseOptions options;
  const auto get_text = [&](const char* key) { return json[key].toString().toStdString(); };
  options.bin_ms = json["bin_ms"].toDouble(options.bin_ms);
  if (json.contains("align")) options.origin = analysis::kTimeOrigins.parse(get_text("align"), "align");
  if (json.contains("level")) options.level = analysis::kLevelNames.parse(get_text("level"), "level");
  if (json.contains("span_ms")) options.span_ms = json["span_ms"].toDouble();
  if (json.contains("aoi")) options.aoi = analysis::AoiSelector::parse(get_text("aoi"));
  for (const auto& [key, member] : kPupilFields) options.pupil.*member = json[key].toDouble(options.pupil.*member);
  options.validate();
  return options;
}

QJsonObject toViewJson(const Study& study, const analysis::AnalysisOptions& options) {
  const analysis::SelectionOptions& selection = options.selection;
  const std::set<std::string> subjects(std::from_range, selection.subjects);
  std::set<std::string> subject_keys;
  for (const Session& session : study.sessions) {
    if (subjects.contains(session.record.header.subject)) subject_keys.insert(session.record.header.subject_key);
  }
  QJsonObject models;
  for (const analysis::ModelId& model : analysis::listModels(study.layout.getModelsDirectory())) {
    if (!model.isBaseline()) models[toQString(model.getName())] = std::ranges::contains(options.models, model);
  }
  QJsonArray filters;
  for (const analysis::VariableFilter& filter : selection.filters) {
    filters.append(QJsonObject{{"variable", toQString(filter.variable)},
                               {"values", toJsonArray(filter.values)},
                               {"negated", filter.is_negated}});
  }
  const auto to_value = [](std::optional<double> number) { return number ? QJsonValue(*number) : QJsonValue(); };
  return {{"screen", selection.screen ? QJsonValue(toQString(selection.screen->getText())) : QJsonValue()},
          {"include_simulated", selection.include_simulated},
          {"from_ms", to_value(selection.from_ms)},
          {"to_ms", to_value(selection.to_ms)},
          {"subject_keys", QJsonArray::fromStringList(toQStringList(subject_keys))},
          {"images", toJsonArray(selection.images)},
          {"filters", filters},
          {"split", toJsonArray(options.split_variables)},
          {"time_course", toTimeCourseJson(options.time_course)},
          {"models", models},
          {"model_options", toJsonArray(options.model_options)},
          {"seed", static_cast<qint64>(options.seed)}};
}

analysis::SelectionOptions parseSelection(const Study& study, const QJsonObject& json) {
  const auto to_number = [](const QJsonValue& value) {
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
  };
  analysis::SelectionOptions selection;
  const ScreenName screen(json["screen"].toString().toStdString());
  if (std::ranges::contains(collectScreenNames(study), screen)) selection.screen = screen;
  selection.include_simulated = json["include_simulated"].toBool();
  selection.from_ms = to_number(json["from_ms"]);
  selection.to_ms = to_number(json["to_ms"]);
  std::set subject_keys(std::from_range, toStrings(json["subject_keys"]));
  for (const Session& session : study.sessions) {
    if (subject_keys.erase(session.record.header.subject_key) > 0)
      selection.subjects.push_back(session.record.header.subject);
  }
  selection.images = toStrings(json["images"]);
  for (const QJsonValueConstRef& element : json["filters"].toArray()) {
    const QJsonObject filter = element.toObject();
    selection.filters.push_back(
        {filter["variable"].toString().toStdString(), toStrings(filter["values"]), filter["negated"].toBool()});
  }
  prefixErrors(getViewPath(study).string(), [&] { selection.validate(); });
  return selection;
}

}  // namespace

analysis::AnalysisOptions makeDefaultOptions(const Study& study) {
  return {.models = analysis::listDefaultModels(study.layout.getModelsDirectory()),
          .skip_failed_models = true,
          .levels = {std::from_range, analysis::kLevels}};
}

analysis::AnalysisOptions readViewFile(const Study& study) {
  const QJsonObject json = readViewJson(study);
  analysis::AnalysisOptions options = makeDefaultOptions(study);
  options.selection = parseSelection(study, json);
  options.seed = json["seed"].toInteger(static_cast<qint64>(options.seed));
  options.split_variables = toStrings(json["split"]);
  options.time_course =
      prefixErrors(getViewPath(study).string(), [&] { return parseTimeCourse(json["time_course"].toObject()); });
  std::set model_options(std::from_range, toStrings(json["model_options"]));
  const std::vector<analysis::ModelId> default_models = std::exchange(options.models, {});
  for (const analysis::ModelId& model : analysis::listModels(study.layout.getModelsDirectory())) {
    // A model that was added since the choice has its default state.
    const bool is_enabled =
        json["models"][toQString(model.getName())].toBool(std::ranges::contains(default_models, model));
    if (!is_enabled || model.isBaseline()) continue;
    options.models.push_back(model);
    for (const std::string_view option : analysis::getModelOptions(model)) {
      if (model_options.erase(std::string(option)) > 0) options.model_options.emplace_back(option);
    }
  }
  options.models.append_range(analysis::kBaselines);
  return options;
}

void updateViewFile(const Study& study, const analysis::AnalysisOptions& previous,
                    const analysis::AnalysisOptions& options) {
  const QJsonObject previous_json = toViewJson(study, previous);
  const QJsonObject new_json = toViewJson(study, options);
  if (new_json == previous_json || !isStudy(study.layout)) return;
  const StudyWriteLock lock(study.layout, StudyWriteLock::Migration::Deferred);
  QJsonObject json;
  try {
    json = readViewJson(study);
  } catch (const Error&) {
    json = new_json;  // Replaces the corrupt file.
  }
  // The limits of the time window are only valid as a pair.
  const bool has_new_window =
      new_json["from_ms"] != previous_json["from_ms"] || new_json["to_ms"] != previous_json["to_ms"];
  for (const QString& key : new_json.keys()) {
    if (new_json[key] != previous_json[key] || (has_new_window && key.endsWith("_ms"))) json[key] = new_json[key];
  }
  writeAtomically(getViewPath(study), QJsonDocument(json).toJson().toStdString());
}

}  // namespace gazewright::app
