#include "core/io/readers/formats.h"

#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

std::span<const RecordingFormat* const> getRecordingFormats() {
  // Formats that are not line-based come first. The Eye Tribe's column names also match SMI's.
  static constexpr std::array kFormats{
      &kXdf,          &kIohub,       &kJsonScanpaths, &kEyelinkEdf, &kBidsPhysio, &kEyelinkAsc, &kDataViewerReport,
      &kTobiiStudio,  &kTobiiProLab, &kPygaze,        &kSmiEvents,  &kSmiSamples, &kGazepoint,  &kOgama,
      &kPupilSurface, &kPupilLabs,   &kGenericTable};
  return kFormats;
}

const RecordingFormat* detectFormat(const Path& path) {
  for (const RecordingFormat* format : getRecordingFormats()) {
    if (format->matches_file(path)) return format;
  }
  return nullptr;
}

RecordingFile readRecordingFile(const Path& path, const ReadOptions& options, const SampleListener& listener,
                                const Progress& progress) {
  if (!std::filesystem::is_regular_file(path)) {
    throw Error("{}: {}", path.string(), std::filesystem::exists(path) ? "not a regular file" : "no such file");
  }
  const auto& columns = options.mapping.columns;
  const bool has_x_mapping =
      columns.contains(ColumnRole::X) || columns.contains(ColumnRole::LeftX) || columns.contains(ColumnRole::RightX);
  const RecordingFormat* format = has_x_mapping && !kXdf.matches_file(path) ? nullptr : detectFormat(path);
  if (!format) format = &kGenericTable;
  RecordingBuilder builder({path, std::string(format->name)}, options, listener, progress);
  format->read_file(path, builder);
  return builder.buildFile();
}

}  // namespace gazewright::inline core
