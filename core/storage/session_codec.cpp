#include "core/storage/session_codec.h"

#include <string>
#include <type_traits>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/geometry/point_json.h"
#include "core/storage/session_upgrade.h"
#include "core/storage/settings_codec.h"
#include "core/study/screen_fields.h"

namespace gazewright::inline core {

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
void to_json(Json& out, const StudySettings& settings) { out = toToml(settings); }
void from_json(const Json& in, StudySettings& settings) { settings = parseSettings(in.get<std::string>(), "settings"); }

void to_json(Json& out, const SessionSource& source) { out = source.formatSpec(); }
void from_json(const Json& in, SessionSource& source) { source = parseSessionSource(in.get<std::string>()); }

void to_json(Json& out, const ScreenName& name) { out = name.getText(); }
void from_json(const Json& in, ScreenName& name) { name = ScreenName(in.get<std::string>()); }

// An array of [name, value] pairs, because a JSON object has no order.
void to_json(Json& out, const Variables& variables) {
  out = Json::array();
  for (const auto& [name, value] : variables) out.push_back(Json::array({name, value}));
}
void from_json(const Json& in, Variables& variables) {
  variables = {std::from_range, in.get<std::vector<Variables::Entry>>()};
}

void to_json(Json& out, const Fixation& fixation) {
  out = {fixation.position_px.x, fixation.position_px.y, fixation.duration_ms, fixation.onset_ms,
         fixation.after_loss,    fixation.is_truncated,  fixation.pupil_px};
}
void from_json(const Json& in, Fixation& fixation) {
  in.get_to(fixation.position_px);
  in.at(2).get_to(fixation.duration_ms);
  in.at(3).get_to(fixation.onset_ms);
  in.at(4).get_to(fixation.after_loss);
  in.at(5).get_to(fixation.is_truncated);
  in.at(6).get_to(fixation.pupil_px);
}

void to_json(Json& out, const ImageOnset& onset) { out = Json::array({onset.time_ms, onset.image}); }
void from_json(const Json& in, ImageOnset& onset) { onset = {in.at(0).get<double>(), in.at(1).get<std::string>()}; }

void to_json(Json& out, const ContingentUpdate& update) { out = Json::array({update.sample_ms, update.swap_ms}); }
void from_json(const Json& in, ContingentUpdate& update) { update = {in.at(0).get<double>(), in.at(1).get<double>()}; }

// A ScreenSpec and its nested specs are objects of the members that are set, with the keys of study.toml.
template <typename Spec>
concept HasSpecFields = std::is_same_v<Spec, ScreenSpec> || std::is_same_v<Spec, GazeWaitSpec> ||
                        std::is_same_v<Spec, SaccadeChangeSpec> || std::is_same_v<Spec, GazeApertureSpec>;

template <HasSpecFields Spec>
void to_json(Json& out, const Spec& spec) {
  out = Json::object();
  forEachField(spec, [&]<typename Member>(std::string_view key, const Member& member, FieldType /*type*/) {
    if (member != Member()) out[std::string(key)] = member;
  });
}
template <HasSpecFields Spec>
void from_json(const Json& in, Spec& spec) {
  forEachField(spec, [&](std::string_view key, auto& member, FieldType /*type*/) {
    if (const auto entry = in.find(std::string(key)); entry != in.end()) entry->get_to(member);
  });
}

// A literal duration is stored as a number, and `mouse` under the key "response".
void to_json(Json& out, const ScreenSpec& screen) {
  to_json<ScreenSpec>(out, screen);
  out["name"] = screen.name;
  if (const auto duration_ms = parseNumber(screen.duration_ms)) out["duration_ms"] = *duration_ms;
  out.erase("mouse");
  out["response"] = screen.mouse.empty() ? "none" : screen.mouse;
}
void from_json(const Json& in, ScreenSpec& screen) {
  Json fields = in;
  if (fields.contains("duration_ms") && fields["duration_ms"].is_number())
    fields["duration_ms"] = formatValue(fields["duration_ms"].get<double>());
  if (const std::string response = fields.value("response", "none"); response != "none") fields["mouse"] = response;
  screen = {ScreenName(fields.value("name", kStimulusScreen.getText()))};
  from_json<ScreenSpec>(fields, screen);
}
// NOLINTEND(readability-identifier-naming)

GAZEWRIGHT_JSON_ENUM(Change, kChanges)
GAZEWRIGHT_JSON_ENUM(Eye, kEyes)
GAZEWRIGHT_JSON_ENUM(PupilUnit, kPupilUnits)
GAZEWRIGHT_JSON_ENUM(MessageKind, kMessageKinds)
GAZEWRIGHT_JSON_ENUM(PixelFormat, kPixelFormats)
GAZEWRIGHT_JSON_ENUM(WindowSystem, kWindowSystems)
GAZEWRIGHT_JSON_ENUM(TrialStatus, kTrialStatuses)
GAZEWRIGHT_JSON_ENUM(TrialMark, kTrialMarks)
GAZEWRIGHT_JSON_ENUM(Outcome, kOutcomes)
template <>
constexpr std::tuple kJsonFields<Trial>{
    JsonField{"number", &Trial::number},         JsonField{"scene_a", &Trial::scene_a},
    JsonField{"distractor", &Trial::distractor}, JsonField{"scene_b", &Trial::scene_b},
    JsonField{"change", &Trial::change},         JsonField{"changed_object", &Trial::changed_object},
    JsonField{"practice", &Trial::practice},     JsonField{"variables", &Trial::variables},
    JsonField{"repetition", &Trial::repetition}};
template <>
constexpr std::tuple kJsonFields<ResponseRecord>{JsonField{"value", &ResponseRecord::value},
                                                 JsonField{"rt_ms", &ResponseRecord::rt_ms},
                                                 JsonField{"click_px", &ResponseRecord::click_px}};
template <>
constexpr std::tuple kJsonFields<ImageVersion>{JsonField{"image", &ImageVersion::image},
                                               JsonField{"image_hash", &ImageVersion::image_hash},
                                               JsonField{"pixel_hash", &ImageVersion::pixel_hash}};
template <>
constexpr std::tuple kJsonFields<TrackerCorrection>{JsonField{"from_ms", &TrackerCorrection::from_ms},
                                                    JsonField{"screen_px", &TrackerCorrection::screen_px},
                                                    JsonField{"coefficients", &TrackerCorrection::coefficients}};
template <>
constexpr std::tuple kJsonFields<LockedCamera>{JsonField{"format", &LockedCamera::format},
                                               JsonField{"width_px", &LockedCamera::width_px},
                                               JsonField{"height_px", &LockedCamera::height_px},
                                               JsonField{"rate_hz", &LockedCamera::rate_hz},
                                               JsonField{"exposure_ms", &LockedCamera::exposure_ms},
                                               JsonField{"exposure", &LockedCamera::exposure},
                                               JsonField{"gain", &LockedCamera::gain},
                                               JsonField{"focus", &LockedCamera::focus},
                                               JsonField{"warning", &LockedCamera::warning}};
template <>
constexpr std::tuple kJsonFields<TimedMessage>{JsonField{"time_ms", &TimedMessage::time_ms},
                                               JsonField{"text", &TimedMessage::text},
                                               JsonField{"kind", &TimedMessage::kind}};
template <>
constexpr std::tuple kJsonFields<ImportedValidation>{JsonField{"time_ms", &ImportedValidation::time_ms},
                                                     JsonField{"eye", &ImportedValidation::eye},
                                                     JsonField{"mean_error_deg", &ImportedValidation::mean_error_deg},
                                                     JsonField{"max_error_deg", &ImportedValidation::max_error_deg}};
template <>
constexpr std::tuple kJsonFields<SessionHeader>{JsonField{"uuid", &SessionHeader::uuid},
                                                JsonField{"subject", &SessionHeader::subject},
                                                JsonField{"sitting", &SessionHeader::sitting},
                                                JsonField{"source", &SessionHeader::source},
                                                JsonField{"simulated", &SessionHeader::simulated},
                                                JsonField{"seed", &SessionHeader::seed},
                                                JsonField{"settings", &SessionHeader::settings},
                                                JsonField{"plan", &SessionHeader::plan},
                                                JsonField{"program_version", &SessionHeader::program_version},
                                                JsonField{"vendor_fixations", &SessionHeader::uses_vendor_fixations},
                                                JsonField{"eye", &SessionHeader::eye},
                                                JsonField{"content_hash", &SessionHeader::content_hash},
                                                JsonField{"pupil_unit", &SessionHeader::pupil_unit},
                                                JsonField{"subject_key", &SessionHeader::subject_key},
                                                JsonField{"screens", &SessionHeader::stored_screens},
                                                JsonField{"list", &SessionHeader::list}};
template <>
constexpr std::tuple kJsonFields<Interval>{JsonField{"from_ms", &Interval::from_ms},
                                           JsonField{"to_ms", &Interval::to_ms}};
template <>
constexpr std::tuple kJsonFields<TargetPresentation>{JsonField{"position_px", &TargetPresentation::position_px},
                                                     JsonField{"shown", &TargetPresentation::interval}};
template <>
constexpr std::tuple kJsonFields<CalibrationAttempt>{JsonField{"calibration", &CalibrationAttempt::calibration},
                                                     JsonField{"validation", &CalibrationAttempt::validation},
                                                     JsonField{"mapping", &CalibrationAttempt::mapping},
                                                     JsonField{"accepted", &CalibrationAttempt::is_accepted},
                                                     JsonField{"closing", &CalibrationAttempt::is_final_validation},
                                                     JsonField{"head_movement", &CalibrationAttempt::head_movement},
                                                     JsonField{"correction", &CalibrationAttempt::correction}};
template <>
constexpr std::tuple kJsonFields<DriftCheck>{JsonField{"steady", &DriftCheck::fixation_interval},
                                             JsonField{"offset_px", &DriftCheck::offset_px}};
template <>
constexpr std::tuple kJsonFields<Placement>{
    JsonField{"left_px", &Placement::left_px}, JsonField{"top_px", &Placement::top_px},
    JsonField{"shown_px", &Placement::displayed_px}, JsonField{"image_px", &Placement::image_px}};
template <>
constexpr std::tuple kJsonFields<Presentation>{JsonField{"screen", &Presentation::screen},
                                               JsonField{"image", &Presentation::image},
                                               JsonField{"image_hash", &Presentation::image_hash},
                                               JsonField{"placement", &Presentation::placement},
                                               JsonField{"onset_ms", &Presentation::onset_ms},
                                               JsonField{"offset_ms", &Presentation::offset_ms},
                                               JsonField{"late_frames", &Presentation::late_frame_count},
                                               JsonField{"imported_fixations", &Presentation::imported_fixations},
                                               JsonField{"pixel_hash", &Presentation::pixel_hash},
                                               JsonField{"other_eye_fixations", &Presentation::other_eye_fixations},
                                               JsonField{"px_per_degree", &Presentation::px_per_degree},
                                               JsonField{"response", &Presentation::response},
                                               JsonField{"correct", &Presentation::is_correct},
                                               JsonField{"gaze_reached_ms", &Presentation::gaze_reached_ms},
                                               JsonField{"other_images", &Presentation::other_images},
                                               JsonField{"image_onsets", &Presentation::image_onsets},
                                               JsonField{"contingent_updates", &Presentation::contingent_updates}};
template <>
constexpr std::tuple kJsonFields<DisplayTiming>{JsonField{"refresh_ms", &DisplayTiming::refresh_ms},
                                                JsonField{"locked", &DisplayTiming::is_vsync_locked},
                                                JsonField{"flip_timestamps", &DisplayTiming::has_flip_timestamps},
                                                JsonField{"window_system", &DisplayTiming::window_system}};
template <>
constexpr std::tuple kJsonFields<TrialRecord>{JsonField{"number", &TrialRecord::number},
                                              JsonField{"status", &TrialRecord::status},
                                              JsonField{"drift", &TrialRecord::drift},
                                              JsonField{"presentations", &TrialRecord::presentations},
                                              JsonField{"outcome", &TrialRecord::outcome},
                                              JsonField{"rt_ms", &TrialRecord::rt_ms},
                                              JsonField{"click_px", &TrialRecord::click_px},
                                              JsonField{"timing", &TrialRecord::timing},
                                              JsonField{"marks", &TrialRecord::marks},
                                              JsonField{"variables", &TrialRecord::variables},
                                              JsonField{"click_latency_ms", &TrialRecord::click_latency_ms},
                                              JsonField{"camera", &TrialRecord::camera}};
template <>
constexpr std::tuple kJsonFields<SessionRecord>{
    JsonField{"header", &SessionRecord::header}, JsonField{"attempts", &SessionRecord::attempts},
    JsonField{"trials", &SessionRecord::trials}, JsonField{"messages", &SessionRecord::messages},
    JsonField{"imported_validations", &SessionRecord::imported_validations}};

namespace {

// Imported text may contain invalid UTF-8.
std::string dumpJson(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// The screens are always stored, so that a later change of a preset does not alter a recording.
Json toHeaderJson(const SessionHeader& header) {
  Json json = header;
  json["screens"] = header.getScreens();
  return json;
}

SessionRecord toSessionRecord(Json session, int format_version) {
  if (format_version == 1) upgradeSessionJson(session);
  return session.get<SessionRecord>();
}

}  // namespace

EncodedRecord encodeRecord(const SessionHeader& header) { return {"session", 0, dumpJson(toHeaderJson(header))}; }

EncodedRecord encodeRecord(std::size_t index, const CalibrationAttempt& attempt) {
  return {"calibration", index, dumpJson(attempt)};
}

EncodedRecord encodeRecord(std::size_t index, const TrialRecord& trial) { return {"trial", index, dumpJson(trial)}; }

EncodedRecord encodeRecord(std::size_t index, const ImportedValidation& validation) {
  return {"imported_validation", index, dumpJson(validation)};
}

std::vector<EncodedRecord> encodeRecords(const SessionRecord& session) {
  std::vector<EncodedRecord> records{encodeRecord(session.header)};
  const auto append_records = [&](const auto& values) {
    for (const auto& [index, value] : std::views::enumerate(values)) records.push_back(encodeRecord(index, value));
  };
  append_records(session.attempts);
  append_records(session.trials);
  append_records(session.imported_validations);
  return records;
}

SessionRecord decodeRecords(std::span<const EncodedRecord> records, int format_version) {
  Json session{{"header", Json::object()}};
  for (const EncodedRecord& record : records) {
    if (record.kind == "session") session["header"] = Json::parse(record.json);
    for (const auto& [kind, key] : {std::pair("calibration", "attempts"), std::pair("trial", "trials"),
                                    std::pair("imported_validation", "imported_validations")}) {
      if (record.kind != kind) continue;
      if (record.index != session[key].size()) throw Error("{} record {} is missing", kind, session[key].size());
      session[key].push_back(Json::parse(record.json));
    }
  }
  return toSessionRecord(std::move(session), format_version);
}

std::string formatSessionJson(const SessionRecord& session) {
  Json json = session;
  json["header"] = toHeaderJson(session.header);
  json["format_version"] = kFormatVersion;
  return dumpJson(json) + '\n';
}

SessionRecord readSessionJson(const Path& path) {
  const std::string text = readText(path);
  return prefixErrors<std::exception>(path, [&] {
    Json session = Json::parse(text);
    const int format_version = session.value("format_version", 1);
    requireSupportedVersion(format_version, "format_version");
    return toSessionRecord(std::move(session), format_version);
  });
}

}  // namespace gazewright::inline core
