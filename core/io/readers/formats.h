#pragma once

#include <functional>
#include <span>

#include "core/base/progress.h"
#include "core/io/readers/column_mapping.h"

namespace gazewright::inline core {

struct ReadOptions {
  ColumnMapping mapping;  // Mapping an x column forces the generic table reader.
  // Regular expressions for messages. The first capture group, or else the text after the match, is the trial id or
  // image name.
  std::string trial_start_pattern;
  std::string trial_end_pattern;
  std::string image_message_pattern;
  std::string image_variable;  // The trial variable that names the image.
};

// Called for each sample in time order. `recording_index` indexes RecordingFile::recordings.
using SampleListener = std::function<void(std::size_t recording_index, const TrackerSample&)>;

class RecordingBuilder;

// A file format. To add one, add a source file to this directory, declare it below and list it in formats.cpp.
struct RecordingFormat {
  std::string_view name;
  bool (*matches_file)(const Path&);
  void (*read_file)(const Path&, RecordingBuilder&);
};

// Defined in each format's source file. A format is identified by its address.
// NOLINTBEGIN(readability-identifier-naming): they are constexpr there.
extern const RecordingFormat kEyelinkEdf, kBidsPhysio, kEyelinkAsc, kDataViewerReport, kTobiiStudio, kTobiiProLab,
    kSmiEvents, kSmiSamples, kGazepoint, kPupilLabs, kXdf, kIohub, kJsonScanpaths, kPupilSurface, kPygaze, kOgama,
    kGenericTable;
// NOLINTEND(readability-identifier-naming)

// Returns the formats in detection order. The generic table format is last.
[[nodiscard]] std::span<const RecordingFormat* const> getRecordingFormats();

// Detects the format from the file contents. Returns nullptr for an unknown format or a table that needs a mapping.
[[nodiscard]] const RecordingFormat* detectFormat(const Path& path);

// Streams the file: samples are counted and passed to `listener`, but not stored. Throws Error if `path` is not a
// recording. If it is one that cannot be imported, sets `rejection_reason` or `missing_parameters` in the result.
[[nodiscard]] RecordingFile readRecordingFile(const Path& path, const ReadOptions& options = {},
                                              const SampleListener& listener = {}, const Progress& progress = {});

}  // namespace gazewright::inline core
