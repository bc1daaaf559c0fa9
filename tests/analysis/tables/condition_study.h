#pragma once

#include <QImage>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/base/csv_writer.h"
#include "core/io/import/import.h"
#include "core/storage/images.h"

namespace gazewright {

// Imports a dataset without onsets, and returns the study directory. 1.png and 2.png (400 x 300 px, 10 px per degree)
// have the AOIs left and middle (class person) and right (class thing), centred at x = 70, 200 and 330 and y
// = 70. 3.png has only right. The variable `load` is 10 on 1.png and 2 on the others. On every image, the fixations
// are:
//   s1 (task free):              left 100, middle 200, right 300, left 100, background 100 ms
//   s2 (task free):              as s1, but the first lasts 200 ms
//   s3, s4 (task "find, count"): right 200, background 200, right 200, left 200 ms
//   s5 (no task):                as s3
inline Path writeConditionStudy(const Path& parent_directory) {
  constexpr Point kLeft{70, 70};
  constexpr Point kMiddle{200, 70};
  constexpr Point kRight{330, 70};
  constexpr Point kBelow{330, 230};
  const Path dataset = parent_directory / "dataset";
  Table objects({"image", "object", "category", "left", "top", "width", "height"});
  Table fixations({"image", "subject", "index", "x_px", "y_px", "duration_ms", "task", "load"});
  for (const int number : {1, 2, 3}) {
    const std::string name = std::to_string(number) + ".png";
    QImage image(400, 300, QImage::Format_RGB32);
    image.fill(qRgb(60 * number, 150, 150));
    writeImage(dataset / "images" / name, image);
    if (number < 3) {
      objects.addRow({name, "left", "person", 40, 40, 60, 60});
      objects.addRow({name, "middle", "person", 170, 40, 60, 60});
    }
    objects.addRow({name, "right", "thing", 300, 40, 60, 60});
    for (const int subject : {1, 2, 3, 4, 5}) {
      using Steps = std::vector<std::pair<Point, int>>;
      const Steps steps =
          subject <= 2 ? Steps{{kLeft, 100 * subject}, {kMiddle, 200}, {kRight, 300}, {kLeft, 100}, {kBelow, 100}}
                       : Steps{{kRight, 200}, {kBelow, 200}, {kRight, 200}, {kLeft, 200}};
      const char* task = std::array{"free", "free", "find, count", "find, count", ""}.at(subject - 1);
      for (int index = 0; const auto& [position_px, duration_ms] : steps) {
        fixations.addRow({name, "s" + std::to_string(subject), index++, position_px.x, position_px.y, duration_ms, task,
                          number == 1 ? 10 : 2});
      }
    }
  }
  writeAtomically(dataset / "objects.csv", toCsv(objects));
  writeAtomically(dataset / "fixations.csv", toCsv(fixations));
  importIntoStudy(parent_directory / "conditions", {&dataset, 1}, {10});
  return parent_directory / "conditions";
}

}  // namespace gazewright
