#include "core/io/import/unhashed_session_matcher.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/io/import/recording_session.h"
#include "core/storage/session_file.h"

namespace gazewright::inline core {
namespace {

bool isSamePosition(std::optional<Point> a_px, std::optional<Point> b_px) {
  return a_px && b_px ? distance(*a_px, *b_px) < 1e-3 : a_px == b_px;
}

bool hasSameSamples(const Path& session_path, const SessionHeader& header, const Recording& recording,
                    const RecordingIdentity& identity) {
  const Eye eye = header.eye.value_or(Eye::Mean);
  const std::vector<GazeSample> gaze = SessionFile(session_path, SessionFile::Mode::Read).readGaze(eye);
  const SampleConverter converter{recording.coordinates, *header.settings.screen, computeClockOriginMs(recording)};
  const auto is_stored = [&](const TrackerSample& probe) {
    const TrackerSample sample = converter.convertSample(probe);
    return std::ranges::any_of(
        std::ranges::equal_range(gaze, sample.time_ms, {}, &GazeSample::time_ms),
        [&](const GazeSample& stored) { return isSamePosition(stored.position_px, sample.getEye(eye).position); });
  };
  return gaze.size() == recording.sample_count && !identity.probe_samples.empty() &&
         std::ranges::all_of(identity.probe_samples, is_stored);
}

// The session has a subsequence of the file's fixations: one eye's, during the displays.
bool hasSameFixations(const SessionRecord& session, const Recording& recording) {
  auto next = recording.fixations.begin();
  bool has_fixations = false;
  for (const Presentation& presentation : session.getAllPresentations()) {
    for (const Fixation& stored : presentation.imported_fixations) {
      next = std::find_if(next, recording.fixations.end(), [&](const VendorFixation& fixation) {
        return fixation.position &&
               isSamePosition(recording.coordinates.toScreenPx(*fixation.position, *session.header.settings.screen),
                              presentation.placement.screenFromImage(stored.position_px));
      });
      if (next == recording.fixations.end()) return false;
      has_fixations = true;
    }
  }
  return has_fixations && session.trials.size() == recording.trials.size();
}

}  // namespace

const SessionRecord* findUnhashedSession(const ImportTransaction& transaction, const std::string& subject,
                                         const Recording& recording, const RecordingIdentity& identity) {
  const std::string folded_id = foldSubjectId(subject);
  for (const auto& [uuid, session] : transaction.getSessions()) {
    const SessionHeader& header = session.header;
    const Path path = header.content_hash.empty() ? transaction.getStoredSessionPath(uuid) : Path();
    if (path.empty() || header.isNativeRecording() || !header.settings.screen ||
        foldSubjectId(header.subject) != folded_id)
      continue;
    if (recording.sample_count > 0 ? hasSameSamples(path, header, recording, identity)
                                   : hasSameFixations(session, recording))
      return &session;
  }
  return nullptr;
}

}  // namespace gazewright::inline core
