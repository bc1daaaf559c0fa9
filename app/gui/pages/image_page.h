#pragma once

#include "app/charts/stimulus_views.h"
#include "app/gui/pages/page.h"
#include "app/gui/widgets/figure_view.h"

namespace gazewright::app {

// The current image and viewers. Shared by the pages, so that it persists across page changes.
struct SharedViewState {
  // Names of the checked subjects and models; nullopt until the user changes the default.
  struct ViewerSelection {
    std::optional<std::vector<std::string>> subjects;
    std::optional<std::vector<std::string>> models;
  };

  std::string image_name;
  ViewerSelection single_viewers;  // For views that clutter quickly. Default: one subject per cell, one model.
  ViewerSelection group_viewers;   // Default: all subjects.
  std::shared_ptr<Cache> image_cache = std::make_shared<Cache>(std::size_t{128} << 20);
};

// A page that shows one image at a time, with image and viewer lists on the left.
class ImagePage : public Page {
 public:
  // If `viewer_selection` is null, the page has no viewer lists.
  ImagePage(const QString& title, Jobs& jobs, SharedViewState& view_state,
            SharedViewState::ViewerSelection SharedViewState::* viewer_selection = nullptr);

 protected:
  // Called when the analysis or a control changes, provided that an image is selected.
  virtual void redrawView() = 0;
  void refreshContent() override;
  void showEvent(QShowEvent* event) override;
  // Returns the change callback for the page's controls.
  [[nodiscard]] std::function<void()> makeRedrawCallback();

  // Like `startComputation`, but `work` takes a ViewSource and a Progress.
  template <typename Work, typename Callback>
  void computeView(Work work, Callback on_success) {
    const auto run_work = [source_analysis = getAnalysis(), image_index = getImageIndex(),
                           checked_viewers = getCheckedViewers(), image_cache = view_state_->image_cache,
                           work = std::move(work)](const Progress& progress) {
      return work(ViewSource{*source_analysis, image_index, checked_viewers, *image_cache}, progress);
    };
    startComputation("Computing", run_work, std::move(on_success));
  }

  // Makes the figure of `view` and `table` exportable, named after the image and the page.
  void setExportableView(const FigureView* view, std::shared_ptr<const Table> table = {}, bool is_matrix = false);

  [[nodiscard]] std::size_t getImageIndex() const { return image_list_->currentRow(); }
  // Returns `default_entry` followed by the names of all subjects and models.
  [[nodiscard]] QStringList listViewerEntries(const QString& default_entry) const {
    return QStringList{default_entry} + toQStringList(viewers_, &DisplayedViewer::name);
  }
  [[nodiscard]] const analysis::ViewedImage& getImage() const {
    return getAnalysis()->getSelection().images[getImageIndex()];
  }
  [[nodiscard]] SharedViewState& getViewState() const { return *view_state_; }
  // Returns the layout to the right of the lists.
  [[nodiscard]] QBoxLayout* getContentLayout() const { return content_layout_; }
  void setImageListEnabled(bool enabled) { image_list_->setEnabled(enabled); }

 private:
  [[nodiscard]] DisplayedViewers getCheckedViewers() const;
  void applyViewState();

  SharedViewState* view_state_;
  SharedViewState::ViewerSelection SharedViewState::* viewer_selection_;
  DisplayedViewers viewers_;
  ImageList* image_list_ = new ImageList;
  CheckList* subject_list_ = nullptr;
  CheckList* model_list_ = nullptr;
  QBoxLayout* content_layout_ = new QHBoxLayout;
};

// In the order of analysis::kLevels.
[[nodiscard]] inline QStringList getLevelLabels() { return {"By object", "By colour", "By shape", "By class"}; }

inline constexpr const char* kNoViewerMessage = "Tick a model, or a subject who has a scanpath on this image.";

}  // namespace gazewright::app
