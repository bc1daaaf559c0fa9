#include "tests/support/colour_study.h"

#include <QPainter>
#include <format>
#include <numeric>

#include "core/base/random.h"
#include "core/io/import/import.h"
#include "core/storage/images.h"

namespace gazewright {

Path writeColourStudy(const Path& directory) {
  constexpr int kPxPerDegree = 8;
  constexpr int kSpacingPx = 5 * kPxPerDegree;
  const Path dataset = directory / "dataset";
  const std::array colours{QColor(200, 90, 128), QColor(115, 115, 230), QColor(20, 20, 20)};
  std::string images = "image,class\n";
  std::string fixations = "image,subject,index,x_px,y_px\n";
  Random random(1);
  for (int number = 0; number < 8; ++number) {
    const int preferred_colour = number / 4;
    const std::string name = std::format("{}{}.png", "rb"[preferred_colour], number % 4);
    images += std::format("{},{}\n", name, preferred_colour == 0 ? "reds" : "blues");
    std::array<int, 24> grid_cells{};
    std::ranges::iota(grid_cells, 0);
    random.shuffle(grid_cells);
    QImage image(7 * kSpacingPx, 5 * kSpacingPx, QImage::Format_RGB32);
    image.fill(QColor(128, 128, 128));
    QPainter painter(&image);
    painter.setPen(Qt::NoPen);
    for (int disc = 0; disc < 21; ++disc) {
      const QPoint centre = QPoint(grid_cells[disc] % 6 + 1, grid_cells[disc] / 6 + 1) * kSpacingPx;
      painter.setBrush(colours[disc / 7]);
      painter.drawEllipse(centre, 6, 6);
      for (int subject = 0; subject < 3 && disc / 7 == preferred_colour; ++subject) {
        fixations += std::format("{},s{},{},{},{}\n", name, subject, disc, centre.x() + subject, centre.y());
      }
    }
    painter.end();
    writeImage(dataset / "images" / name, image);
  }
  writeAtomically(dataset / "images.csv", images);
  writeAtomically(dataset / "fixations.csv", fixations);
  importIntoStudy(directory / "study", {&dataset, 1}, {kPxPerDegree});
  return directory / "study";
}

}  // namespace gazewright
