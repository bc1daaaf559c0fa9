#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/cache.h"
#include "core/study/study.h"

namespace gazewright::analysis {

// Selects the trials in which `variable` has one of `values`, or with `is_negated` any other value. A trial without a
// value is never selected.
struct VariableFilter {
  std::string variable;
  std::vector<std::string> values;
  bool is_negated = false;

  // Returns e.g. "task = free, search".
  [[nodiscard]] std::string formatLabel() const;
  friend bool operator==(const VariableFilter&, const VariableFilter&) = default;
};

struct SelectionOptions {
  std::optional<ScreenName> screen;  // nullopt for the main screen of each session.
  bool include_simulated = false;    // Implied if the study has no human subjects.
  // A time window relative to image onset. A fixation counts if it begins inside it, and dwell is clipped to it.
  std::optional<double> from_ms;
  std::optional<double> to_ms;
  std::vector<std::string> subjects;    // Empty for all.
  std::vector<std::string> images;      // File names; empty for all.
  std::vector<VariableFilter> filters;  // A trial must pass all.

  void validate() const;
  [[nodiscard]] bool hasImage(const std::string& name) const;
  // Returns whether `presentation`, of the session with `header`, matches `screen` and `images`.
  [[nodiscard]] bool includesPresentation(const SessionHeader& header, const Presentation& presentation) const;
  [[nodiscard]] bool hasTimeWindow() const { return from_ms > 0 || to_ms; }
  [[nodiscard]] bool isInTimeWindow(double onset_ms) const;
  // Returns e.g. "from 500 ms to 3000 ms", or "" without a time window.
  [[nodiscard]] std::string formatTimeWindow() const;
  // Returns e.g. "task = free; 3 images", or "" without `filters` and `images`.
  [[nodiscard]] std::string formatFilters() const;
};

// The recording that a scanpath comes from.
struct ScanpathSource {
  const Session* session = nullptr;
  const Viewing* viewing = nullptr;
  bool onsets_estimated = false;  // Onsets were missing and are cumulative sums of the durations.
  // The parts inside the time window of the fixations that began before it. They add to dwell, and to no count.
  std::vector<Fixation> carry_over;
};

// An image with its included scanpaths.
struct ViewedImage {
  const Stimulus* stimulus = nullptr;
  std::optional<double> px_per_degree;  // The lower median of the scanpaths' values, which scores use individually.
  double aoi_margin_deg = 0;
  std::vector<Scanpath> scanpaths;      // Excludes the fixation that began before image onset.
  std::vector<ScanpathSource> sources;  // Parallel to `scanpaths`.
  // The pixels per degree at which models are run. Each scanpath's value is within 5% of one.
  std::vector<double> model_scales;

  [[nodiscard]] std::optional<std::size_t> findScanpathIndex(std::string_view viewer_label) const;
  // Returns the element of `model_scales` for `path`, or `px_per_degree` if there is none.
  [[nodiscard]] std::optional<double> findModelScale(const Scanpath& path) const;
};

// One included viewing. It points into a Selection.
struct SelectedViewing {
  const ViewedImage* image = nullptr;
  std::size_t scanpath_index = 0;  // Also into `CodedImage::getSubjectPaths()`.
  std::size_t image_index = 0;     // Into `Selection::images` and `Analysis::getImages()`.

  [[nodiscard]] const Scanpath& getScanpath() const { return image->scanpaths[scanpath_index]; }
  [[nodiscard]] const Session& getSession() const { return *image->sources[scanpath_index].session; }
  [[nodiscard]] const Viewing& getViewing() const { return *image->sources[scanpath_index].viewing; }
  [[nodiscard]] const std::string& getSubject() const { return getSession().record.header.subject; }
};

class VariableLookup;

// The analysed subset of a study. It points into the study, which must outlive it.
struct Selection {
  std::vector<const Session*> sessions;
  std::vector<const Session*> included_sessions;      // Those with an included scanpath.
  std::vector<ViewedImage> images;                    // In natural order of their names.
  std::map<Exclusion, std::size_t> exclusion_counts;  // Excluded viewings by reason.
  std::size_t skipped_simulated_count = 0;            // In sessions.
  std::vector<std::string> warnings;
  const Study* study = nullptr;
  SelectionOptions options;
  std::shared_ptr<const VariableLookup> variable_lookup;  // May be null without `options.filters`.

  // Returns whether `image` and the trial pass `options.images` and `options.filters`. Between trials, `trial_index` is
  // nullopt and `image` is empty.
  [[nodiscard]] bool includesTrial(const Session& session, std::optional<std::size_t> trial_index,
                                   const std::string& image) const;
  // Also tests the screen. An excluded viewing can pass.
  [[nodiscard]] bool includesViewing(const Session& session, const Viewing& viewing) const;
  // Returns the included viewings, by image.
  [[nodiscard]] std::vector<SelectedViewing> listViewings() const;
  // Both count only subjects with an included scanpath.
  [[nodiscard]] std::size_t countSubjects() const;
  [[nodiscard]] std::size_t countSimulatedSubjects() const;
  // Returns whether every image has known pixels per degree.
  [[nodiscard]] bool hasPxPerDegree() const;
  // Returns the viewers' labels in natural order.
  [[nodiscard]] std::vector<std::string> getViewerNames() const;
  [[nodiscard]] bool isSimulated(const std::string& viewer) const;
  // Returns a message on simulated subjects, then `warnings`, then the skipped sessions and excluded viewings.
  [[nodiscard]] std::vector<std::string> formatWarnings() const;
};

// Returns the number of simulated subjects with a scanpath in `images`.
[[nodiscard]] std::size_t countSimulatedSubjects(std::span<const ViewedImage> images);

// Returns the image that `trial` plans for the analysed screen among `screens`, or "" if there is none.
[[nodiscard]] std::string getPlannedImage(const Trial& trial, std::span<const ScreenSpec> screens,
                                          const SelectionOptions& options);

// Returns the indices of the trials that were interrupted before the analysed screen, and so have no viewing in it.
[[nodiscard]] std::vector<std::size_t> findUnshownTrials(const Session& session, const Selection& selection);

// Returns the 1-based position of `viewing` among its trial's presentations of the same screen.
[[nodiscard]] int getDisplayNumber(const Session& session, const Viewing& viewing);

// Throws if `options` names a subject, image, screen or variable that is not in `study`.
// `variable_lookup`, of `study`, is built if it is null and needed.
[[nodiscard]] Selection selectViewings(const Study& study, const SelectionOptions& options,
                                       std::shared_ptr<const VariableLookup> variable_lookup = {});

// Sets each missing onset to the end of the previous fixation, if known. Returns whether any onset was set.
bool estimateOnsets(std::vector<Fixation>& fixations);

// Retains the `fixations` that begin in the time window of `options`, truncated at its end. Returns the parts inside it
// of those that began earlier. With a time window, a fixation without an onset is removed.
std::vector<Fixation> clipToTimeWindow(std::vector<Fixation>& fixations, const SelectionOptions& options);

// Returns a key that covers `image` and its scanpaths, but not its AOIs.
[[nodiscard]] CacheKey computeScanpathsKey(const ViewedImage& image);

// Returns `image.px_per_degree`. Throws an Error that names the option to set if it is unknown.
[[nodiscard]] double requirePxPerDegree(const ViewedImage& image);

}  // namespace gazewright::analysis
