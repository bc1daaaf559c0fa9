#include "core/io/import/recording_identity.h"

#include <xxhash.h>
#include <zlib.h>

#include <QUuid>
#include <array>
#include <cerrno>
#include <format>
#include <limits>
#include <map>
#include <memory>
#include <ranges>
#include <set>
#include <system_error>
#include <utility>

namespace gazewright::inline core {
namespace {

class ContentHasher {
 public:
  ContentHasher() { XXH3_128bits_reset(state_.get()); }

  void addBytes(const void* bytes, std::size_t byte_count) { XXH3_128bits_update(state_.get(), bytes, byte_count); }
  void addText(const std::string& text) { addBytes(text.c_str(), text.size() + 1); }
  void addNumbers(std::initializer_list<double> numbers) { addBytes(numbers.begin(), numbers.size() * sizeof(double)); }
  void addGaze(double time_ms, Eye eye, const EyeSample& gaze) {
    constexpr double kAbsent = std::numeric_limits<double>::infinity();
    const Point position = gaze.position.value_or(Point{kAbsent, kAbsent});
    addNumbers({time_ms, static_cast<double>(eye), position.x, position.y, gaze.pupil_size.value_or(kAbsent)});
  }

  [[nodiscard]] std::string formatDigest() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return std::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

// Equals computeFileHash for a file that is not compressed. Hashes the readable part of a corrupt gzip stream.
std::string computeDecompressedHash(const Path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw Error("{}: {}", path.string(), std::generic_category().message(errno));
  ContentHasher hasher;
  std::vector<char> buffer(1 << 18);
  for (int byte_count = 0; (byte_count = gzread(file.get(), buffer.data(), buffer.size())) > 0;)
    hasher.addBytes(buffer.data(), byte_count);
  return hasher.formatDigest();
}

// Returns the decompressed hash of `path`, followed by the hash of its gzip form if that is `path` or is next to it.
std::vector<std::string> computeFileHashes(const Path& path) {
  std::vector<std::string> hashes{computeDecompressedHash(path)};
  if (std::string stored_hash = computeFileHash(path); stored_hash != hashes.front())
    hashes.push_back(std::move(stored_hash));
  const Path gzip_path = Path(path) += ".gz";
  if (std::filesystem::is_regular_file(gzip_path) && computeDecompressedHash(gzip_path) == hashes.front())
    hashes.push_back(computeFileHash(gzip_path));
  return hashes;
}

std::string computeSessionUuid(const std::string& file_hash, std::size_t recording_index) {
  const QUuid uuid =
      QUuid::createUuidV5(QUuid(), QString::fromStdString(std::format("{}/{}", file_hash, recording_index)));
  return uuid.toString(QUuid::WithoutBraces).toStdString();
}

void hashRecording(ContentHasher& hasher, const Recording& recording) {
  hasher.addText(recording.subject);
  for (const VendorFixation& fixation : recording.fixations) {
    hasher.addGaze(fixation.onset_ms, fixation.eye, {fixation.position, fixation.pupil_size});
    hasher.addNumbers({fixation.duration_ms.value_or(-1)});
  }
  for (const TimedMessage& message : recording.messages) hasher.addText(message.text);
  // Whether a column describes the subject or the trial can depend on the file's other recordings.
  std::set<Variables::Entry> variables(std::from_range, recording.subject_variables);
  for (const RecordedTrial& trial : recording.trials) {
    hasher.addText(trial.id);
    variables.insert_range(trial.variables);
    for (const RecordedDisplay& display : trial.displays) {
      for (const DisplayedImage& image : display.images) hasher.addText(image.name);
    }
  }
  for (const auto& [name, value] : variables) {
    hasher.addText(name);
    hasher.addText(value);
  }
}

}  // namespace

IdentifiedFile readIdentifiedFile(const Path& path, const ReadOptions& options, const Progress& progress) {
  constexpr double kProbeIntervalMs = 500;
  std::vector<ContentHasher> hashers;
  std::map<std::size_t, std::vector<TrackerSample>> probes_by_recording;
  const SampleListener hash_sample = [&](std::size_t recording_index, const TrackerSample& sample) {
    if (recording_index >= hashers.size()) hashers.resize(recording_index + 1);
    for (const Eye eye : {Eye::Mean, Eye::Left, Eye::Right}) {
      if (sample[eye] != EyeSample()) hashers[recording_index].addGaze(sample.time_ms, eye, sample[eye]);
    }
    std::vector<TrackerSample>& probes = probes_by_recording[recording_index];
    if ((probes.empty() || sample.time_ms >= probes.back().time_ms + kProbeIntervalMs) &&
        sample.getEye(Eye::Mean).position)
      probes.push_back(sample);
  };
  IdentifiedFile result{readRecordingFile(path, options, hash_sample, progress)};
  hashers.resize(result.file.recordings.size());
  const std::vector<std::string> file_hashes = computeFileHashes(path);
  std::map<std::string, double>
      counts_by_digest;  // Recordings of one file are distinct even if their values are equal.
  for (const auto& [index, recording] : std::views::enumerate(result.file.recordings)) {
    ContentHasher& hasher = hashers[index];
    hashRecording(hasher, recording);
    hasher.addNumbers({counts_by_digest[hasher.formatDigest()]++});
    RecordingIdentity& identity = result.identities.emplace_back();
    identity.probe_samples = std::move(probes_by_recording[index]);
    for (const std::string& file_hash : file_hashes) identity.uuids.push_back(computeSessionUuid(file_hash, index));
    // A file that lacks parameters may not have been read to its end.
    const bool has_gaze = recording.sample_count > recording.lost_sample_count || !recording.fixations.empty();
    if (has_gaze && result.file.missing_parameters.empty()) identity.content_hash = hasher.formatDigest();
  }
  return result;
}

}  // namespace gazewright::inline core
