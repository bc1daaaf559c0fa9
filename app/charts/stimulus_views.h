#pragma once

#include <string>
#include <vector>

#include "analysis/evaluation/heat_map.h"
#include "analysis/evaluation/pairwise_comparison.h"
#include "app/charts/scene.h"

// Views of one image of an analysis. They may read files and run models, so call them off the GUI thread.
// Those of a split analysis have a panel per cell.
namespace gazewright::app {

// A subject or model of an analysis. Its colour is the same in every view.
struct DisplayedViewer {
  std::string name;
  QString label;  // Marks simulated subjects.
  QColor colour;
  bool is_model = false;

  [[nodiscard]] LegendEntry makeLegendEntry() const;
  // A model has a scanpath on every image.
  [[nodiscard]] bool hasScanpath(const analysis::ViewedImage& image) const;
};
using DisplayedViewers = std::vector<DisplayedViewer>;
[[nodiscard]] DisplayedViewers listViewers(const analysis::Analysis& analysis);

// Returns the name of the viewer of `path`, marked if it is a simulated subject.
[[nodiscard]] QString formatViewerLabel(const Scanpath& path);

// Returns the footnote of an exported figure: whether subjects are simulated, the filters and the time window.
[[nodiscard]] QString formatFootnote(const analysis::Analysis& analysis);

struct CellViewers {
  std::size_t cell_index = 0;
  QString title;  // Empty if the analysis is not split.
  DisplayedViewers subjects;
};

// An image of an analysis, and the viewers to show on it.
struct ViewSource {
  const analysis::Analysis& analysis;
  std::size_t image_index;
  DisplayedViewers viewers;
  Cache& image_cache;

  [[nodiscard]] const analysis::ViewedImage& getImage() const { return analysis.getSelection().images[image_index]; }
  [[nodiscard]] Scene makeEmptyScene() const;
  // Returns the cell of the scanpath of `viewer` on the image, or nullopt if it has none, as for a model.
  [[nodiscard]] std::optional<std::size_t> findCellIndex(const DisplayedViewer& viewer) const;
  // Returns the subjects among `viewers` by their cell of the analysis, without empty groups.
  [[nodiscard]] std::vector<CellViewers> groupSubjectsByCell() const;
};

// Maximum number of viewers shown side by side.
inline constexpr std::size_t kMaxPanels = 30;

// If `sp_pair` is given, the Sp points of its viewer b are drawn with their discs, and fixations of its viewer a
// outside them are hollow.
[[nodiscard]] Scene makeScanpathScene(const ViewSource& source, bool side_by_side,
                                      const analysis::PairReport* sp_pair = nullptr);

// Returns the fixations of all subjects as small unconnected dots.
[[nodiscard]] Scene makeFixationScene(const ViewSource& source);

struct HeatView {
  enum class Kind { Heat, Spotlight, Difference };

  Kind kind = Kind::Heat;
  analysis::HeatMapOptions options;
  bool panel_per_subject = false;  // If false, the subjects are pooled.
  std::optional<std::string>
      subtracted_viewer;             // For Difference; nullopt means all hidden subjects, or the first cell.
  bool normalise_per_panel = false;  // Scales each panel to its peak, to compare maps of different spread.
  std::optional<double> scale_max;   // Fixed across images; nullopt means the maximum of all panels.
};
[[nodiscard]] QImage renderDensityOverlay(const analysis::Density& density, const ColourScale& scale);
// Throws Error, naming the required selection, if there is nothing to show.
[[nodiscard]] Scene makeHeatScene(const ViewSource& source, const HeatView& view);

// Returns the AOI transitions of `viewer`, or of all subjects for nullopt. Transitions to or from the background are
// omitted.
[[nodiscard]] Scene makeTransitionScene(const ViewSource& source, const std::optional<std::string>& viewer);

// Returns one bar per viewer, coloured by state. The x axis is time if `use_time_axis`, otherwise the visit index.
[[nodiscard]] Figure makeScarfPlotFigure(const ViewSource& source, analysis::Level level, bool use_time_axis);

}  // namespace gazewright::app
