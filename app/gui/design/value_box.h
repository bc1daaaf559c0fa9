#pragma once

#include <QComboBox>
#include <QStringList>
#include <functional>

namespace gazewright::app {

// A line of text with a list of suggestions, which is filled each time that it opens.
class ValueBox final : public QComboBox {
 public:
  ValueBox(const QString& text, const QString& placeholder, std::function<QStringList()> list_suggestions,
           const std::function<void(const QString&)>& on_edited);

  void showPopup() override;

 private:
  std::function<QStringList()> list_suggestions_;
};

}  // namespace gazewright::app
