#include "analysis/contrasts/contrast_file.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "analysis/selection/variable_lookup.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/storage/study_write_lock.h"

namespace gazewright::inline core {

// clang-format off
template <>
inline constexpr auto kJsonFields<analysis::VariableFilter> = std::tuple{
    JsonField{"variable", &analysis::VariableFilter::variable},
    JsonField{"values", &analysis::VariableFilter::values},
    JsonField{"is_negated", &analysis::VariableFilter::is_negated}};
template <>
inline constexpr auto kJsonFields<analysis::ContrastScope> = std::tuple{
    JsonField{"screen", &analysis::ContrastScope::screen},
    JsonField{"from_ms", &analysis::ContrastScope::from_ms},
    JsonField{"to_ms", &analysis::ContrastScope::to_ms},
    JsonField{"images", &analysis::ContrastScope::images},
    JsonField{"filters", &analysis::ContrastScope::filters}};
template <>
inline constexpr auto kJsonFields<analysis::PupilOptions> = std::tuple{
    JsonField{"blink_padding_ms", &analysis::PupilOptions::blink_padding_ms},
    JsonField{"max_gap_ms", &analysis::PupilOptions::max_gap_ms},
    JsonField{"smoothing_ms", &analysis::PupilOptions::smoothing_ms},
    JsonField{"baseline_from_ms", &analysis::PupilOptions::baseline_from_ms},
    JsonField{"baseline_to_ms", &analysis::PupilOptions::baseline_to_ms},
    JsonField{"max_missing_fraction", &analysis::PupilOptions::max_missing_fraction}};
template <>
inline constexpr auto kJsonFields<analysis::TimeCourseOptions> = std::tuple{
    JsonField{"aoi", &analysis::TimeCourseOptions::aoi},
    JsonField{"level", &analysis::TimeCourseOptions::level},
    JsonField{"bin_ms", &analysis::TimeCourseOptions::bin_ms},
    JsonField{"origin", &analysis::TimeCourseOptions::origin},
    JsonField{"span_ms", &analysis::TimeCourseOptions::span_ms},
    JsonField{"pupil", &analysis::TimeCourseOptions::pupil}};
template <>
inline constexpr auto kJsonFields<analysis::ContrastSpec> = std::tuple{
    JsonField{"measure", &analysis::ContrastSpec::measure},
    JsonField{"variables", &analysis::ContrastSpec::variables},
    JsonField{"options", &analysis::ContrastSpec::options},
    JsonField{"pairwise", &analysis::ContrastSpec::is_pairwise},
    JsonField{"permutations", &analysis::ContrastSpec::permutation_count},
    JsonField{"scope", &analysis::ContrastSpec::scope}};
// clang-format on

}  // namespace gazewright::inline core

namespace gazewright::analysis {

// nlohmann/json finds these by argument-dependent lookup.
// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage,misc-unused-using-decls)
using core::from_json;
using core::to_json;
GAZEWRIGHT_JSON_ENUM(Level, kLevelNames)
GAZEWRIGHT_JSON_ENUM(TimeOrigin, kTimeOrigins)
inline void to_json(Json& out, const AoiSelector& aoi) { out = aoi.formatArgument(); }
inline void from_json(const Json& in, AoiSelector& aoi) { aoi = AoiSelector::parse(in.get<std::string>()); }
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage,misc-unused-using-decls)

namespace {

Path getContrastsPath(const StudyLayout& study) { return study.root / "contrasts.json"; }

std::vector<ContrastSpec> editSavedContrasts(const Study& study, const ContrastSpec& spec, const auto& edit) {
  const StudyWriteLock lock(study.layout, StudyWriteLock::Migration::Deferred);
  std::vector<ContrastSpec> contrasts = readSavedContrasts(study.layout);
  edit(contrasts, std::ranges::find(contrasts, spec.formatTitle(), &ContrastSpec::formatTitle));
  writeAtomically(getContrastsPath(study.layout), Json{{"contrasts", contrasts}}.dump(2) + "\n");
  return contrasts;
}

}  // namespace

std::vector<ContrastSpec> readSavedContrasts(const StudyLayout& study) {
  const Path path = getContrastsPath(study);
  if (!std::filesystem::exists(path)) return {};
  const std::string text = readText(path);
  return prefixErrors<std::exception>(path.string(), [&] {
    auto contrasts = Json::parse(text).at("contrasts").get<std::vector<ContrastSpec>>();
    for (const ContrastSpec& spec : contrasts) spec.validate();
    return contrasts;
  });
}

std::vector<ContrastSpec> saveContrast(const Study& study, const ContrastSpec& spec) {
  spec.validate();
  const VariableLookup lookup(study);
  for (const VariableFilter& filter : spec.scope.filters) {
    if (lookup.requireVariable(filter.variable).source == Variable::Source::Subject)
      throw Error("a saved contrast cannot filter by {}; use a subject variable or an exclusion", filter.variable);
  }
  return editSavedContrasts(study, spec, [&](std::vector<ContrastSpec>& contrasts, auto position) {
    (position == contrasts.end() ? contrasts.emplace_back() : *position) = spec;
  });
}

std::vector<ContrastSpec> removeContrast(const Study& study, const ContrastSpec& spec) {
  return editSavedContrasts(study, spec, [&](std::vector<ContrastSpec>& contrasts, auto position) {
    if (position == contrasts.end())
      throw Error("{}: has no contrast {}", getContrastsPath(study.layout).string(), spec.formatTitle());
    contrasts.erase(position);
  });
}

}  // namespace gazewright::analysis
