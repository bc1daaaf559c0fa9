#include "analysis/contrasts/contrast_text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <ranges>
#include <vector>

#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

using Sentences = std::vector<std::string>;

constexpr std::size_t kMaxListedCount = 12;

// Uses two decimals, or more to show two significant digits.
std::string formatStatistic(double value) {
  const double magnitude = std::abs(value);
  const int decimal_count =
      magnitude > 1e-9 && magnitude < 0.1 ? 1 - static_cast<int>(std::floor(std::log10(magnitude))) : 2;
  return std::format("{}{:.{}f}", value < -1e-9 ? "−" : "", magnitude, decimal_count);
}

std::string formatDf(double df) { return formatValue(std::round(df * 100) / 100); }

// Joins the first kMaxListedCount of `items`, and counts the others.
std::string formatItemList(const Sentences& items) {
  const std::string text = joinText(items | std::views::take(kMaxListedCount), "; ");
  return items.size() > kMaxListedCount ? std::format("{}; and {} more", text, items.size() - kMaxListedCount) : text;
}

// Returns e.g. "Dwell differed by task".
std::string formatFinding(const ContrastResult& result, FactorSet effect, std::optional<LevelPair> level_pair,
                          double p_value) {
  const FactorialDesign& design = result.design.factorial;
  const bool is_significant = p_value < kSignificanceLevel;
  if (!std::has_single_bit(effect)) {
    return std::format("The {} interaction was {}significant", design.formatEffect(effect),
                       is_significant ? "" : "not ");
  }
  const std::string conditions = level_pair
                                     ? std::format("between {} and {}", design.formatCell(level_pair->first, effect),
                                                   design.formatCell(level_pair->second, effect))
                                     : "by " + design.formatEffect(effect);
  return std::format("{} {} {}", capitaliseText(result.measure_label),
                     is_significant ? "differed" : "did not differ significantly", conditions);
}

void appendModelSentences(const ContrastResult& result, const ModelDetails& details, Sentences& sentences) {
  const FactorialDesign& design = result.design.factorial;
  const bool is_logistic = details.model.family == ModelFamily::Logistic;
  const std::string_view symbol = details.column.unit.symbol;
  const std::string unit = std::format("{}{}", symbol.empty() || details.column.unit == kDegrees ? "" : " ", symbol);
  for (const EffectTest& test : details.model.effects) {
    sentences.push_back(std::format("{}, F({}, {}) = {:.2f}, {}.", formatFinding(result, test.effect, {}, test.p_value),
                                    formatDf(test.numerator_df), formatDf(test.denominator_df), test.f,
                                    formatPValue(test.p_value)));
  }
  Sentences means;
  for (const MeanGroup& group : result.mean_groups) {
    for (const ConditionMean& condition : group.conditions) {
      const auto [low, high] = condition.interval.value_or(std::pair(condition.mean, condition.mean));
      means.push_back(std::format("{}: {}{}, 95% CI [{}, {}]", design.formatCell(means.size(), design.getAllFactors()),
                                  formatStatistic(condition.mean), unit, formatStatistic(low), formatStatistic(high)));
    }
  }
  sentences.push_back(
      std::format("The estimated {} were {}.", is_logistic ? "proportions" : "means", formatItemList(means)));
  if (!result.spec.is_pairwise) return;
  Sentences differences;
  for (const PairwiseComparison& pair : details.model.comparisons) {
    if (pair.p_value >= kSignificanceLevel) continue;
    const ModelEstimate& difference = pair.difference;
    differences.push_back(std::format(
        "{} vs. {} ({} = {}{}, t({}) = {}, {})", design.formatCell(pair.first_index, pair.effect),
        design.formatCell(pair.second_index, pair.effect), is_logistic ? "OR" : "difference",
        formatStatistic(is_logistic ? std::exp(difference.value) : difference.value), unit, formatDf(difference.df),
        formatStatistic(difference.value / difference.standard_error), formatPValue(pair.p_value)));
  }
  sentences.push_back(differences.empty()
                          ? "No pairwise comparison was significant after Holm's correction."
                          : std::format("After Holm's correction, these differed: {}.", formatItemList(differences)));
}

