#include "app/controller/design/design_preview.h"

#include <algorithm>
#include <utility>

namespace gazewright::app {
namespace {

ScreenPreview prepareScreenPreview(const DesignPreview& preview, std::size_t screen_index, const Trial& trial) {
  std::vector<ScreenSpec> specs = preview.protocol.getScreens();
  experiment::PreparedScreen screen{resolveScreen(specs, screen_index, trial), trial, preview.protocol.task};
  const bool is_skipped = !screen.spec.is_shown;
  if (is_skipped) {
    for (ScreenSpec& spec : specs) spec.show_if.clear();
    screen.spec = resolveScreen(specs, screen_index, trial);
  }
  for (const std::string& name : screen.spec.listImages()) {
    auto image = preview.stimuli->findPreparedImage(name, preview.geometry.size_px);
    if (!image) throw Error("the image \"{}\" is missing from stimuli/", name);
    screen.images.emplace(name, *std::move(image));
  }
  return {.screen = std::make_shared<const experiment::PreparedScreen>(std::move(screen)), .is_skipped = is_skipped};
}

}  // namespace

ScreenGeometry getPreviewGeometry(const StudySettings& settings) {
  constexpr Size kMaxPreviewPx{1280, 1024};
  ScreenGeometry geometry = settings.screen.value_or(ScreenGeometry());
  if (geometry.size_px.width > kMaxPreviewPx.width)
    geometry.size_px = Placement::fitToScreen(geometry.size_px, kMaxPreviewPx).displayed_px;
  return geometry;
}

DesignPreview prepareDesignPreview(const StudySettings& settings, const Trial& trial,
                                   std::shared_ptr<StimulusCatalogue> stimuli, const Progress& progress) {
  DesignPreview preview{std::move(stimuli), settings.protocol, getPreviewGeometry(settings)};
  preview.screens.resize(settings.protocol.getScreens().size());
  for (std::size_t screen_index = 0; screen_index < preview.screens.size(); ++screen_index) {
    progress.reportFraction(static_cast<double>(screen_index) / static_cast<double>(preview.screens.size()));
    try {
      preview.screens[screen_index] = prepareScreenPreview(preview, screen_index, trial);
    } catch (const Error& error) {
      preview.screens[screen_index].error = error.what();
    }
  }
  return preview;
}

}  // namespace gazewright::app
