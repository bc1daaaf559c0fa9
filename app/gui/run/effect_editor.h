#pragma once

#include <QBoxLayout>
#include <QStringList>
#include <QWidget>
#include <map>
#include <span>

#include "experiment/simulation/simulated_effects.h"

namespace gazewright::app {

// Rows that each give the virtual subject a known effect of one variable.
class EffectEditor final : public QWidget {
 public:
  // Offers the variables of `trials` and `subjects` that have more than one level, and starts with `effects`.
  EffectEditor(std::span<const Trial> trials, const SubjectTable& subjects,
               const experiment::SimulatedEffects& effects);

  [[nodiscard]] experiment::SimulatedEffects getEffects() const;

 private:
  class EffectRow;

  void addEffectRow(const experiment::SimulatedEffect& effect);

  std::map<QString, QStringList> levels_by_variable_;
  QBoxLayout* row_layout_;
};

}  // namespace gazewright::app