std::string formatClusterExtent(const ContrastResult& result, const Cluster& cluster) {
  if (const auto* course = std::get_if<TimeCourseSummary>(&result.details)) {
    return std::format("from {} to {} ms", formatValue(course->bins.getStartMs(cluster.feature_indices.front())),
                       formatValue(course->bins.getStartMs(cluster.feature_indices.back() + 1)));
  }
  const Box box = std::get<HeatMapDetails>(result.details).computeBoundsPx(cluster);
  return std::format("within x = {:.0f} to {:.0f} px and y = {:.0f} to {:.0f} px", box.left, box.left + box.width,
                     box.top, box.top + box.height);
}

std::string formatClusterSentence(const ContrastResult& result, const PermutationResult& test) {
  const double p_value = test.clusters.empty() ? 1 : test.clusters.front().p_value;
  const std::string finding = formatFinding(result, test.effect, test.level_pair, p_value);
  if (test.clusters.empty()) return finding + ": no cluster exceeded the threshold.";
  if (p_value >= kSignificanceLevel) {
    return std::format("{}, largest cluster mass = {}, {}.", finding, formatStatistic(test.clusters.front().mass),
                       formatPValue(p_value));
  }
  Sentences clusters;
  for (const Cluster& cluster : test.clusters) {
    if (cluster.p_value >= kSignificanceLevel) continue;
    clusters.push_back(std::format("{}, cluster mass = {}, {}", formatClusterExtent(result, cluster),
                                   formatStatistic(cluster.mass), formatPValue(cluster.p_value)));
  }
  return std::format("{}, with {}: {}.", finding, formatCount(clusters.size(), "significant cluster"),
                     formatItemList(clusters));
}

std::string formatTransitionSentences(const ContrastResult& result, const TransitionDetails& details,
                                      const PermutationResult& test, const PermutationTest& overall) {
  std::string text =
      std::format("{}, T = {}, {}.", formatFinding(result, test.effect, test.level_pair, overall.p_value),
                  formatStatistic(overall.statistic), formatPValue(overall.p_value));
  Sentences cells;
  for (std::size_t index = 0; index < test.cells.size(); ++index) {
    if (test.cells[index].p_value < kSignificanceLevel)
      cells.push_back(std::format("{}, {}", details.formatCell(index), formatPValue(test.cells[index].p_value)));
  }
  if (cells.empty() || test.level_pair) return text;
  return std::format("{} The transitions that differed after correction were {}.", text, formatItemList(cells));
}

std::string formatSimilaritySentence(const ContrastResult& result, const PermutationResult& test,
                                     const PermutationTest& overall) {
  return std::format("Scanpaths were {} similar within than between the conditions of {}, difference in {} = {}, {}.",
                     overall.p_value < kSignificanceLevel ? "more" : "not significantly more",
                     formatTestName(result.design.factorial, test), result.measure_label,
                     formatStatistic(overall.statistic), formatPValue(overall.p_value));
}

std::string formatModelMethod(const ContrastResult& result, const ModelDetails& details) {
  const FactorialDesign& design = result.design.factorial;
  std::string formula = std::format("{} ~ {}", details.column.name, design.formatEffect(design.getAllFactors(), " * "));
  for (const VarianceComponent& component : details.model.components)
    formula += std::format(" + (1 | {})", formatRandomTerm(design, component));
  const bool is_mixed = !details.model.components.empty();
  if (details.model.family == ModelFamily::Logistic) {
    return std::format(
        "Logistic {}: {}. Type III Wald F tests, with the denominator degrees of freedom of the design's error terms.",
        is_mixed ? "mixed model by maximum likelihood (Laplace approximation)" : "regression", formula);
  }
  return is_mixed
             ? std::format("Linear mixed model by REML: {}. Type III F tests with Satterthwaite's degrees of freedom.",
                           formula)
             : std::format("Linear model, as each subject has one value: {}. Type III F tests.", formula);
}

