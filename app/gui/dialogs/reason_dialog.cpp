#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {

std::optional<std::string> promptForReason(QWidget* parent, const QString& title, const QString& explanation,
                                           const QString& accept_label) {
  QDialog dialog(parent);
  auto* form = new Form;
  form->addRow(makeLabel(explanation, "caption"));
  TrialCorrection correction;
  form->addTextField("Reason", correction.reason)->setMinimumWidth(340);
  const bool is_accepted = execDialog(dialog, title, form, accept_label, [&] { correction.validate(); });
  return is_accepted ? std::optional(correction.reason) : std::nullopt;
}

}  // namespace gazewright::app
