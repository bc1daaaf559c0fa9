#include "core/io/readers/column_inference.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace gazewright::inline core {
namespace {

// The conventional column name stems for each ColumnRole, in order of priority.
constexpr std::array<std::string_view, kColumnRoles.names.size()> kDefaultStems{
    "startt time timestamp t onset start starttime fixationstart sampletime gazetimestamp onsettime tstart fixstart "
    "fixationonset fixonset datetime",
    "screenx x gazex xcoordinate xpos posx positionx xposition gazepointx fixationx fixx averagegazex",
    "screeny y gazey ycoordinate ypos posy positiony yposition gazepointy fixationy fixy averagegazey",
    "leftx xleft lx xl leftgazex gazeleftx gazexleft gazepointxleft lefteyex",
    "lefty yleft ly yl leftgazey gazelefty gazeyleft gazepointyleft lefteyey",
    "rightx xright rx xr rightgazex gazerightx gazexright gazepointxright righteyex",
    "righty yright ry yr rightgazey gazerighty gazeyright gazepointyright righteyey",
    "pupil pupilsize pupildiameter pupilarea averagepupilsize",
    "valid isvalid",
    "fixationduration fixduration fixdur fixationdur duration dur fixationlength length",
    "endt end endtime offset fixationend offsettime tend fixend fixationoffset fixoffset",
    "subject participant subjectid participantid observer subj recordingsessionlabel subjectname participantname "
    "subjectnr subjectnumber participantnr participantnumber participantcode subjectcode observerid subjid sub subid "
    "pid ppid pp ppn person personid respondent respondentid respondentname userid viewer proband",
    "trial trialid trialindex trialnumber trialnr trialno trialnum",
    "image stimulus imagename stimfile picture",
    "message msg samplemessage",
    "leftpupil pupilleft lpupil pupill leftpupilsize pupilsizeleft leftpupildiameter pupildiameterleft leftpupilarea "
    "pupilarealeft",
    "rightpupil pupilright rpupil pupilr rightpupilsize pupilsizeright rightpupildiameter pupildiameterright "
    "rightpupilarea pupilarearight",
    "leftvalid validleft lvalid",
    "rightvalid validright rvalid",
    "sitting",
    "eye"};

bool isListed(std::string_view word, std::string_view padded_words) {
  return padded_words.contains(std::format(" {} ", word));
}

template <typename Unit>
std::optional<Unit> parseUnit(std::string_view text,
                              std::initializer_list<std::pair<Unit, std::string_view>> spellings) {
  const std::string stem = ColumnName(text).stem;
  for (const auto& [unit, padded_words] : spellings) {
    if (isListed(stem, padded_words)) return unit;
  }
  return std::nullopt;
}

// Returns the name of each column, with an empty stem for those that `mapping` uses.
std::vector<ColumnName> parseUnmappedNames(const ColumnMapping& mapping, std::span<const std::string> header) {
  std::vector<ColumnName> names(std::from_range, header | std::views::transform(parseColumnName));
  for (const auto& [role, column] : mapping.columns) {
    if (const auto mapped_index = findColumnIndex(header, column)) names[*mapped_index].stem.clear();
  }
  return names;
}

std::vector<std::size_t> findDefaultStems(ColumnRole role, std::span<const ColumnName> names) {
  std::vector<std::size_t> indices;
  for (const auto stem : std::views::split(kDefaultStems[static_cast<std::size_t>(role)], ' ')) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (names[index].stem == std::string_view(stem)) indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace

ColumnName parseColumnName(std::string_view column) {
  ColumnName name(column);
  const std::size_t separator_index = column.find_last_of("_. ");
  if (!name.unit.empty() || separator_index == std::string_view::npos) return name;
  const std::string_view suffix = column.substr(separator_index + 1);
  if (parseTimeUnit(suffix) || parsePositionUnit(suffix) || suffix == "mm2") {
    name = ColumnName(column.substr(0, separator_index));
    name.unit = suffix;
  }
  return name;
}

std::optional<TimeUnit> parseTimeUnit(std::string_view text) {
  return parseUnit<TimeUnit>(text, {{TimeUnit::Seconds, " s sec secs second seconds "},
                                    {TimeUnit::Milliseconds, " ms msec millisecond milliseconds "},
                                    {TimeUnit::Microseconds, " us usec microsecond microseconds "},
                                    {TimeUnit::Nanoseconds, " ns nanosecond nanoseconds "}});
}

std::optional<PositionUnit> parsePositionUnit(std::string_view text) {
  return parseUnit<PositionUnit>(text, {{PositionUnit::Pixels, " px pix pixel pixels "},
                                        {PositionUnit::Fraction, " fraction "},
                                        {PositionUnit::Millimetres, " mm "},
                                        {PositionUnit::Centimetres, " cm "},
                                        {PositionUnit::Degrees, " deg degree degrees dva "}});
}

std::optional<std::size_t> findColumnIndex(std::span<const std::string> header, std::string_view name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end()) found = std::ranges::find(header, toLowerCase(name), toLowerCase);
  return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

std::vector<std::size_t> findCandidateColumns(ColumnRole role, const ColumnMapping& mapping,
                                              std::span<const std::string> header) {
  return findDefaultStems(role, parseUnmappedNames(mapping, header));
}

ColumnMapping inferColumnMapping(ColumnMapping mapping, std::span<const std::string> header) {
  const std::vector<ColumnName> names = parseUnmappedNames(mapping, header);
  const bool has_eye_mapping =
      mapping.columns.contains(ColumnRole::LeftX) || mapping.columns.contains(ColumnRole::RightX);
  for (std::size_t role_index = 0; role_index < kDefaultStems.size(); ++role_index) {
    const auto role = static_cast<ColumnRole>(role_index);
    if (has_eye_mapping && (role == ColumnRole::X || role == ColumnRole::Y)) continue;
    const std::vector<std::size_t> candidates = findDefaultStems(role, names);
    if (!candidates.empty()) mapping.columns.try_emplace(role, header[candidates.front()]);
  }
  const auto find_unit = [&](std::initializer_list<ColumnRole> roles) {
    for (const ColumnRole role : roles) {
      const auto column = mapping.columns.find(role);
      if (column != mapping.columns.end() && column->second != ColumnMapping::kNone)
        return parseColumnName(column->second).unit;
    }
    return std::string();
  };
  if (!mapping.duration_unit) mapping.duration_unit = parseTimeUnit(find_unit({ColumnRole::Duration}));
  if (!mapping.time_unit) mapping.time_unit = parseTimeUnit(find_unit({ColumnRole::Time}));
  if (!mapping.position_unit)
    mapping.position_unit = parsePositionUnit(find_unit({ColumnRole::X, ColumnRole::LeftX, ColumnRole::RightX}));
  if (!mapping.pupil_unit) {
    mapping.pupil_unit =
        parseUnit<PupilUnit>(find_unit({ColumnRole::Pupil, ColumnRole::LeftPupil, ColumnRole::RightPupil}),
                             {{PupilUnit::Millimetres, " mm "},
                              {PupilUnit::SquareMillimetres, " mm2 mm² "},
                              {PupilUnit::CameraPixels, " px "}});
  }
  return mapping;
}

}  // namespace gazewright::inline core
