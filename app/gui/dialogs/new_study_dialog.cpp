#include <QSignalBlocker>
#include <array>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/design/trial_table.h"
#include "app/gui/dialogs/screen_fields.h"
#include "app/gui/dialogs/study_dialogs.h"
#include "app/gui/run/monitors.h"
#include "core/base/csv_reader.h"
#include "core/storage/study_files.h"
#include "experiment/design/study_templates.h"

namespace gazewright::app {
namespace {

struct TemplateDescription {
  const char* title;
  const char* summary;
};

// In the order of StudyTemplate.
constexpr std::array<TemplateDescription, experiment::kStudyTemplates.names.size()> kTemplateDescriptions{
    {{"Change detection", "Faisal et al. (1999): scene A, a distractor, then scene B until the subject presses."},
     {"Flicker", "Two scenes alternate, with a blank between them, until the subject answers."},
     {"Visual search", "The subject searches a scene for a target object."},
     {"Free viewing", "One image per trial, for a fixed time."}}};

template <typename Number>
std::vector<Number> parseFactorLevels(const std::string& text, std::string_view field_name) {
  std::vector<Number> levels;
  for (const std::string& entry : splitEntries(text)) {
    const std::optional<double> number = parseNumber(entry);
    if (!number || !(std::abs(*number) < 1e6) || static_cast<Number>(*number) != *number)
      throw Error("{} has \"{}\", expected {}numbers separated by commas", field_name, entry,
                  std::integral<Number> ? "whole " : "");
    levels.push_back(static_cast<Number>(*number));
  }
  return levels;
}

}  // namespace

std::optional<NewStudyRequest> promptForNewStudy(QWidget* parent) {
  NewStudyRequest request{findUnusedDirectory("Breakfast study"),
                          {.screen = estimateScreenGeometry(*getDefaultSubjectMonitor(), std::nullopt)}};
  std::string set_sizes_text;
  std::string eccentricities_text;
  QDialog dialog(parent);
  auto* form = new Form;
  form->addDirectoryField("Folder", request.directory, "An empty folder for the study");
  QLabel* summary_label = makeLabel(kTemplateDescriptions[0].summary, "caption");
  summary_label->setWordWrap(false);
  form->addChoiceField("Template", toQStringList(kTemplateDescriptions, &TemplateDescription::title), 0,
                       [&](int index) {
                         request.study_template = static_cast<experiment::StudyTemplate>(index);
                         summary_label->setText(kTemplateDescriptions.at(index).summary);
                       });
  form->addRow("", summary_label);
  form->addChoiceField("Language for subjects", {"English", "Deutsch"}, 0,
                       [&](int index) { request.language = static_cast<Language>(index); });
  form->addHeading("Generated breakfast scenes");
  const QCheckBox* custom_images_box = form->addBoolField("None: I will add my own images", request.is_empty);
  QDoubleSpinBox* pair_count_editor =
      form->addNumberField("Scene pairs", request.options.pair_count, {1, experiment::NewStudyOptions::kMaxPairCount});
  QLineEdit* set_sizes_edit = form->addTextField("Set sizes", set_sizes_text);
  set_sizes_edit->setPlaceholderText("Not varied. For example: 4, 8, 12");
  QLineEdit* eccentricities_edit = form->addTextField("Eccentricities of the change (°)", eccentricities_text);
  eccentricities_edit->setPlaceholderText("Not varied. For example: 4, 10");
  QLabel* balance_label = makeLabel("", "warning");
  form->addRow("", balance_label);
  form->setRowVisible(balance_label, false);
  QWidget* seed_editor = form->addNumberField("Seed", request.options.seed, {0, 1e9});
  for (QWidget* editor :
       std::initializer_list<QWidget*>{pair_count_editor, set_sizes_edit, eccentricities_edit, seed_editor})
    QObject::connect(custom_images_box, &QCheckBox::toggled, editor, &QWidget::setDisabled);
  ScreenGeometry& screen = request.options.screen;
  addScreenResolutionFields(*form, screen.size_px.width, screen.size_px.height);
  addScreenDimensionFields(*form, screen);
  const auto parse_factors = [&] {
    experiment::BreakfastFactors factors{parseFactorLevels<int>(set_sizes_text, "Set sizes"),
                                         parseFactorLevels<double>(eccentricities_text, "Eccentricities")};
    factors.validate();
    return factors;
  };
  // Until the user sets the number of pairs, it follows the factors, so that their cells are equal.
  bool is_pair_count_set = false;
  form->on_changed = [&](const QString& label) {
    is_pair_count_set = is_pair_count_set || label == pair_count_editor->objectName();
    experiment::BreakfastFactors factors;
    try {
      factors = parse_factors();
    } catch (const Error&) {
      return;  // The levels are still being typed.
    }
    int& pair_count = request.options.pair_count;
    if (!is_pair_count_set) {
      const QSignalBlocker signal_blocker(pair_count_editor);
      pair_count_editor->setValue(factors.roundUpPairCount(experiment::NewStudyOptions().pair_count));
      pair_count = static_cast<int>(pair_count_editor->value());
    }
    balance_label->setText(QString("Equal cells need a multiple of %1 pairs.").arg(factors.roundUpPairCount(1)));
    form->setRowVisible(balance_label,
                        factors.countCombinations() > 1 && factors.roundUpPairCount(pair_count) != pair_count);
  };
  const auto validate_input = [&] {
    validateViewingDistance(screen.distance_mm, "The distance from the eye");
    requireAbsentOrEmpty({request.directory});
    request.options.factors = request.is_empty ? experiment::BreakfastFactors() : parse_factors();
  };
  return execDialog(dialog, "New study", form, "Create", validate_input) ? std::optional(request) : std::nullopt;
}

}  // namespace gazewright::app
