#include "core/io/import/display_resolver.h"

#include <QCryptographicHash>
#include <QPainter>
#include <QRegularExpression>

#include "core/base/text.h"
#include "core/geometry/region_transform.h"
#include "core/io/readers/data_viewer_messages.h"
#include "core/storage/images.h"

namespace gazewright::inline core {
namespace {

QRect toRect(const Placement& placement) {
  return {placement.left_px, placement.top_px, placement.displayed_px.width, placement.displayed_px.height};
}

// Returns an empty string for an empty `text`.
std::string computeShortHash(const std::string& text) {
  if (text.empty()) return {};
  return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha1)
      .toHex()
      .left(8)
      .toStdString();
}

std::string getImageStem(const std::string& name) {
  const Path file_name = resolveReferencedPath({}, name).filename();
  return hasImageExtension(name) ? file_name.stem() : file_name;
}

// Returns `text` as a portable file stem. A long stem is truncated, with a hash suffix to keep it unique.
std::string sanitizeFileStem(const std::string& text) {
  constexpr qsizetype kMaxStemLength = 48;
  static const QRegularExpression invalid_characters(R"([\x00-\x1f/\\:*?"<>|]|^\.)");
  const QString stem = QString::fromStdString(text).replace(invalid_characters, "_");
  if (stem.size() <= kMaxStemLength) return stem.toStdString();
  return stem.left(kMaxStemLength).toStdString() + '-' + computeShortHash(stem.toStdString());
}

}  // namespace

bool ScreenComposition::isSingleImage() const {
  if (layers.size() != 1) return false;
  const QRectF bounds = QRectF(toRect(layers.front().placement)).adjusted(-2, -2, 2, 2);
  return std::ranges::all_of(aois, [&](const Aoi& aoi) {
    return std::ranges::all_of(toPolygons(aoi.region).front().vertices,
                               [&](Point corner) { return bounds.contains(corner.x, corner.y); });
  });
}

Placement ScreenComposition::getPlacement() const {
  return isSingleImage() ? layers.front().placement : Placement::fitToScreen(screen_px, screen_px);
}

std::vector<Aoi> ScreenComposition::computeStimulusAois() const {
  const Placement placement = getPlacement();
  std::vector<Aoi> transformed = aois;
  const Box screen_box{1.0 * placement.left_px, 1.0 * placement.top_px, 1.0 * placement.displayed_px.width,
                       1.0 * placement.displayed_px.height};
  for (Aoi& aoi : transformed) aoi.region = rescaleRegion(aoi.region, screen_box, toBox(placement.image_px));
  return transformed;
}

QImage ScreenComposition::renderScreen() const {
  QImage screen(screen_px.width, screen_px.height, QImage::Format_RGB32);
  screen.fill(QColor::fromRgb(background_rgb));
  QPainter painter(&screen);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  for (const Layer& layer : layers) painter.drawImage(toRect(layer.placement), readImageWithAlpha(layer.file));
  painter.end();
  return screen;
}

DisplayResolver::DisplayResolver(const RecordingFile& file, const ImportOptions& options,
                                 const Path& study_stimuli_directory)
    : locator_(file, options.image_directory, study_stimuli_directory),
      default_placement_mode_(options.placement_mode) {}

void DisplayResolver::selectRecording(const Recording& recording, std::span<const SubjectIdFilter::Id> subject_ids) {
  std::set<std::string> stems;
  std::set<std::string> directories;
  std::set<std::string> aoi_names;
  for (const std::string& name : collectImageNames(recording)) {
    stems.insert(getImageStem(name));
    directories.insert(locator_.getSourceDirectory(name) + '/');
  }
  for (const RecordedTrial& trial : recording.trials)
    aoi_names.insert_range(trial.aois | std::views::transform(&Aoi::name));
  stem_filter_ = {subject_ids, stems};
  directory_filter_ = {subject_ids, directories};
  aoi_filter_ = {subject_ids, aoi_names};
}

std::string DisplayResolver::filterStem(const std::string& stem) const {
  const std::string filtered_stem = stem_filter_.removeIds(stem);
  return filtered_stem.empty() ? "image" : filtered_stem;
}

