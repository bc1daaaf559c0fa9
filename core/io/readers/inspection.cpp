#include "core/io/readers/inspection.h"

#include <format>
#include <set>

#include "core/base/json.h"
#include "core/base/text.h"

namespace gazewright::inline core {
namespace {

struct Totals {
  explicit Totals(const RecordingFile& file) {
    for (const Recording& recording : file.recordings) {
      sample_count += recording.sample_count;
      lost_sample_count += recording.lost_sample_count;
      fixation_count += recording.fixations.size();
      trial_count += recording.trials.size();
      subjects.insert(recording.subject);
      if (!rate_hz && recording.rate_hz) rate_hz = std::round(*recording.rate_hz * 10) / 10;
    }
  }

  std::size_t sample_count = 0;
  std::size_t lost_sample_count = 0;
  std::size_t fixation_count = 0;
  std::size_t trial_count = 0;
  std::set<std::string> subjects;
  std::optional<double> rate_hz;
};

}  // namespace

std::string formatInspectionJson(const RecordingFile& file) {
  Totals totals(file);
  totals.subjects.erase("");
  std::set<std::string_view> eyes;
  std::set<std::string> images;
  std::set<std::string> variables;
  std::set<std::string> subject_variables;
  std::size_t aoi_count = 0;
  std::size_t message_count = 0;
  std::size_t validation_count = 0;
  for (const Recording& recording : file.recordings) {
    subject_variables.insert_range(std::views::keys(recording.subject_variables));
    message_count += recording.messages.size();
    validation_count += recording.validations.size();
    for (const auto& [is_recorded, name] : std::views::zip(recording.has_eye, kEyes.names)) {
      if (is_recorded) eyes.insert(name);
    }
    for (const RecordedTrial& trial : recording.trials) {
      aoi_count += trial.aois.size();
      variables.insert_range(std::views::keys(trial.variables));
      for (const RecordedDisplay& display : trial.displays) {
        for (const DisplayedImage& image : display.images) images.insert(image.name);
      }
    }
  }
  Json missing_parameters = Json::array();
  for (const MissingParameter& parameter : file.missing_parameters)
    missing_parameters.push_back(parameter.description + ": give " + parameter.option_hint);
  Json mapping = Json::object();
  for (const auto& [key, value] : file.mapping) mapping[key] = value;
  const PartialScreenGeometry& screen = file.recordings.front().screen;
  const std::initializer_list<std::pair<std::string_view, Json>> members{
      {"file", file.path.string()},
      {"format", file.format},
      {"samples", totals.sample_count},
      {"lost_samples", totals.lost_sample_count},
      {"vendor_fixations", totals.fixation_count},
      {"rate_hz", totals.rate_hz},
      {"trials", totals.trial_count},
      {"subjects", totals.subjects},
      {"eyes", eyes},
      {"width_px", screen.width_px},
      {"height_px", screen.height_px},
      {"width_mm", screen.width_mm},
      {"height_mm", screen.height_mm},
      {"distance_mm", screen.distance_mm},
      {"images", images},
      {"interest_areas", aoi_count},
      {"variables", variables},
      {"subject_variables", subject_variables},
      {"messages", message_count},
      {"validations", validation_count},
      {"pupil_unit", kPupilUnits[file.recordings.front().pupil_unit]},
      {"mapping", mapping},
      {"unused_columns", file.unused_columns},
      {"missing_files", std::set(file.missing_files.begin(), file.missing_files.end())},
      {"remarks", file.warnings},
      {"questions", missing_parameters},
      {"refusal", file.rejection_reason.empty() ? Json() : Json(file.rejection_reason)}};
  std::vector<std::string> lines;
  for (const auto& [key, value] : members) {
    lines.push_back(std::format("  \"{}\": {}", key, value.dump(-1, ' ', false, Json::error_handler_t::replace)));
  }
  return std::format("{{\n{}\n}}\n", joinText(lines, ",\n"));
}

std::string formatContentSummary(const RecordingFile& file) {
  const Totals totals(file);
  std::string text =
      std::format("{}, {}", formatCount(totals.subjects.size(), "subject"), formatCount(totals.trial_count, "trial"));
  if (totals.sample_count > 0) {
    text += std::format(", {}{} ({:.1f}% lost)", formatCount(totals.sample_count, "sample"),
                        totals.rate_hz ? std::format(" at {:g} Hz", *totals.rate_hz) : "",
                        100.0 * totals.lost_sample_count / totals.sample_count);
  }
  return totals.fixation_count > 0 ? std::format("{}, {}", text, formatCount(totals.fixation_count, "fixation")) : text;
}

}  // namespace gazewright::inline core
