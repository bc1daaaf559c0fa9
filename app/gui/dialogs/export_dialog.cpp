#include "app/gui/dialogs/study_dialogs.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {
namespace {

QComboBox* addRecordedEyeField(Form& form, std::optional<Eye>& eye) {
  auto* box = form.addEditor("Recorded eye", new QComboBox);
  box->addItems({"Unknown", "Left", "Right"});
  box->setToolTip("For sessions that do not name their eye, such as those of a camera");
  QObject::connect(box, &QComboBox::currentIndexChanged, box, [&eye](int index) {
    eye = std::array<std::optional<Eye>, 3>{std::nullopt, Eye::Left, Eye::Right}.at(index);
  });
  return box;
}

}  // namespace

bool promptForExport(QWidget* parent, ExportRequest& request, analysis::SelectionOptions& selection_options) {
  constexpr EnumNames<ExportRequest::Format, 2> kFormats{
      {"BIDS: samples, events and stimuli", "Plain dataset: images and fixations"}};
  QDialog dialog(parent);
  auto* form = new Form;
  const QComboBox* format_box = form->addEnumField("Format", request.format, kFormats);
  form->addDirectoryField("Folder", request.output_directory, "An empty folder");
  form->addBoolField("Simulated subjects too", selection_options.include_simulated);
  for (QWidget* bids_editor : std::initializer_list<QWidget*>{
           addRecordedEyeField(*form, request.bids_options.recorded_eye),
           form->addBoolField("The subjects' own ids, in place of pseudonyms", request.bids_options.keep_ids),
           form->addBoolField("Variables, messages and the reasons for exclusions", request.bids_options.include_text),
           form->addBoolField("The eye video", request.bids_options.include_video)}) {
    QObject::connect(format_box, &QComboBox::currentIndexChanged, bids_editor, [bids_editor, &request] {
      bids_editor->setEnabled(request.format == ExportRequest::Format::Bids);
    });
  }
  return execDialog(dialog, "Export the study", form, "Export");
}

}  // namespace gazewright::app
