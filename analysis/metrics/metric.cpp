#include "analysis/metrics/metric.h"

#include "analysis/aoi/aoi_measures.h"
#include "analysis/metrics/frechet.h"
#include "analysis/metrics/multimatch.h"
#include "analysis/metrics/scanmatch.h"
#include "analysis/metrics/sp.h"
#include "analysis/metrics/string_edit.h"

namespace gazewright::analysis {
namespace {

using Values = Metric::Values;

Values compareBySp(const ViewedImage& image, const CodedPath& a, const CodedPath& b) {
  return {computeSp(a.path.fixations, b.path.fixations,
                    a.path.px_per_degree ? *a.path.px_per_degree : requirePxPerDegree(image))};
}

template <Level AtLevel>
Values compareByMpd(const ViewedImage& /*image*/, const CodedPath& a, const CodedPath& b) {
  return {a.markov[AtLevel].computeDistance(b.markov[AtLevel])};
}

Values compareByStringEdit(const ViewedImage& image, const CodedPath& a, const CodedPath& b) {
  const auto make_symbols = [&](const CodedPath& coded) {
    return image.stimulus->aois.empty() ? findGridVisits(coded.path.fixations, image.stimulus->size_px)
                                        : getObjectIndices(coded.visits);
  };
  return {computeStringEditSimilarity(make_symbols(a), make_symbols(b))};
}

// A model without fixation durations uses the subject's mean duration.
Values compareByScanMatch(const ViewedImage& image, const CodedPath& a, const CodedPath& b) {
  const std::vector<Fixation>& subject_fixations = a.path.fixations;
  if (b.path.kind != ViewerKind::Model || computeDwellMs(b.path.fixations)) {
    return {computeScanMatch(subject_fixations, b.path.fixations, image.stimulus->size_px)};
  }
  const auto dwell_ms = computeDwellMs(subject_fixations);
  if (!dwell_ms || subject_fixations.empty()) return {};
  std::vector<Fixation> timed_fixations = b.path.fixations;
  for (Fixation& fixation : timed_fixations)
    fixation.duration_ms = *dwell_ms / static_cast<double>(subject_fixations.size());
  return {computeScanMatch(subject_fixations, timed_fixations, image.stimulus->size_px)};
}

Values compareByScanMatchOrder(const ViewedImage& image, const CodedPath& a, const CodedPath& b) {
  return {computeScanMatch(a.path.fixations, b.path.fixations, image.stimulus->size_px, ScanMatchTiming::OrderOnly)};
}

Values compareByFrechet(const ViewedImage& /*image*/, const CodedPath& a, const CodedPath& b) {
  return {computeFrechetDistancePx(a.path.fixations, b.path.fixations)};
}

Values compareByMultiMatch(const ViewedImage& image, const CodedPath& a, const CodedPath& b) {
  const auto result = computeMultiMatch(a.path.fixations, b.path.fixations, image.stimulus->size_px);
  return result ? Values{result->vector, result->direction, result->length, result->position, result->duration}
                : Values();
}

constexpr std::array<std::string_view, 5> kMultiMatchParts{
    "multimatch-vector", "multimatch-direction", "multimatch-length", "multimatch-position", "multimatch-duration"};

using enum Metric::Kind;
using enum Metric::ModelLength;

// Indexed by MetricId.
constexpr std::array kMetrics{
    Metric{MetricId::Sp, AsymmetricSimilarity, SpPoints, compareBySp},
    Metric{MetricId::MpdObject, Distance, SubjectVisitCount, compareByMpd<Level::Object>},
    Metric{MetricId::MpdColour, Distance, SubjectVisitCount, compareByMpd<Level::Colour>},
    Metric{MetricId::MpdShape, Distance, SubjectVisitCount, compareByMpd<Level::Shape>},
    Metric{MetricId::MpdClass, Distance, SubjectVisitCount, compareByMpd<Level::Class>},
    Metric{MetricId::StringEdit, Similarity, SubjectFixationCount, compareByStringEdit},
    Metric{MetricId::ScanMatch, Similarity, SubjectFixationCount, compareByScanMatch},
    Metric{MetricId::ScanMatchOrder, Similarity, SubjectFixationCount, compareByScanMatchOrder},
    Metric{MetricId::Frechet, Distance, SubjectFixationCount, compareByFrechet},
    Metric{MetricId::MultiMatch, Similarity, SubjectFixationCount, compareByMultiMatch, kMultiMatchParts},
};

}  // namespace

std::optional<Level> getMpdLevel(MetricId metric) {
  if (metric < MetricId::MpdObject || metric > MetricId::MpdClass) return std::nullopt;
  return kLevels[std::to_underlying(metric) - std::to_underlying(MetricId::MpdObject)];
}

std::span<const Metric> getAllMetrics() { return kMetrics; }

std::span<const MetricPart> getAllMetricParts() {
  static const std::vector<MetricPart> parts = [] {
    std::vector<MetricPart> all_parts;
    for (const Metric& metric : kMetrics) {
      for (std::size_t index = 0; index < metric.getPartNames().size(); ++index)
        all_parts.push_back({metric.getPartNames()[index], &metric, index});
    }
    return all_parts;
  }();
  return parts;
}

const MetricPart& getMetricPart(MetricId id) {
  return *std::ranges::find(getAllMetricParts(), &getMetric(id), &MetricPart::metric);
}

const Metric& findMetric(std::string_view name) { return findByName(getAllMetrics(), name, "the metric"); }

}  // namespace gazewright::analysis
