#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "analysis/metrics/coded_image.h"

namespace gazewright::analysis {

// The scanpath comparisons, which each have a `Metric`, followed by the metrics of a map.
enum class MetricId {
  Sp,
  MpdObject,
  MpdColour,
  MpdShape,
  MpdClass,
  StringEdit,
  ScanMatch,
  ScanMatchOrder,
  Frechet,
  MultiMatch,
  Nss,
  Auc,
  Cc
};
inline constexpr EnumNames<MetricId, 13> kMetricNames{{"sp", "mpd-object", "mpd-colour", "mpd-shape", "mpd-class", "ss",
                                                       "scanmatch", "scanmatch-order", "frechet", "multimatch", "nss",
                                                       "auc", "cc"}};

// Returns nullopt unless `metric` is an MPD.
[[nodiscard]] std::optional<Level> getMpdLevel(MetricId metric);
[[nodiscard]] constexpr MetricId getMpdMetric(Level level) {
  return static_cast<MetricId>(std::to_underlying(MetricId::MpdObject) + std::to_underlying(level));
}

// A comparison of two scanpaths on one image. To add one, add its id and list its function in metric.cpp.
struct Metric {
  // The model scanpath to compare with a subject: its seven best points, or a sample of the subject's length.
  enum class ModelLength { SpPoints, SubjectVisitCount, SubjectFixationCount };
  enum class Kind { Similarity, Distance, AsymmetricSimilarity };
  // One per part; nullopt if undefined.
  using Values = std::array<std::optional<double>, 5>;

  MetricId id;
  Kind kind;
  ModelLength model_length;
  Values (*compare)(const ViewedImage& image, const CodedPath& a, const CodedPath& b);
  std::span<const std::string_view> part_names;  // Empty for a single-valued metric.
  std::string_view name = kMetricNames[id];

  [[nodiscard]] std::span<const std::string_view> getPartNames() const {
    return part_names.empty() ? std::span(&name, 1) : part_names;
  }
};

// One component of a metric, such as "multimatch-vector".
struct MetricPart {
  std::string_view name;
  const Metric* metric = nullptr;
  std::size_t index = 0;
};

[[nodiscard]] std::span<const Metric> getAllMetrics();
[[nodiscard]] std::span<const MetricPart> getAllMetricParts();
// For both, `id` must be a scanpath comparison. getMetricPart() returns its first part.
[[nodiscard]] inline const Metric& getMetric(MetricId id) { return getAllMetrics()[std::to_underlying(id)]; }
[[nodiscard]] const MetricPart& getMetricPart(MetricId id);
// Throws an Error that lists the metrics if `name` is unknown.
[[nodiscard]] const Metric& findMetric(std::string_view name);

}  // namespace gazewright::analysis
