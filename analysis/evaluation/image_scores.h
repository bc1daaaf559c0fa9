#pragma once

#include "analysis/evaluation/model_evaluator.h"

// Scores on one image. Here the subject indices of an Observation index the image's scanpaths.
namespace gazewright::analysis {

using ImageScores = std::vector<Observation>;

[[nodiscard]] ImageScores scoreModel(const Analysis& analysis, std::size_t image_index, const Model& model,
                                     MetricId metric);

// Scores each subject on `image` against each other subject on `other_image`, which may be the same. Scanpaths from a
// different image are rescaled to fit.
[[nodiscard]] ImageScores scoreSubjectPairs(const CodedImage& image, const CodedImage& other_image, MetricId metric);

// Scores each subject against all others pooled: the seven points that cover most of their fixations, or their density.
[[nodiscard]] ImageScores scoreAllOthers(const ViewedImage& image, MetricId metric);

// Returns observations indexed by level, then surrogate kind, then scanpath. If `model` is null, each scanpath is
// compared with the other subjects and weighted by its number of pairs.
[[nodiscard]] ImageScores scoreChance(const Analysis& analysis, std::size_t image_index, const Model* model);

}  // namespace gazewright::analysis
