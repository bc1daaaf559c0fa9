#include "analysis/evaluation/fitting/combination_cross_validation.h"
#include "analysis/evaluation/fitting/model_fit.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/evaluation/weight_table.h"
#include "analysis/models/combination/weights.h"

namespace gazewright::analysis {
namespace {

std::optional<std::size_t> parseFitMethod(const ModelContext& context) {
  std::optional<std::size_t> requested;
  for (std::size_t method_index = 0; method_index < kFitMethodCount; ++method_index) {
    if (!context.hasOption(kFitMethodNames.names[method_index])) continue;
    if (requested) {
      throw Error("the model options {} and {} are mutually exclusive", kFitMethodNames.names[*requested],
                  kFitMethodNames.names[method_index]);
    }
    requested = method_index;
  }
  return requested;
}

// Selects one method for the whole study, because a selection per class would be noisy for small classes. On a tie the
// last method wins, which needs the least data.
std::size_t findBestFitMethod(std::span<const ImageGroup> groups) {
  const auto get_priority = [&](std::size_t method_index) {
    RunningStatistics sp;
    for (const ImageGroup& group : groups) sp.merge(group.fits[method_index].scanpath_sp);
    return std::pair(groups.front().weights[method_index].has_value(), sp.getMean());
  };
  return std::ranges::max(std::views::iota(0UZ, kFitMethodCount) | std::views::reverse, {}, get_priority);
}

Table makeScoreTable(std::span<const ImageGroup> groups, std::size_t selected_method, const ModelContext& context,
                     std::size_t simulated_subject_count) {
  const std::string single_map_label = formatSelectorLabel(parseSelector(context.options), false);
  const std::string mixture_label =
      formatSelectorLabel(parseSelector(context.options), context.hasOption(kCentrePriorOption));
  Table table({"class", "predictor", columns::kRole, "sp", columns::kSd, "se", columns::kImages, columns::kCount,
               columns::kMissing, columns::kSelector, columns::kSimulatedSubjects, "reason"});
  for (const ImageGroup& group : groups) {
    const auto add_row = [&](std::string_view name, std::string_view role, std::string_view selector,
                             const GroupScore& score) {
      const RunningStatistics& sp = score.scanpath_sp;
      table.addRow({group.name, name, role, sp.getMean(), sp.getSd(), score.image_sp.getStandardError(),
                    group.images.size(), sp.getCount(), sp.getMissingCount(), selector, simulated_subject_count,
                    score.reason});
    };
    add_row("combination", "in use", mixture_label, group.fits[selected_method]);
    for (std::size_t method_index = 0; method_index < kFitMethodCount; ++method_index) {
      add_row(kFitMethodTitles.names[method_index], method_index == selected_method ? "chosen fit" : "other fit",
              mixture_label, group.fits[method_index]);
    }
    add_row("best map", group.best_map_index ? kMapNames[*group.best_map_index].model : "", single_map_label,
            group.best_map);
    add_row("mean of maps", "baseline", single_map_label, group.mean_of_maps);
    add_row("between subjects", "top anchor", "first 7 fixations", group.between_subjects);
    add_row("centre", "baseline", "best cover", group.centre);
    add_row("random", "bottom anchor", "uniform draw", group.random);
  }
  return table;
}

std::optional<bool> matchesBestMap(const ImageFitData::ScanpathFit& scanpath_fit) {
  if (!scanpath_fit.score.sp || !scanpath_fit.best_map_score.sp) return std::nullopt;
  return *scanpath_fit.score.sp >= *scanpath_fit.best_map_score.sp;
}

Table makeScanpathTable(std::span<const ImageFitData> fit_data, Selector selector) {
  Table table(appendColumns({columns::kImage, "class", columns::kSubject, columns::kSimulated, columns::kSelector, "sp",
                             "d_prime", "best_map", "best_map_sp", "best_map_d_prime", "matches_or_beats", "reason"},
                            kMapNames | std::views::transform(&MapName::model)));
  for (const ImageFitData& image : fit_data) {
    for (const auto& [scanpath_fit, path] : std::views::zip(image.scanpath_fits, image.image->scanpaths)) {
      table.addRow({image.image->stimulus->getName(), image.image->stimulus->image_class, path.viewer.formatLabel(),
                    path.kind == ViewerKind::Simulated, kSelectorNames[selector], scanpath_fit.score.sp,
                    toOptional(scanpath_fit.score.d_prime),
                    scanpath_fit.best_map_index ? kMapNames[*scanpath_fit.best_map_index].model : "",
                    scanpath_fit.best_map_score.sp, toOptional(scanpath_fit.best_map_score.d_prime),
                    matchesBestMap(scanpath_fit), scanpath_fit.weights.error_or("")});
      for (int map = 0; map < kMapCount; ++map)
        table.rows.back().push_back(scanpath_fit.weights ? (*scanpath_fit.weights)[map] : Cell());
    }
  }
  return table;
}

Table makeScanpathSummary(std::span<const ImageGroup> groups, Selector selector, std::size_t simulated_subject_count) {
  Table table({"class", "share_matching_or_beating", "a_star_sp", "best_map_sp", columns::kCount, columns::kMissing,
               columns::kSelector, columns::kSimulatedSubjects});
  for (const ImageGroup& group : groups) {
    RunningStatistics matches;
    RunningStatistics a_star;
    RunningStatistics best_map;
    for (const ImageFitData* image : group.images) {
      for (const ImageFitData::ScanpathFit& scanpath_fit : image->scanpath_fits) {
        matches.add(matchesBestMap(scanpath_fit));
        if (!matchesBestMap(scanpath_fit)) continue;
        a_star.add(scanpath_fit.score.sp);
        best_map.add(scanpath_fit.best_map_score.sp);
      }
    }
    table.addRow({group.name, matches.getMean(), a_star.getMean(), best_map.getMean(), matches.getCount(),
                  matches.getMissingCount(), kSelectorNames[selector], simulated_subject_count});
  }
  return table;
}

}  // namespace

CombinationFitReport fitCombination(const ModelContext& context, const Progress& progress) {
  const std::optional<std::size_t> requested = parseFitMethod(context);
  const Selector selector = parseSelector(context.options);
  std::vector<const ViewedImage*> viewed_images;
  for (const ViewedImage& image : context.images) {
    if (!image.scanpaths.empty()) viewed_images.push_back(&image);
  }
  if (viewed_images.empty()) throw Error("there are no scanpaths to fit to; run a subject, or import a dataset");
  const std::vector<ImageFitData> fit_data = parallelMap(
      viewed_images.size(), [&](std::size_t index) { return computeImageFitData(*viewed_images[index], selector); },
      progress.makeSubrange(0, 0.6));
  const std::vector<ImageGroup> groups = crossValidateCombination(fit_data, context, progress.makeSubrange(0.6, 1));

  const std::size_t selected_method = requested.value_or(findBestFitMethod(groups));
  const ExpectedWeights& all_images = groups.front().weights[selected_method];
  if (!all_images) throw Error("the combination cannot be fitted: {}", all_images.error());
  CombinationWeights weights{.fit_method = std::string(kFitMethodTitles.names[selected_method]),
                             .all_images = *all_images,
                             .simulated_subject_count = countSimulatedSubjects(context.images)};
  for (const ImageGroup& group : std::span(groups).subspan(1)) {
    if (const auto& class_weights = group.weights[selected_method]) weights.by_class[group.name] = *class_weights;
  }
  for (const ViewedImage* image : viewed_images) weights.image_hashes.insert(image->stimulus->hash);

  CombinationFitReport report{
      makeScoreTable(groups, selected_method, context, weights.simulated_subject_count), makeWeightTable(weights),
      makeScanpathSummary(groups, selector, weights.simulated_subject_count), makeScanpathTable(fit_data, selector)};
  progress.reportFraction(1);  // Last cancellation point.
  writeCombinationWeightsFile(context.models_directory, weights);
  return report;
}

}  // namespace gazewright::analysis
