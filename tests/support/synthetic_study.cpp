#include "tests/support/synthetic_study.h"

#include <format>

#include "core/base/csv_writer.h"
#include "core/io/import/import.h"
#include "core/storage/images.h"

namespace gazewright {

Path writeSyntheticStudy(const Path& parent_directory) {
  const Path dataset = parent_directory / "dataset";
  Table objects({"image", "object", "category", "colour", "shape", "left", "top", "width", "height"});
  Table fixations({"image", "subject", "index", "x_px", "y_px", "duration_ms"});
  for (int number = 1; number <= 3; ++number) {
    const std::string name = std::format("{}.png", number);
    QImage image(400, 300, QImage::Format_RGB32);
    image.fill(qRgb(60 * number, 150, 150));
    writeImage(dataset / "images" / name, image);
    for (int name_index = 0; name_index < 3; ++name_index) {
      objects.addRow({name, kSpecialCharacterNames[name_index], "square", name_index == 1 ? "blue" : "red", "angular",
                      40 + 130 * name_index, 40, 60, 60});
      int fixation_index = 0;
      for (const int step : {0, 1, 0, 1, 2})
        fixations.addRow({name, kSpecialCharacterNames[name_index], fixation_index++,
                          70 + 130 * ((name_index + step) % 3), 70, 200});
      fixations.addRow({name, kSpecialCharacterNames[name_index], fixation_index, 200, 230, 200});
    }
  }
  writeAtomically(dataset / "objects.csv", toCsv(objects));
  writeAtomically(dataset / "fixations.csv", toCsv(fixations));
  importIntoStudy(parent_directory / "study", {&dataset, 1}, {10});
  return parent_directory / "study";
}

}  // namespace gazewright
