#include "core/io/object_masks.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/storage/images.h"

namespace gazewright::inline core {
namespace {

template <typename Pixel>
std::map<int, PixelMask> extractRegionsByValue(const QImage& mask) {
  std::map<int, PixelMask> regions;
  for (int y = 0; y < mask.height(); ++y) {
    const std::span row(reinterpret_cast<const Pixel*>(mask.constScanLine(y)), mask.width());
    for (auto start = row.begin(); start != row.end();) {
      const auto end = std::find_if(start, row.end(), [value = *start](Pixel pixel) { return pixel != value; });
      if (*start != 0)
        regions[*start].runs.push_back({y, static_cast<int>(start - row.begin()), static_cast<int>(end - start)});
      start = end;
    }
  }
  return regions;
}

std::map<int, PixelMask> readMaskRegions(const Path& file) {
  const QImage mask = readImageUncached(file);
  if (mask.format() == QImage::Format_Grayscale16) return extractRegionsByValue<quint16>(mask);
  if (mask.depth() == 8) return extractRegionsByValue<uchar>(mask);
  if (mask.depth() == 1) return extractRegionsByValue<uchar>(mask.convertToFormat(QImage::Format_Indexed8));
  if (!mask.allGray()) throw Error("{}: the mask is in colour, expected a greyscale or indexed image", file.string());
  return extractRegionsByValue<uchar>(mask.convertToFormat(QImage::Format_Grayscale8));
}

}  // namespace

void applyObjectMask(const Path& mask_file, Stimulus& stimulus) {
  if (const Size size = readImageSize(mask_file); size != stimulus.size_px) {
    throw Error("{}: the mask has {} x {} pixels, but its image has {} x {}", mask_file.string(), size.width,
                size.height, stimulus.size_px.width, stimulus.size_px.height);
  }
  for (Aoi& aoi : stimulus.aois) aoi.region = PixelMask();
  for (auto& [value, region] : readMaskRegions(mask_file)) {
    const std::string name = std::to_string(value);
    const auto found = std::ranges::find(stimulus.aois, name, &Aoi::name);
    (found == stimulus.aois.end() ? stimulus.aois.emplace_back(Aoi{name}) : *found).region = std::move(region);
  }
}

Path getMaskPath(const Path& directory, const Path& image) {
  return directory / "masks" / Path(image).replace_extension(".png");
}

}  // namespace gazewright::inline core
