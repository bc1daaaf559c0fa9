#include "app/gui/design/screen_inspector.h"

#include <QDir>
#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "app/controller/design/screen_edits.h"
#include "app/controller/design/trial_table.h"
#include "core/study/resolved_screen.h"

namespace gazewright::app {
namespace {

enum class ImageMode { None, Single, Sequence };
enum class ResponseMode { None, Keys, Mouse, Rating };

ImageMode getImageMode(const ScreenSpec& screen) {
  if (!screen.images.empty()) return ImageMode::Sequence;
  return screen.image.empty() ? ImageMode::None : ImageMode::Single;
}

void setImageMode(ScreenSpec& screen, ImageMode mode) {
  const SpecValue first_image = screen.images.empty() ? screen.image : screen.images.front();
  screen.image.clear();
  screen.images.clear();
  screen.image_durations_ms.clear();
  if (mode == ImageMode::Single) screen.image = first_image.empty() ? "$image" : first_image;
  if (mode != ImageMode::Sequence) return;
  const ScreenSpec flicker = makeScreen(ScreenKind::Flicker, Language::English);
  screen.images = flicker.images;
  screen.image_durations_ms = flicker.image_durations_ms;
  if (!first_image.empty()) screen.images.front() = first_image;
}

ResponseMode getResponseMode(const ScreenSpec& screen) {
  if (!screen.rating.empty()) return ResponseMode::Rating;
  if (!screen.keys.empty()) return ResponseMode::Keys;
  return screen.mouse.empty() ? ResponseMode::None : ResponseMode::Mouse;
}

void setResponseMode(ScreenSpec& screen, ResponseMode mode) {
  screen.keys = mode == ResponseMode::Keys ? std::vector<SpecValue>{"y", "n"} : std::vector<SpecValue>();
  screen.mouse = mode == ResponseMode::Mouse ? kPressResponse : "";
  screen.rating = mode == ResponseMode::Rating ? "5" : "";
  screen.rating_labels.clear();
  for (SpecValue* value : {&screen.correct, &screen.yes_key}) value->clear();
  if (mode == ResponseMode::None) screen.response_marker.clear();
}

// Gives each image of the sequence a duration of its own.
void expandImageDurations(ScreenSpec& screen) {
  const SpecValue last_duration = screen.image_durations_ms.empty() ? "" : screen.image_durations_ms.back();
  screen.image_durations_ms.resize(screen.images.size(), last_duration);
}

std::function<QStringList()> suggest(const QStringList& literals) {
  return [literals] { return literals; };
}

}  // namespace

ScreenInspector::ScreenInspector(DesignDocument& document, const DesignChecker& checker,
                                 std::function<QStringList()> list_aoi_names)
    : document_(&document),
      checker_(&checker),
      list_aoi_names_(std::move(list_aoi_names)),
      design_form_(
          new DesignForm(document, [this](Form& form, StudySettings& draft) { buildForm(form, draft.protocol); })) {
  setObjectName("inspector");
  setLayout(makeColumn({design_form_}));
  layout()->setContentsMargins(0, 0, 0, 0);
  connect(checker_, &DesignChecker::reportChanged, this, [this] { showProblems(); });
}

void ScreenInspector::setScreenIndex(std::size_t screen_index) {
  if (std::exchange(screen_index_, screen_index) != screen_index) design_form_->rebuildForm();
}

void ScreenInspector::buildForm(Form& form, ProtocolSettings& protocol) {
  form_ = &form;
  problem_labels_.clear();
  if (screen_index_ >= protocol.getScreens().size()) return;
  addProblemRow(form, "");
  if (protocol.task != Task::Custom) {
    addPresetFields(form, protocol);
    return showProblems();
  }
  ScreenSpec& screen = protocol.screens[screen_index_];
  auto* name_edit = form.addEditor("Name", new QLineEdit(toQString(screen.name.getText())));
  connect(name_edit, &QLineEdit::textChanged, &form, [&form, &protocol, index = screen_index_](const QString& name) {
    renameScreen(protocol, index, name.trimmed().toStdString());
    form.on_changed("Name");
  });
  addProblemRow(form, "name");
  addValueField(form, {"Duration or timeout (ms)", "duration_ms", "no timeout"}, screen.duration_ms);
  addFlagField(form, {"Shown", "show_if"}, screen.show_if, "always");
  addContentFields(form, screen);
  addResponseFields(form, screen);
  addGazeFields(form, screen);
  form.addHeading("Markers");
  addValueField(form, {"At the onset", "marker", "1 to 255"}, screen.marker);
  if (screen.takesResponse())
    addValueField(form, {"At the response", "response_marker", "1 to 255"}, screen.response_marker);
  showProblems();
}

void ScreenInspector::addPresetFields(Form& form, ProtocolSettings& protocol) {
  const std::array durations_ms{&protocol.memorize_ms, &protocol.distractor_ms, &protocol.search_ms};
  const bool is_search = screen_index_ == durations_ms.size() - 1;
  form.addNumberField(is_search ? "Timeout" : "Duration", *durations_ms.at(screen_index_), {0.05, 3600, " s", 2, 1000});
  if (is_search) form.addBoolField("After the press, click the change on a mask", protocol.locate_change);
  form.addRow(makeLabel(
      "A preset has fixed screens. Customise them to add keys, ratings, flicker, feedback or gaze-contingent displays.",
      "caption"));
  const auto customise = [this] {
    applyProtocolEdit(this, *document_, "customising the screens", std::bind_back(setTask, Task::Custom));
  };
  form.addRow(makeRow({makeButton("Customise the screens", customise), kStretch}));
}

void ScreenInspector::addContentFields(Form& form, ScreenSpec& screen) {
  form.addHeading("Content");
  const ImageMode mode = getImageMode(screen);
  form.addChoiceField("Images", {"None", "One image", "Repeating sequence (flicker)"}, std::to_underlying(mode),
                      [this](int index) {
                        editScreen("changing the images", std::bind_back(setImageMode, static_cast<ImageMode>(index)));
                      });
  if (mode == ImageMode::Single) addValueField(form, {"Image", "image", "", list_image_names_}, screen.image);
  if (mode == ImageMode::Sequence) addSequenceFields(form, screen);
  form.addMultilineField("Text", screen.text, screen.text.empty() ? 2 : 3)
      ->setPlaceholderText("Any script. ${name} inserts the trial's value of a column.");
  addProblemRow(form, "text");
  addFlagField(form, {"Fixation cross", "cross"}, screen.cross, "no");
  addFlagField(form, {"Feedback", "feedback"}, screen.feedback, "no");
  if (screen.feedback.empty() && screen.feedback_for.empty()) return;
  const auto list_earlier_screens = [this] {
    return toQStringList(document_->getProtocol().screens | std::views::take(screen_index_),
                         [](const ScreenSpec& earlier) { return earlier.name.getText(); });
  };
  addValueField(form, {"Feedback for", "feedback_for", "the last scored screen", list_earlier_screens},
                screen.feedback_for);
}

void ScreenInspector::addSequenceFields(Form& form, ScreenSpec& screen) {
  expandImageDurations(screen);
  for (std::size_t index = 0; index < screen.images.size(); ++index) {
    const QString label = QString("Image %1").arg(index + 1);
    const auto make_box = [&](const Field& field, SpecValue& value) {
      return makeValueBox(form, field, toQString(value), [&value](const QString& text) { value = text.toStdString(); });
    };
    const auto remove_image = [index](ScreenSpec& edited) {
      expandImageDurations(edited);
      for (auto* values : {&edited.images, &edited.image_durations_ms})
        values->erase(values->begin() + static_cast<std::ptrdiff_t>(index));
    };
    QPushButton* remove_button =
        makeButton("✕", [this, remove_image] { editScreen("removing an image", remove_image); }, "link");
    remove_button->setToolTip("Remove this image from the sequence");
    remove_button->setAccessibleName("Remove " + label);
    form.addRow(makeRow({makeLabel(QString("%1.").arg(index + 1), "caption"),
                         {make_box({label, "images", "blank", list_image_names_}, screen.images[index]), 5},
                         {make_box({label + " duration"}, screen.image_durations_ms[index]), 3},
                         makeLabel("ms", "caption"),
                         remove_button},
                        6));
  }
  const auto add_image = [](ScreenSpec& edited) {
    if (edited.images.size() < ScreenSpec::kMaxImageCount) edited.images.emplace_back();
    expandImageDurations(edited);
  };
  form.addRow(
      "", makeButton(
              "Add an image to the sequence", [this, add_image] { editScreen("adding an image", add_image); }, "link"));
  for (const char* key : {"images", "image_durations_ms"}) addProblemRow(form, key);
}

void ScreenInspector::addResponseFields(Form& form, ScreenSpec& screen) {
  form.addHeading("Response");
  const ResponseMode mode = getResponseMode(screen);
  form.addChoiceField(
      "Response", {"None", "Keys", "Mouse", "Rating scale"}, std::to_underlying(mode), [this](int index) {
        editScreen("changing the response", std::bind_back(setResponseMode, static_cast<ResponseMode>(index)));
      });
  const auto list_keys = [&screen] { return toQStringList(screen.keys); };
  if (!screen.keys.empty()) {
    const Field field{"Keys", "keys", "", suggest({"y n", "j n", "f j", "left right", "space"})};
    form.addRow(field.label,
                makeValueBox(form, field, toQString(formatKeyList(screen.keys)),
                             [&screen](const QString& text) { screen.keys = parseKeyList(text.toStdString()); }));
    addProblemRow(form, field.key);
    addValueField(form, {"Key that means yes", "yes_key", "the first but n", list_keys}, screen.yes_key);
  }
  if (!screen.mouse.empty())
    addValueField(form, {"Mouse", "mouse", "press or click", suggest({"press", "click"})}, screen.mouse);
  if (!screen.rating.empty()) {
    addValueField(form, {"Points", "rating", "2 to 9", suggest({"4", "5", "6", "7", "9"})}, screen.rating);
    const auto labels_text = std::make_shared<std::string>(joinText(screen.rating_labels, "\n"));
    QPlainTextEdit* labels_edit = form.addMultilineField("Labels", *labels_text, 2);
    labels_edit->setPlaceholderText("One line for each end, or for each point");
    connect(labels_edit, &QPlainTextEdit::textChanged, &form, [&form, &screen, labels_text] {
      screen.rating_labels = {std::from_range, trimWhitespace(*labels_text) | std::views::split('\n') |
                                                   std::views::transform(std::ranges::to<std::string>())};
      form.on_changed("Labels");
    });
    addProblemRow(form, "rating_labels");
  }
  if (mode != ResponseMode::None || !screen.correct.empty()) {
    const auto list_answers = [this, &screen, list_keys] {
      QStringList answers = list_keys();
      if (!screen.mouse.empty()) answers = screen.mouse == kPressResponse ? QStringList{"press"} : list_aoi_names_();
      return answers << toQString(kNoResponse);
    };
    addValueField(form, {"Correct answer", "correct", "not scored", list_answers}, screen.correct);
  }
  if (screen.hasImage() || !screen.target.empty())
    addValueField(form, {"Target AOI", "target", "the changed object", list_aoi_names_}, screen.target);
}

void ScreenInspector::addGazeFields(Form& form, ScreenSpec& screen) {
  form.addHeading("Gaze-contingent");
  addToggle(form, "Wait for gaze on the centre or in an AOI", "until_gaze", &ScreenSpec::until_gaze, {});
  if (auto& wait = screen.until_gaze) {
    addValueField(form, {"AOI", "until_gaze.aoi", "the screen's centre", list_aoi_names_}, wait->aoi);
    addValueField(form, {"Radius or margin (°)", "until_gaze.radius_deg", "1.5, or 0 round an AOI"}, wait->radius_deg);
    addValueField(form, {"Hold (ms)", "until_gaze.hold_ms", "300"}, wait->hold_ms);
  }
  addToggle(form, "Change the image during a saccade", "saccade_change", &ScreenSpec::saccade_change,
            {.image = "$scene_b"});
  if (auto& change = screen.saccade_change) {
    addValueField(form, {"Changed image", "saccade_change.image", "", list_image_names_}, change->image);
    addValueField(form, {"Threshold (°/s)", "saccade_change.velocity_deg_s", "100"}, change->velocity_deg_s);
    addValueField(form, {"Not before (ms)", "saccade_change.after_ms", "0"}, change->after_ms);
  }
  const auto add_aperture = [&](const QString& noun, const std::string& key, auto member) {
    addToggle(form, "Moving " + noun.toLower(), key, member, {.radius_deg = "3"});
    if (auto& aperture = screen.*member) {
      addValueField(form, {noun + " radius (°)", key + ".radius_deg"}, aperture->radius_deg);
      addValueField(form, {noun + " fill image", key + ".image", "the background", list_image_names_}, aperture->image);
    }
  };
  add_aperture("Window", "moving_window", &ScreenSpec::moving_window);
  add_aperture("Mask", "moving_mask", &ScreenSpec::moving_mask);
}

ValueBox* ScreenInspector::makeValueBox(Form& form, const Field& field, const QString& text,
                                        const std::function<void(const QString&)>& set_value) {
  const auto list_suggestions = [this, list_literals = field.list_literals] {
    const QStringList columns = toQStringList(listTrialColumns(document_->getProtocol(), document_->getTrials()),
                                              [](const std::string& column) { return '$' + column; });
    const QStringList literals = list_literals ? list_literals() : QStringList();
    constexpr qsizetype kMaxLeadingLiteralCount = 6;
    return literals.size() > kMaxLeadingLiteralCount ? columns + literals : literals + columns;
  };
  auto* box = new ValueBox(text, field.placeholder, list_suggestions,
                           [&form, set_value, label = field.label](const QString& edited) {
                             set_value(edited);
                             form.on_changed(label);
                           });
  box->setObjectName(field.label);
  box->setAccessibleName(field.label);
  box->setToolTip("A value, or $name for the trial's value of that column");
  return box;
}

void ScreenInspector::addValueField(Form& form, const Field& field, SpecValue& value) {
  form.addRow(field.label, makeValueBox(form, field, toQString(value),
                                        [&value](const QString& text) { value = text.toStdString(); }));
  addProblemRow(form, field.key);
}

void ScreenInspector::addFlagField(Form& form, const Field& field, SpecValue& value, const QString& unset_text) {
  const bool is_unset_true = unset_text != "no";
  const QStringList literals{unset_text, is_unset_true ? "no" : "yes"};
  const auto set_value = [&value, unset_text](const QString& text) {
    value = text == unset_text ? "" : text.toStdString();
    if (value == "yes" || value == "no") value = value == "yes" ? "true" : "false";
  };
  QString text = value.empty() ? unset_text : toQString(value);
  if (value == "true" || value == "false") text = value == "true" ? "yes" : "no";
  form.addRow(field.label,
              makeValueBox(form, {field.label, field.key, unset_text, suggest(literals)}, text, set_value));
  addProblemRow(form, field.key);
}

template <typename Spec>
void ScreenInspector::addToggle(Form& form, const QString& label, const std::string& key,
                                std::optional<Spec> ScreenSpec::* member, const Spec& initial) {
  const bool is_set = (document_->getProtocol().screens[screen_index_].*member).has_value();
  form.addRow(makeCheckBox(label, is_set, [=, this](bool is_checked) {
    editScreen(QString("changing “%1”").arg(label),
               [&](ScreenSpec& screen) { screen.*member = is_checked ? std::optional(initial) : std::nullopt; });
  }));
  addProblemRow(form, key);
}

void ScreenInspector::addProblemRow(Form& form, const std::string& key) {
  QLabel* label = makeLabel("", "warning");
  label->setObjectName("problem " + toQString(key));
  form.addRow(label);
  problem_labels_[key] = label;
}

void ScreenInspector::editScreen(const QString& undo_text, const std::function<void(ScreenSpec&)>& edit) {
  applyProtocolEdit(this, *document_, undo_text,
                    [&](ProtocolSettings& protocol) { edit(protocol.screens.at(screen_index_)); });
}

QStringList ScreenInspector::listImageNames() const {
  const QDir directory(pathToQString(document_->getLayout().getStimuliDirectory()));
  return directory.entryList({"*.png", "*.jpg", "*.jpeg", "*.bmp"}, QDir::Files, QDir::Name);
}

void ScreenInspector::showProblems() {
  const std::vector<ScreenSpec> screens = document_->getProtocol().getScreens();
  if (!form_ || screen_index_ >= screens.size()) return;
  std::map<std::string, std::string> messages;
  for (DesignProblem problem : checker_->getReport().problems) {
    if (std::exchange(problem.screen, std::nullopt) != screens[screen_index_].name) continue;
    messages.try_emplace(problem_labels_.contains(problem.key) ? problem.key : "", problem.formatMessage());
  }
  for (const auto& [key, label] : problem_labels_) {
    label->setText(toQString(messages[key]));
    form_->setRowVisible(label, !label->text().isEmpty());
  }
}

}  // namespace gazewright::app
