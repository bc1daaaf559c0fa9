#include "core/storage/session_upgrade.h"

#include <string>

#include "core/gaze/pupil_unit.h"
#include "core/study/screens.h"
#include "core/study/session_source.h"

namespace gazewright::inline core {
namespace {

// Version 1 described the unit of an import in free text.
PupilUnit parsePupilMeasure(const std::string& measure) {
  for (const PupilUnit unit : {PupilUnit::EyeLink, PupilUnit::EyeLinkArea, PupilUnit::EyeLinkDiameter}) {
    if (measure == describePupilUnit(unit)) return unit;
  }
  if (measure == "diameter in mm") return PupilUnit::Millimetres;
  if (measure == "area in mm^2" || measure == "area in mm2") return PupilUnit::SquareMillimetres;
  return PupilUnit::Arbitrary;
}

}  // namespace

void upgradeSessionJson(Json& session) {
  Json& header = session.at("header");
  const bool is_import = parseSessionSource(header.value("source", "camera")).kind == SourceKind::Import;
  header["pupil_unit"] =
      kPupilUnits[is_import ? parsePupilMeasure(header.value("pupil_measure", "")) : PupilUnit::CameraPixels];
  if (header.value("eye", "").empty()) header.erase("eye");
  if (!session.contains("trials")) return;
  for (Json& trial : session["trials"]) {
    Json variables = Json::array();
    const Json variables_by_name = trial.value("variables", Json::object());
    for (const auto& [name, value] : variables_by_name.items()) variables.push_back(Json::array({name, value}));
    trial["variables"] = std::move(variables);
    if (!trial.contains("presentations")) continue;
    for (Json& presentation : trial["presentations"])
      presentation["screen"] = is_import ? kStimulusScreen.getText() : presentation.value("phase", "memorize");
  }
}

}  // namespace gazewright::inline core
