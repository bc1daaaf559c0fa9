#include "app/gui/dialogs/filter_dialogs.h"

#include <QLineEdit>
#include <QSignalBlocker>
#include <algorithm>
#include <ranges>
#include <set>

#include "app/gui/widgets/form.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

constexpr QSize kChoiceListSize(380, 260);

std::vector<std::string> listScreenImages(const Study& study, const analysis::SelectionOptions& options) {
  const analysis::SelectionOptions screen_options{.screen = options.screen};
  std::set<std::string> names(std::from_range, options.images);
  for (const Session& session : study.sessions) {
    for (const Presentation& presentation : session.record.getAllPresentations()) {
      if (screen_options.includesPresentation(session.record.header, presentation)) names.insert(presentation.image);
    }
  }
  std::vector sorted(std::from_range, names);
  std::ranges::stable_sort(sorted, isNaturalLess);
  return sorted;
}

}  // namespace

std::optional<analysis::VariableFilter> promptForFilter(QWidget* parent, std::vector<VariableChoice> choices,
                                                        const analysis::VariableFilter& filter) {
  std::erase_if(choices, [](const VariableChoice& choice) { return !choice.can_filter; });
  if (choices.empty()) return std::nullopt;
  QDialog dialog(parent);
  auto* form = new Form;
  auto* variable_box = form->addEditor("Variable", new QComboBox);
  variable_box->addItems(toQStringList(choices, &VariableChoice::name));
  variable_box->setCurrentIndex(std::max(0, variable_box->findText(toQString(filter.variable))));
  auto* value_list = new CheckList("values");
  value_list->setMinimumSize(kChoiceListSize);
  const auto show_values = [&] {
    const VariableChoice& choice = choices[variable_box->currentIndex()];
    const QSignalBlocker signal_blocker(value_list);
    value_list->clear();
    for (const std::string& value : choice.values) {
      value_list->addEntry(
          value, toQString(value),
          choice.name == filter.variable && std::ranges::contains(filter.values, value) != filter.is_negated);
    }
  };
  show_values();
  QObject::connect(variable_box, &QComboBox::currentIndexChanged, value_list, show_values);
  form->addRow(value_list->makeHeading("Values"));
  form->addRow(value_list);
  form->addRow(makeLabel("Every page, table and report then has only the trials with one of these values.", "caption"));
  const bool is_accepted = execDialog(dialog, "Filter trials", form, "Apply", [&] {
    if (value_list->getCheckedNames().empty()) throw Error("Select at least one value.");
  });
  if (!is_accepted) return std::nullopt;
  return analysis::VariableFilter{choices[variable_box->currentIndex()].name, value_list->getCheckedNames()};
}

std::optional<std::vector<std::string>> promptForImages(QWidget* parent, const Study& study,
                                                        const analysis::SelectionOptions& options) {
  const std::vector<std::string> names = listScreenImages(study, options);
  QDialog dialog(parent);
  auto* form = new Form;
  auto* image_list = new CheckList("chosen images");
  image_list->setMinimumSize(kChoiceListSize);
  for (const std::string& name : names) image_list->addEntry(name, toQString(name), options.hasImage(name));
  auto* pattern_edit = form->addEditor("Select by name", new QLineEdit);
  pattern_edit->setPlaceholderText("Part of the file name");
  QObject::connect(pattern_edit, &QLineEdit::textChanged, image_list, [&](const QString& pattern) {
    const auto is_match = [&](const std::string& name) {
      return toQString(name).contains(pattern, Qt::CaseInsensitive);
    };
    image_list->setCheckedNames({std::from_range, names | std::views::filter(is_match)});
  });
  form->addRow(image_list->makeHeading("Images"));
  form->addRow(image_list);
  const bool is_accepted = execDialog(dialog, "Choose images", form, "Apply", [&] {
    if (!names.empty() && image_list->getCheckedNames().empty()) throw Error("Select at least one image.");
  });
  if (!is_accepted) return std::nullopt;
  std::vector<std::string> checked_names = image_list->getCheckedNames();
  if (checked_names.size() == names.size()) checked_names.clear();
  return checked_names;
}

}  // namespace gazewright::app
