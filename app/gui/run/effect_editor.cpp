#include "app/gui/run/effect_editor.h"

#include <QDoubleSpinBox>
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "app/gui/widgets/controls.h"
#include "core/base/csv_reader.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

struct EffectField {
  const char* label;
  const char* suffix;
  double default_size;
  double max_size;
  int decimals;
};

// Indexed by EffectMeasure.
constexpr std::array kEffectFields{
    EffectField{"Response time", " ms", 200, 60000, 0}, EffectField{"Accuracy", "", -0.2, 1, 2},
    EffectField{"Dwell on target", " ms", 200, 60000, 0}, EffectField{"Pupil size", " %", 10, 50, 1}};

std::map<QString, QStringList> collectEffectLevels(std::span<const Trial> trials, const SubjectTable& subjects) {
  std::map<std::string, std::set<std::string, decltype([](const std::string& a, const std::string& b) {
                                   return isNaturalLess(a, b);
                                 })>>
      levels;
  const auto add_levels = [&](const Variables& variables) {
    for (const auto& [name, value] : variables) {
      if (!value.empty()) levels[name].insert(value);
    }
  };
  for (const Trial& trial : trials) {
    add_levels(trial.variables);
    add_levels({{"change", trial.findCell("change").value_or("")}});
  }
  for (const SubjectRow& row : subjects.getRows()) add_levels(row.variables);
  std::map<QString, QStringList> levels_by_variable;
  for (const auto& [name, values] : levels) {
    if (values.size() > 1) levels_by_variable[toQString(name)] = toQStringList(values);
  }
  return levels_by_variable;
}

}  // namespace

class EffectEditor::EffectRow final : public QWidget {
 public:
  EffectRow(const std::map<QString, QStringList>& levels_by_variable, const experiment::SimulatedEffect& effect) {
    variable_box_->setObjectName("Effect variable");
    level_box_->setObjectName("Effect level");
    level_box_->setMinimumContentsLength(8);
    measure_box_->setObjectName("Effect measure");
    size_box_->setObjectName("Effect size");
    connect(variable_box_, &QComboBox::currentTextChanged, this, [this, &levels_by_variable](const QString& variable) {
      const QStringList& levels = levels_by_variable.at(variable);
      level_box_->clear();
      for (const QString& level : levels) level_box_->addItem("= " + level, level);
      if (std::ranges::all_of(levels,
                              [](const QString& level) { return parseNumber(level.toStdString()).has_value(); }))
        level_box_->addItem("per unit");
    });
    connect(measure_box_, &QComboBox::currentIndexChanged, this, [this](int index) {
      const EffectField& field = kEffectFields[index];
      size_box_->setDecimals(field.decimals);
      size_box_->setRange(-field.max_size, field.max_size);
      size_box_->setSingleStep(std::abs(field.default_size) / 4);
      size_box_->setSuffix(field.suffix);
      size_box_->setValue(field.default_size);
    });
    for (const auto& entry : levels_by_variable) variable_box_->addItem(entry.first);
    for (const EffectField& field : kEffectFields) measure_box_->addItem(field.label);
    variable_box_->setCurrentText(toQString(effect.variable));
    level_box_->setCurrentIndex(
        std::max(0, effect.level ? level_box_->findData(toQString(*effect.level)) : level_box_->count() - 1));
    measure_box_->setCurrentIndex(std::to_underlying(effect.measure));
    size_box_->setValue(effect.size);
    QPushButton* remove_button = makeButton("Remove", [this] {
      hide();
      deleteLater();
    });
    setLayout(makeRow({variable_box_, level_box_, measure_box_, size_box_, remove_button}, 4));
    layout()->setContentsMargins({});
  }

  [[nodiscard]] experiment::SimulatedEffect getEffect() const {
    const QVariant level = level_box_->currentData();
    return {variable_box_->currentText().toStdString(),
            level.isValid() ? std::optional(level.toString().toStdString()) : std::nullopt,
            static_cast<experiment::EffectMeasure>(measure_box_->currentIndex()), size_box_->value()};
  }

 private:
  QComboBox* variable_box_ = new QComboBox;
  QComboBox* level_box_ = new QComboBox;
  QComboBox* measure_box_ = new QComboBox;
  QDoubleSpinBox* size_box_ = new QDoubleSpinBox;
};

EffectEditor::EffectEditor(std::span<const Trial> trials, const SubjectTable& subjects,
                           const experiment::SimulatedEffects& effects)
    : levels_by_variable_(collectEffectLevels(trials, subjects)), row_layout_(makeColumn({}, 4)) {
  QPushButton* add_button = makeButton("Add an effect", [this] {
    const auto& [variable, levels] = *levels_by_variable_.begin();
    addEffectRow({variable.toStdString(), levels.front().toStdString(), experiment::EffectMeasure::ResponseTime,
                  kEffectFields[0].default_size});
  });
  add_button->setEnabled(!levels_by_variable_.empty());
  add_button->setToolTip("A known effect of a trial or subject variable, for testing the analysis");
  setLayout(makeColumn({row_layout_, makeRow({add_button, kStretch})}, 4));
  layout()->setContentsMargins({});
  for (const experiment::SimulatedEffect& effect : effects) {
    if (!levels_by_variable_.contains(toQString(effect.variable)))
      levels_by_variable_[toQString(effect.variable)] = {toQString(effect.level.value_or("0"))};
    addEffectRow(effect);
  }
}

void EffectEditor::addEffectRow(const experiment::SimulatedEffect& effect) {
  auto* row = new EffectRow(levels_by_variable_, effect);
  row_layout_->addWidget(row);
  row->show();
}

experiment::SimulatedEffects EffectEditor::getEffects() const {
  experiment::SimulatedEffects effects;
  for (const QObject* child : children()) {
    const auto* row = dynamic_cast<const EffectRow*>(child);
    if (row && !row->isHidden()) effects.push_back(row->getEffect());
  }
  return effects;
}

}  // namespace gazewright::app
