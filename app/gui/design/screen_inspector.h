#pragma once

#include <QLabel>
#include <QPointer>
#include <QStringList>
#include <QWidget>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "app/controller/design/design_checker.h"
#include "app/gui/design/design_form.h"
#include "app/gui/design/value_box.h"

namespace gazewright::app {

// The properties of one screen. Each takes a literal or a column, and shows its problem below it.
class ScreenInspector final : public QWidget {
 public:
  // `list_aoi_names` returns the AOIs of the screen's images.
  ScreenInspector(DesignDocument& document, const DesignChecker& checker, std::function<QStringList()> list_aoi_names);

  void setScreenIndex(std::size_t screen_index);

 private:
  using Suggestions = std::function<QStringList()>;

  // `key` is that of study.toml, by which a DesignProblem names the field.
  struct Field {
    QString label;
    std::string key;
    QString placeholder;
    Suggestions list_literals;
  };

  void buildForm(Form& form, ProtocolSettings& protocol);
  void addPresetFields(Form& form, ProtocolSettings& protocol);
  void addContentFields(Form& form, ScreenSpec& screen);
  void addSequenceFields(Form& form, ScreenSpec& screen);
  void addResponseFields(Form& form, ScreenSpec& screen);
  void addGazeFields(Form& form, ScreenSpec& screen);

  [[nodiscard]] ValueBox* makeValueBox(Form& form, const Field& field, const QString& text,
                                       const std::function<void(const QString&)>& set_value);
  void addValueField(Form& form, const Field& field, SpecValue& value);
  // Shows an unset value as `unset_text`, and "true" as "yes".
  void addFlagField(Form& form, const Field& field, SpecValue& value, const QString& unset_text);
  template <typename Spec>
  void addToggle(Form& form, const QString& label, const std::string& key, std::optional<Spec> ScreenSpec::* member,
                 const Spec& initial);
  void addProblemRow(Form& form, const std::string& key);
  void editScreen(const QString& undo_text, const std::function<void(ScreenSpec&)>& edit);
  [[nodiscard]] QStringList listImageNames() const;
  void showProblems();

  DesignDocument* document_;
  const DesignChecker* checker_;
  Suggestions list_aoi_names_;
  Suggestions list_image_names_ = [this] { return listImageNames(); };
  std::size_t screen_index_ = 0;
  DesignForm* design_form_;
  QPointer<Form> form_;
  std::map<std::string, QLabel*> problem_labels_;  // Keyed like the fields; "" for the problems of no field.
};

}  // namespace gazewright::app
