#include "tests/app/contrasts/group_study.h"

#include <QImage>
#include <array>
#include <format>
#include <utility>

#include "core/base/csv_writer.h"
#include "core/base/random.h"
#include "core/io/import/import.h"
#include "core/storage/images.h"

namespace gazewright::app {

Path writeGroupStudy(const Path& parent_directory) {
  using Stop = std::pair<Point, double>;
  constexpr Point kFace{70, 70};
  constexpr Point kCup{330, 70};
  constexpr Point kTable{200, 230};
  constexpr std::array kFirstPath{Stop(kFace, 400), Stop(kCup, 200), Stop(kTable, 200), Stop(kCup, 200)};
  constexpr std::array kSecondPath{Stop(kCup, 200), Stop(kTable, 400), Stop(kFace, 200), Stop(kTable, 200)};
  const Path dataset = parent_directory / "dataset";
  Table objects({"image", "object", "category", "left", "top", "width", "height"});
  Table fixations({"image", "subject", "index", "x_px", "y_px", "duration_ms", "group", "set", "cue", "twin"});
  Random random(7);
  for (int image_index = 0; image_index < 8; ++image_index) {
    const std::string name = std::format("{}.png", image_index + 1);
    QImage image(400, 300, QImage::Format_RGB32);
    image.fill(qRgb(30 * image_index, 150, 150));
    writeImage(dataset / "images" / name, image);
    objects.addRow({name, "1", "face", 30, 30, 80, 80});
    objects.addRow({name, "2", "cup", 290, 30, 80, 80});
    for (int subject = 0; subject < 12; ++subject) {
      const bool is_first = subject % 2 == 0;
      for (int index = 0; const auto& [position_px, duration_ms] : is_first ? kFirstPath : kSecondPath) {
        fixations.addRow({name, std::format("s{}", subject + 1), index++, position_px.x + random.sampleUniform(-20, 20),
                          position_px.y + random.sampleUniform(-20, 20),
                          duration_ms + 4 * subject + 3 * image_index - 32 + random.sampleUniform(-40, 40),
                          is_first ? kFirstGroup : kSecondGroup, image_index < 4 ? "a" : "b",
                          (subject / 2 + image_index) % 2 == 0 ? "valid" : "invalid", is_first ? "x" : "y"});
      }
    }
  }
  writeAtomically(dataset / "objects.csv", toCsv(objects));
  writeAtomically(dataset / "fixations.csv", toCsv(fixations));
  importIntoStudy(parent_directory / "study", {&dataset, 1}, {10});
  return parent_directory / "study";
}

}  // namespace gazewright::app
