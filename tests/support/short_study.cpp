#include "tests/support/short_study.h"

#include <QPainter>
#include <format>

#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"

namespace gazewright {
namespace {

void writeScene(const Path& path, Size size_px, int grey, const std::vector<std::string>& colours) {
  QImage image(size_px.width, size_px.height, QImage::Format_RGB32);
  image.fill(qRgb(grey, grey, grey));
  Stimulus stimulus{path, size_px};
  const int side = size_px.width / 6;
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const QRect square(side / 2 + 2 * side * static_cast<int>(i), (size_px.height - side) / 2, side, side);
    QPainter(&image).fillRect(square, QColor(colours[i].c_str()));
    stimulus.aois.push_back({std::array{"left", "middle", "right"}.at(i), "square", colours[i], "angular",
                             Box{1.0 * square.x(), 1.0 * square.y(), 1.0 * side, 1.0 * side}});
  }
  writeImage(path, image);
  writeAoiFile(stimulus);
}

}  // namespace

StudyLayout writeShortStudy(const Path& directory, const ShortStudyOptions& options) {
  StudyLayout study{directory};
  writeSettings(study, options.settings);
  writeScene(study.getStimuliDirectory() / "grey.png", options.image_px, 128, {});
  std::vector<Trial> trials;
  for (int number = 1; number <= options.trial_count; ++number) {
    const Trial& trial = trials.emplace_back(Trial{number, std::format("{}a.png", number), "grey.png",
                                                   std::format("{}b.png", number), Change::Colour, "right"});
    writeScene(study.getStimuliDirectory() / trial.scene_a, options.image_px, 150 + number % 50,
               {"red", "blue", "red"});
    writeScene(study.getStimuliDirectory() / trial.scene_b, options.image_px, 150 + number % 50,
               {"red", "blue", "lime"});
  }
  writeTrialList(study.getTrialsPath(), trials);
  return study;
}

}  // namespace gazewright
