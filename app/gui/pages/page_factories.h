#pragma once

#include <QAction>
#include <QList>
#include <functional>

#include "analysis/evaluation/time_course_options.h"
#include "analysis/models/common/model_id.h"

// Factories for the workspace's pages. Each is defined in the source file of its page class.
namespace gazewright::app {

class Jobs;
class Page;
class StudyEditor;
struct SharedViewState;
using TimeCourseCallback = std::function<void(const analysis::TimeCourseOptions&)>;
using ModelCallback = std::function<void(const analysis::ModelId&, bool is_enabled)>;

// Shows scanpaths of subjects and models, overlaid or side by side. For a pair, it also shows the metrics.
[[nodiscard]] Page* makeScanpathPage(Jobs& jobs, SharedViewState& view_state);
[[nodiscard]] Page* makeReplayPage(Jobs& jobs, SharedViewState& view_state);
[[nodiscard]] Page* makeHeatMapPage(Jobs& jobs, SharedViewState& view_state);
[[nodiscard]] Page* makeSequencePage(Jobs& jobs, SharedViewState& view_state);
// Shows a transition matrix as a heat map, or as arrows over the scene.
[[nodiscard]] Page* makeTransitionPage(Jobs& jobs, SharedViewState& view_state);
// Clicking a cell selects that pair of viewers in `view_state` and calls `open_pair`.
[[nodiscard]] Page* makeSimilarityPage(Jobs& jobs, SharedViewState& view_state, std::function<void()> open_pair);
[[nodiscard]] Page* makeAoiPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor);
// Shows the subject-by-trial grid, with exclusions and drift correction.
[[nodiscard]] Page* makeQualityPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor);
// Edits the subjects' variables, and deletes subjects.
[[nodiscard]] Page* makeSubjectsPage(Jobs& jobs, StudyEditor& editor);
// Shows tables of the recordings and their quality, with sample export and recalibration.
[[nodiscard]] Page* makeRecordingsPage(Jobs& jobs);
// Shows the looks or the pupil size over time. Calls `set_options` when the user changes their options.
[[nodiscard]] Page* makeTimeCoursePage(Jobs& jobs, TimeCourseCallback set_options);
[[nodiscard]] Page* makeChartPage(Jobs& jobs);
// Tests differences between conditions, and keeps the list of those that the report has.
[[nodiscard]] Page* makeStatisticsPage(Jobs& jobs);
[[nodiscard]] Page* makeMpdPage(Jobs& jobs);
[[nodiscard]] Page* makeSpPage(Jobs& jobs);
[[nodiscard]] Page* makeTablesPage(Jobs& jobs);
// Shows each of `share_actions` as a card.
[[nodiscard]] Page* makeSharePage(Jobs& jobs, const QList<QAction*>& share_actions);
[[nodiscard]] Page* makeLeaderboardPage(Jobs& jobs);
// Steps through a run of the `com` model by saccade. Each stage is displayed and can be disabled.
[[nodiscard]] Page* makeComPage(Jobs& jobs);
// Shows an image's 16 conspicuity maps with their scores, a weight mixer, and D' against Sp for the whole study.
[[nodiscard]] Page* makeConspicuityPage(Jobs& jobs);
// Assigns images to classes, fits the `combination` model per class, and shows its weights.
[[nodiscard]] Page* makeCombinationPage(Jobs& jobs);
// Fits the `learned` model, and adds or removes external models. Calls `set_model_enabled` for each added (true) or
// removed (false) model, just before the study is reloaded.
[[nodiscard]] Page* makeLearnedPage(Jobs& jobs, ModelCallback set_model_enabled);

}  // namespace gazewright::app
