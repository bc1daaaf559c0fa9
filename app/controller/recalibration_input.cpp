#include "app/controller/recalibration_input.h"

#include <QRegularExpression>

#include "app/controller/qt_strings.h"
#include "core/base/error.h"

namespace gazewright::app {

std::set<int> parsePointNumbers(std::string_view text) {
  std::set<int> numbers;
  for (const QString& token : toQString(text).split(QRegularExpression("[ ,;]"), Qt::SkipEmptyParts)) {
    bool is_integer = false;
    numbers.insert(token.toInt(&is_integer));
    if (!is_integer) throw Error("point number is \"{}\", expected an integer", token.toStdString());
  }
  return numbers;
}

}  // namespace gazewright::app
