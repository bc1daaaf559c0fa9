#include <format>

#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {

std::optional<std::vector<ExclusionRule>> promptForExclusionRules(QWidget* parent, const Study& study,
                                                                  const std::vector<ExclusionRule>& original_rules) {
  std::array<std::optional<double>, kQualityMeasures.names.size()> limits;
  std::array<std::string, limits.size()> reasons;
  for (const ExclusionRule& rule : original_rules) {
    limits[static_cast<std::size_t>(rule.measure)] = rule.limit;
    reasons[static_cast<std::size_t>(rule.measure)] = rule.reason;
  }
  QDialog dialog(parent);
  const std::string caption = std::format(
      "A viewing that breaks a rule is left out, in later recordings too. The protocol's own limit on data loss is "
      "{:g}.",
      study.settings.analysis.max_data_loss);
  auto* grid = new QGridLayout;
  QBoxLayout* column = makeColumn({makeLabel(toQString(caption), "caption"), grid});
  grid->setHorizontalSpacing(16);
  const std::array<std::pair<const char*, Form::Range>, limits.size()> fields{
      {{"Accuracy worse than", {0, 30, "°", 2}},
       {"Precision worse than", {0, 30, "°", 3}},
       {"Data loss above", {0, 1, "", 2}},
       {"Drift above", {0, 30, "°", 2}},
       {"Fewer fixations than", {0, 10000}}}};
  for (std::size_t index = 0; index < limits.size(); ++index) {
    const std::array forms{new Form, new Form};
    for (int column_index = 0; Form* form : forms) grid->addLayout(form, static_cast<int>(index), column_index++);
    forms[0]->addNumberField(fields[index].first, limits[index], fields[index].second, "no rule");
    forms[0]->itemAt(0, QFormLayout::LabelRole)->widget()->setMinimumWidth(150);
    QLineEdit* reason_edit = forms[1]->addTextField("Reason", reasons[index]);
    reason_edit->setMinimumWidth(240);
    reason_edit->setObjectName(toQString(kQualityMeasures.names[index]));
  }
  std::vector<ExclusionRule> rules;
  const bool is_accepted = execDialog(dialog, "Exclusion rules", column, "Apply", [&] {
    rules.clear();
    for (std::size_t index = 0; index < limits.size(); ++index) {
      if (limits[index])
        rules.emplace_back(ExclusionRule{static_cast<QualityMeasure>(index), *limits[index], reasons[index]})
            .validate();
    }
  });
  return is_accepted ? std::optional(rules) : std::nullopt;
}

}  // namespace gazewright::app
