#include "app/gui/widgets/messages.h"

#include <QCoreApplication>
#include <QMessageBox>
#include <QRegularExpression>
#include <QStatusTipEvent>

#include "app/controller/qt_strings.h"
#include "app/controller/status_messages.h"

namespace gazewright::app {

QString escapeToolTip(const QString& text) {
  return text.isEmpty() ? text : QString("<qt>%1</qt>").arg(text.toHtmlEscaped().replace('\n', "<br>"));
}

void showStatusMessage(QWidget* widget, const QString& message) {
  QStatusTipEvent event(message);
  QCoreApplication::sendEvent(widget->window(), &event);
}

void showError(QWidget* parent, const QString& message) {
  if (message.isEmpty()) return;
  // Error messages use the command-line format: a path, a colon, and the cause in lower case.
  static const QRegularExpression message_pattern(R"(^(?:(/.*?): )?([a-z]+ )?(.*)$)",
                                                  QRegularExpression::DotMatchesEverythingOption);
  const QRegularExpressionMatch match = message_pattern.match(message);
  const QString first_word = match.captured(2);
  const QString cause = first_word.left(1).toUpper() + first_word.mid(1) + match.captured(3);
  const QString text = QStringList{cause, match.captured(1)}.join("\n\n").trimmed();
  QMessageBox box(QMessageBox::NoIcon, "Gazewright", text, QMessageBox::Ok, parent);
  box.setTextFormat(Qt::PlainText);
  box.exec();
}

void showWarnings(QWidget* parent, const QString& heading, const std::vector<std::string>& warnings) {
  constexpr std::size_t kMaxVisibleCount = 6;
  if (warnings.empty()) return;
  const QStringList lines =
      QStringList{heading} + toQStringList(truncateLines(warnings, kMaxVisibleCount, "warning"), formatSentence);
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Gazewright", lines.join("\n\n"), QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  if (warnings.size() > kMaxVisibleCount) box->setDetailedText(toQStringList(warnings).join('\n'));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setModal(false);
  box->show();
}

bool runOrShowError(QWidget* parent, const std::function<void()>& operation) {
  try {
    operation();
    return true;
  } catch (const std::exception& error) {
    showError(parent, QString::fromUtf8(error.what()));
    return false;
  }
}

}  // namespace gazewright::app