std::string formatPermutationMethod(const ContrastResult& result) {
  Sentences schemes;
  for (const PermutationResult& test : result.permutation_tests) {
    if (test.level_pair) continue;
    const std::string units = formatCount(test.unit_count, test.unit == PermutationUnit::Images ? "image" : "subject");
    schemes.push_back(std::format("{}{} for {}",
                                  test.unit == PermutationUnit::ConditionsWithinSubjects ? "conditions within " : "",
                                  units, result.design.factorial.formatEffect(test.effect)));
  }
  std::string method;
  if (const auto* similarity = std::get_if<SimilarityDetails>(&result.details)) {
    method = std::format("One-sided permutation test of the mean within against between conditions, over {}",
                         formatCount(similarity->pair_count, "scanpath pair"));
  } else if (const auto* transitions = std::get_if<TransitionDetails>(&result.details)) {
    method = std::format(
        "Permutation test of the row probabilities in {}. T sums the cells' standardised differences, and single cells "
        "are corrected by the maximum statistic",
        formatCount(transitions->cells.size(), "cell"));
  } else {
    const auto* course = std::get_if<TimeCourseSummary>(&result.details);
    method = std::format(
        "Cluster-mass permutation test (Maris & Oostenveld, 2007) over {}, with clusters of t (two conditions) or F at "
        "p < .05. A cluster's p value does not establish its limits",
        course ? std::format("bins of {} ms from the {}", formatValue(course->bins.bin_ms),
                             kTimeOrigins[course->bins.origin])
               : std::format("each trial's gaze density (Gaussian σ = {}°)", Density::kDefaultSigmaDeg));
  }
  const bool has_pairs =
      std::ranges::any_of(result.permutation_tests, [](const auto& test) { return test.level_pair.has_value(); });
  return std::format("{}. {} permutations of {}.{}", method, result.spec.permutation_count,
                     joinText(schemes, ", and of "),
                     has_pairs ? " Pairs of conditions have Bonferroni's correction." : "");
}

}  // namespace

std::string formatPValue(double p_value) {
  if (p_value < 0.001) return "p < .001";
  if (p_value > 0.999) return "p > .999";
  return "p = " + std::format("{:.3f}", p_value).substr(1);
}

std::string formatRandomTerm(const FactorialDesign& design, const VarianceComponent& component) {
  const std::string unit(kSamplingUnitNames[component.unit]);
  return component.factors == 0 ? unit : unit + ":" + design.formatEffect(component.factors, ":");
}

std::string formatTestName(const FactorialDesign& design, const PermutationResult& test, std::string_view separator) {
  std::string effect = design.formatEffect(test.effect, separator);
  if (!test.level_pair) return effect;
  return std::format("{}: {} - {}", effect, design.formatCell(test.level_pair->first, test.effect),
                     design.formatCell(test.level_pair->second, test.effect));
}

std::string capitaliseText(std::string text) {
  if (!text.empty() && text.front() >= 'a' && text.front() <= 'z') text.front() += 'A' - 'a';
  return text;
}

std::string formatApaText(const ContrastResult& result) {
  Sentences sentences;
  if (result.is_simulated) sentences.emplace_back("These data include simulated subjects.");
  if (const auto* model = std::get_if<ModelDetails>(&result.details)) appendModelSentences(result, *model, sentences);
  for (const PermutationResult& test : result.permutation_tests) {
    if (!test.overall) {
      sentences.push_back(formatClusterSentence(result, test));
    } else if (const auto* transitions = std::get_if<TransitionDetails>(&result.details)) {
      sentences.push_back(formatTransitionSentences(result, *transitions, test, *test.overall));
    } else {
      sentences.push_back(formatSimilaritySentence(result, test, *test.overall));
    }
  }
  return joinText(sentences, " ");
}

std::string formatMethodText(const ContrastResult& result) {
  const FactorialDesign& design = result.design.factorial;
  const ContrastKind kind = result.spec.getKind();
  const std::string subjects = formatCount(result.design.subjects.size(), "subject");
  const std::string data =
      kind == ContrastKind::DPrime || kind == ContrastKind::Criterion
          ? std::format("One value per subject and condition, with the log-linear correction, from {}", subjects)
          : std::format("{} from {} and {}", formatCount(design.getTrials().size(), "trial"), subjects,
                        formatCount(result.design.images.size(), "image"));
  const auto roles = std::views::iota(0UZ, design.getFactors().size()) |
                     std::views::transform([&](std::size_t factor) { return design.formatFactorRole(factor); });
  const auto* model = std::get_if<ModelDetails>(&result.details);
  return std::format("{} {}; {}.", model ? formatModelMethod(result, *model) : formatPermutationMethod(result), data,
                     joinText(roles, "; "));
}

}  // namespace gazewright::analysis
