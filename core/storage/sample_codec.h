#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/gaze/eye_features.h"
#include "core/gaze/tracker_sample.h"

// Serialisation of blocks of samples as little-endian doubles, with NaN for missing values. The decoders append to
// their first argument, and throw Error if `block` is truncated.
namespace gazewright::inline core {

// Returns a byte that lists the fields for which any of `samples` has a value, followed by each sample's time and those
// fields. Bit 2i of the byte is the position of channel i, and bit 2i + 1 is its pupil size.
[[nodiscard]] std::string encodeSampleBlock(std::span<const TrackerSample> samples);
void decodeInto(std::vector<TrackerSample>& samples, std::string_view block);

// One channel, as in gaze corrections and in session files of format version 1.
void appendEncoded(std::string& block, const GazeSample& sample);
void decodeInto(std::vector<GazeSample>& samples, std::string_view block);

// Each eye is its pupil (x, y, major, minor, angle), confidence, glint count and glints. A second eye follows the
// first, and is marked by storing its glint count n as -1 - n.
void appendEncoded(std::string& block, const FrameFeatures& frame);
void decodeInto(std::vector<FrameFeatures>& frames, std::string_view block);

// Returns the CRC-32 of `block`, as zlib defines it.
[[nodiscard]] std::uint32_t computeBlockChecksum(std::string_view block);

}  // namespace gazewright::inline core
