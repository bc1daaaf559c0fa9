#include "app/gui/widgets/export_button.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "analysis/tables/table_format.h"
#include "core/base/csv_writer.h"

namespace gazewright::app {
namespace {

constexpr std::size_t kMaxLatexRows = 5000;

// Frees `table` in the background, because a menu action may hold the last reference to a large table.
struct AsyncReleasedExportable : Exportable {
  explicit AsyncReleasedExportable(Exportable content) : Exportable(std::move(content)) {}
  AsyncReleasedExportable(const AsyncReleasedExportable&) = delete;
  AsyncReleasedExportable& operator=(const AsyncReleasedExportable&) = delete;
  ~AsyncReleasedExportable() { releaseInBackground(std::move(table)); }
};

Figure getFigure(const Exportable& content) {
  return content.capture_figure ? content.capture_figure() : content.figure;
}

// Runs the steps that require the GUI thread, and returns a function that runs the rest on any thread.
std::function<std::string()> makeFigureEncoder(const Figure& figure, FigureFormat format) {
  if (!figure.requires_gui_thread) return [=] { return encodeFigure(figure, format); };
  if (format == FigureFormat::Png)
    return [image = rasteriseFigure(figure, kPngExportScale)] { return encodePng(image); };
  return [bytes = encodeFigure(figure, format)] { return bytes; };
}

}  // namespace

ExportButton::ExportButton(Jobs& jobs) : QPushButton("Export"), jobs_(jobs, this) {
  setObjectName("Export");
  setProperty("role", "menu");
  setToolTip("Save or copy what is shown (Ctrl+E)");
  setShortcut(QKeySequence("Ctrl+E"));
  setMenu(new QMenu(this));
  setEnabled(false);
}

void ExportButton::setExportable(Exportable content) {
  // Deletion is deferred, because an action may be blocked in its file dialog.
  for (QAction* action : menu()->actions()) {
    menu()->removeAction(action);
    action->deleteLater();
  }
  const auto shared_content = std::make_shared<const AsyncReleasedExportable>(std::move(content));
  const auto add_save_action = [&](const QString& content_label, const QString& extension) {
    menu()->addAction(QString("%1 as %2…").arg(content_label, extension.toUpper()), this,
                      [=, this] { saveToFile(*shared_content, extension); });
  };
  if (shared_content->figure || shared_content->capture_figure) {
    for (const char* extension : {"svg", "pdf", "png"}) add_save_action("Figure", extension);
    menu()->addAction("Copy figure", this, [=, this] { copyFigure(getFigure(*shared_content)); });
    menu()->addSeparator();
  }
  if (shared_content->table && !shared_content->table->rows.empty()) {
    add_save_action(shared_content->is_matrix ? "Matrix" : "Table", "csv");
    const auto copy_latex = [=, this] {
      QGuiApplication::clipboard()->setText(toQString(analysis::toLatex(*shared_content->table)));
      showStatusMessage(this, "Copied the table. It needs the LaTeX package booktabs.");
    };
    menu()
        ->addAction("Copy as LaTeX", this, copy_latex)
        ->setEnabled(shared_content->table->rows.size() <= kMaxLatexRows);
  }
  setEnabled(!menu()->isEmpty());
}

void ExportButton::saveToFile(const Exportable& content, const QString& extension) {
  std::function<std::string()> encode = [table = content.table] { return toCsv(*table); };
  const Figure figure = extension == "csv" ? Figure() : getFigure(content);
  const Path file = promptForSavePath(this, content.file_stem, extension);
  if (file.empty()) return;
  if (figure) encode = makeFigureEncoder(figure, kFigureFormats.parse(extension.toStdString(), "the format"));
  jobs_.saveFile(file, [encode](const ByteSink& sink, const Progress&) { sink(encode()); });
}

void ExportButton::copyFigure(const Figure& figure) {
  constexpr double kScale = 2;
  const auto on_copied = [this](const QImage& image) {
    QGuiApplication::clipboard()->setImage(image);
    showStatusMessage(this, "Copied the figure.");
  };
  if (figure.requires_gui_thread) return on_copied(rasteriseFigure(figure, kScale));
  jobs_.startJob("Copying", [figure](const Progress&) { return rasteriseFigure(figure, kScale); }, on_copied);
}

}  // namespace gazewright::app
