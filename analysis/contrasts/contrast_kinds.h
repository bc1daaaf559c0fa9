#pragma once

#include <functional>
#include <span>

#include "analysis/contrasts/contrast.h"

// The implementations of runContrast(), which has validated `spec` and applied its scope.
namespace gazewright::analysis {

[[nodiscard]] ContrastResult contrastTrialMeasure(const Analysis& analysis, const ContrastSpec& spec,
                                                  const Progress& progress);
[[nodiscard]] ContrastResult contrastDetection(const Analysis& analysis, const ContrastSpec& spec,
                                               const Progress& progress);
[[nodiscard]] ContrastResult contrastTransitions(const Analysis& analysis, const ContrastSpec& spec,
                                                 const Progress& progress);
[[nodiscard]] ContrastResult contrastTimeCourses(const Analysis& analysis, const ContrastSpec& spec,
                                                 const Progress& progress);
[[nodiscard]] ContrastResult contrastHeatMaps(const Analysis& analysis, const ContrastSpec& spec,
                                              const Progress& progress);
[[nodiscard]] ContrastResult contrastSimilarity(const Analysis& analysis, const ContrastSpec& spec,
                                                const Progress& progress);

// Runs the implementation for the kind of `spec` on the selected viewings.
[[nodiscard]] ContrastResult runOnSelection(const Analysis& analysis, const ContrastSpec& spec,
                                            const Progress& progress);
// Like runOnSelection, but a measure of the whole trial, such as rt_ms, also covers trials whose screen has no image.
[[nodiscard]] ContrastResult runOnAllTrials(const Analysis& analysis, const ContrastSpec& spec,
                                            const Progress& progress);

// Returns a result that has only `spec` and the design of `viewings`.
[[nodiscard]] ContrastResult startContrast(const Analysis& analysis, const ContrastSpec& spec,
                                           std::span<const SelectedViewing> viewings);

// Runs one test, and writes its statistics and p values to `test`.
using PermutationRunner = std::function<void(const PermutationPlan& plan, const PermutationOptions& options,
                                             const Progress& progress, PermutationResult& test)>;

// Fills `result.permutation_tests` with each effect, and with each pair of levels if the spec asks for them. A test
// that throws an Error becomes a warning, unless all do.
void runPermutationTests(ContrastResult& result, std::uint64_t seed, const PermutationRunner& run_test,
                         const Progress& progress);

// Returns `path` with its fixations moved from an image of `from_px` to the same relative positions in one of `to_px`.
[[nodiscard]] Scanpath rescaleScanpath(Scanpath path, Size from_px, Size to_px);

}  // namespace gazewright::analysis
