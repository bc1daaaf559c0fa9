#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QWidget>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "app/controller/study_controller.h"
#include "app/controller/variable_choices.h"

namespace gazewright::app {

// Edits the filters, the images and the split of the controller's options, which all pages share.
class FilterBar final : public QWidget {
 public:
  explicit FilterBar(StudyController& controller);

 private:
  // Lists the study's variables in the background, unless that has been done.
  void loadChoices();
  void showOptions();
  void applyOptions(analysis::AnalysisOptions options);
  // Adds a filter if `filter_index` is nullopt.
  void editFilter(std::optional<std::size_t> filter_index);
  void removeFilter(std::size_t filter_index);
  void editImages();
  void applySplit();

  StudyController* controller_;
  std::weak_ptr<const Study> listed_study_;
  std::vector<VariableChoice> choices_;
  Jobs::Handle choices_job_;
  QBoxLayout* filter_row_;
  QPushButton* add_button_;
  QPushButton* images_button_;
  std::array<QComboBox*, 2> split_boxes_{};
};

}  // namespace gazewright::app