std::vector<Aoi> DisplayResolver::filterAoiNames(std::vector<Aoi> aois) const {
  std::set<std::string> names;
  for (Aoi& aoi : aois) {
    const std::string name = aoi_filter_.removeIds(aoi.name);
    aoi.name = findUnusedName(name.empty() ? "area" : name, "-",
                              [&](const std::string& candidate) { return names.insert(candidate).second; });
    aoi.object_class = aoi_filter_.removeIds(aoi.object_class);
  }
  return aois;
}

Placement DisplayResolver::computePlacement(const DisplayedImage& image, Size image_px, Size screen_px) {
  using Anchor = DisplayedImage::Anchor;
  const auto make_from_corner = [&](Point corner, Size displayed_size_px) {
    const auto floor_to_int = [](double px) { return static_cast<int>(std::floor(std::clamp(px, -1e6, 1e6))); };
    return Placement{floor_to_int(corner.x), floor_to_int(corner.y), displayed_size_px, image_px};
  };
  const auto make_from_centre = [&](Point centre, Size displayed_size_px) {
    return make_from_corner(centre - Point{displayed_size_px.width / 2.0, displayed_size_px.height / 2.0},
                            displayed_size_px);
  };
  if (image.anchor == Anchor::TopLeft) return make_from_corner(image.anchor_px, image.size_px.value_or(image_px));
  if (image.anchor == Anchor::Centre) return make_from_centre(image.anchor_px, image.size_px.value_or(image_px));
  if (image.anchor == Anchor::Fill || default_placement_mode_ == ImagePlacementMode::Fill)
    return make_from_corner({}, screen_px);
  if (default_placement_mode_ == ImagePlacementMode::TopLeft) return make_from_corner({}, image_px);
  if (default_placement_mode_ == ImagePlacementMode::Centre)
    return make_from_centre({screen_px.width / 2.0, screen_px.height / 2.0}, image_px);
  // All placement modes are equivalent if `image_px` equals `screen_px`.
  if (default_placement_mode_ == ImagePlacementMode::Unknown && image_px != screen_px)
    images_without_placement_.insert(image.name);
  return Placement::fitToScreen(image_px, screen_px);
}

ScreenComposition DisplayResolver::resolveDisplay(const RecordedTrial& trial, const std::string& trial_label,
                                                  const RecordedDisplay& display, Size screen_px) {
  ScreenComposition composition{{}, screen_px, display.background_rgb, {}, filterAoiNames(trial.aois)};
  std::vector<std::string> stems;
  std::string directories;
  for (const DisplayedImage& image : display.images) {
    stems.push_back(filterStem(getImageStem(image.name)));
    std::string directory = locator_.getSourceDirectory(image.name);
    if (!directory.empty()) directory = directory_filter_.removeIds(std::format("{}/", directory));
    directories += directory;
    const auto file = locator_.findFile(image.name, computeShortHash(directory));
    if (!file) {
      missing_images_.insert(image.name);
      composition.has_missing_image = true;
      continue;
    }
    if (!size_cache_.contains(*file)) size_cache_[*file] = readImageSize(*file);
    const Placement placement = computePlacement(image, size_cache_.at(*file), screen_px);
    // An opaque image that covers all earlier layers replaces them, even without a CLEAR message.
    const QRect covered_rect = toRect(placement);
    if (std::ranges::all_of(composition.layers,
                            [&](const auto& layer) { return covered_rect.contains(toRect(layer.placement)); }) &&
        composition.layers.size() + 1 == stems.size() &&
        (composition.layers.empty() || !readImageWithAlpha(*file).hasAlphaChannel())) {
      composition.layers.clear();
      stems = {stems.back()};
      directories = directory;
    }
    composition.layers.push_back({*file, placement, filterStem(file->stem())});
  }
  composition.stem = sanitizeFileStem(stems.empty() ? "trial-" + trial_label : joinText(stems, "+"));
  composition.source_directory_hash = computeShortHash(directories);
  return composition;
}

}  // namespace gazewright::inline core
