#include "core/storage/aoi_codec.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <initializer_list>
#include <ranges>
#include <utility>

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/geometry/screen.h"

namespace gazewright::inline core {
namespace {

using OrderedJson = nlohmann::ordered_json;

// Copying and printing a JSON value recurse, so a limit on the depth prevents a stack overflow.
constexpr int kMaxAoiJsonDepth = 64;

[[noreturn]] void throwTypeError(std::string_view key, const OrderedJson& value, std::string_view expected) {
  throw Error("{} is {:.60}, expected {}", key, value.dump(-1, ' ', true), expected);
}

double toNumber(const OrderedJson& value, std::string_view key) {
  if (!value.is_number()) throwTypeError(key, value, "a number");
  return value.get<double>();
}

int toPixelCount(const OrderedJson& value, std::string_view key) {
  if (std::abs(toNumber(value, key)) > 1e9) throwTypeError(key, value, "a number from -1e9 to 1e9");
  return static_cast<int>(value.get<double>());
}

void requireArray(const OrderedJson& value, std::string_view key, std::size_t min_size, std::string_view expected) {
  if (!value.is_array() || value.size() < min_size) throwTypeError(key, value, expected);
}

Point toPoint(const OrderedJson& value, std::string_view key) {
  requireArray(value, key, 2, "[x, y]");
  return {toNumber(value[0], key), toNumber(value[1], key)};
}

// Removes each member that is read from a JSON object, so that the unknown ones remain.
class MemberReader {
 public:
  MemberReader(OrderedJson object, std::string_view key) : object_(std::move(object)) {
    if (!object_.is_object()) throwTypeError(key, object_, "an object");
  }

  // Returns the value of the first of `spellings` that is present. Null counts as absent.
  std::optional<OrderedJson> takeOptional(std::initializer_list<std::string_view> spellings) {
    auto& members = object_.get_ref<OrderedJson::object_t&>();
    for (const std::string_view spelling : spellings) {
      auto member = std::ranges::find_if(members, [&](const auto& entry) { return entry.first == spelling; });
      if (member == members.end())
        member = std::ranges::find_if(members, [&](const auto& entry) { return toLowerCase(entry.first) == spelling; });
      if (member == members.end()) continue;
      OrderedJson value = std::move(member->second);
      members.erase(member);
      if (!value.is_null()) return std::optional<OrderedJson>(std::in_place, std::move(value));
    }
    return std::nullopt;
  }

  OrderedJson takeRequired(std::initializer_list<std::string_view> spellings) {
    auto value = takeOptional(spellings);
    if (!value) throw Error("the key {} is missing", *spellings.begin());
    return std::move(*value);
  }

  double takeNumber(std::string_view key) { return toNumber(takeRequired({key}), key); }

  std::string takeText(std::string_view key) {
    const OrderedJson value = takeOptional({key}).value_or("");
    if (!value.is_string()) throwTypeError(key, value, "a string in quotation marks");
    return value.get<std::string>();
  }

  [[nodiscard]] bool hasText(std::string_view key) const {
    return std::ranges::any_of(object_.get_ref<const OrderedJson::object_t&>(), [&](const auto& entry) {
      return toLowerCase(entry.first) == key && entry.second.is_string();
    });
  }

  [[nodiscard]] std::string formatRemainder() const { return object_.empty() ? "" : object_.dump(); }

 private:
  OrderedJson object_;
};

PixelMask parseMask(const OrderedJson& numbers) {
  requireArray(numbers, "mask", 0, "an array of numbers");
  if (numbers.size() % 3 != 0) throw Error("mask has {} numbers, expected (y, x, length) triples", numbers.size());
  PixelMask mask;
  for (std::size_t index = 0; index < numbers.size(); index += 3) {
    mask.runs.push_back({toPixelCount(numbers[index], "mask"), toPixelCount(numbers[index + 1], "mask"),
                         toPixelCount(numbers[index + 2], "mask")});
  }
  std::ranges::sort(mask.runs);
  return mask;
}

Region takeRegion(MemberReader& aoi) {
  const auto box = aoi.takeOptional({"box"});
  const auto ellipse = aoi.takeOptional({"ellipse"});
  const auto polygon = aoi.takeOptional({"polygon"});
  const auto mask = aoi.takeOptional({"mask"});
  if (box) {
    MemberReader fields(*box, "box");
    return Box{fields.takeNumber("left"), fields.takeNumber("top"), fields.takeNumber("width"),
               fields.takeNumber("height")};
  }
  if (ellipse) {
    MemberReader fields(*ellipse, "ellipse");
    return Ellipse{toPoint(fields.takeRequired({"centre", "center"}), "centre"), fields.takeNumber("major"),
                   fields.takeNumber("minor"), toNumber(fields.takeOptional({"angle_deg"}).value_or(0), "angle_deg")};
  }
  if (polygon) {
    Polygon region;
    requireArray(*polygon, "polygon", 0, "an array of [x, y]");
    for (const OrderedJson& vertex : *polygon) region.vertices.push_back(toPoint(vertex, "a vertex of polygon"));
    return region;
  }
  if (!mask) throw Error("it has no box, ellipse, polygon or mask");
  return parseMask(*mask);
}

Aoi parseAoi(OrderedJson entry, std::size_t number) {
  MemberReader members(std::move(entry), std::format("AOI {}", number));
  Aoi aoi;
  prefixErrors(std::format("AOI {}", number), [&] {
    const OrderedJson name = members.takeRequired({"name"});
    if (!name.is_string()) throwTypeError("name", name, "a string in quotation marks");
    aoi.name = name.get<std::string>();
  });
  prefixErrors(std::format("AOI \"{}\"", aoi.name), [&] {
    aoi.object_class = members.takeText("class");
    aoi.colour = members.takeText("colour");
    aoi.shape = members.takeText("shape");
    aoi.region = takeRegion(members);
    // Any other type of "color", such as the RGB triple with which another program draws the AOI, is an unknown key.
    if (aoi.colour.empty() && members.hasText("color")) aoi.colour = members.takeText("color");
  });
  aoi.extra_json = members.formatRemainder();
  return aoi;
}

OrderedJson parseJsonText(std::string_view json) {
  const auto limit_depth = [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > kMaxAoiJsonDepth) throw Error("the JSON is nested more than {} levels deep", kMaxAoiJsonDepth);
    return true;
  };
  try {
    return OrderedJson::parse(json, limit_depth);
  } catch (const OrderedJson::exception& error) {
    // The text after the library's "[json.exception.KIND.ID] " has the line and the cause.
    const std::string_view message = error.what();
    throw Error("invalid JSON: {}", message.substr(message.find(' ') + 1));
  }
}

OrderedJson toPointJson(Point point) { return {point.x, point.y}; }

OrderedJson toRegionJson(const Box& box) {
  return {{"box", {{"left", box.left}, {"top", box.top}, {"width", box.width}, {"height", box.height}}}};
}

OrderedJson toRegionJson(const Ellipse& ellipse) {
  return {{"ellipse",
           {{"centre", toPointJson(ellipse.centre)},
            {"major", ellipse.major},
            {"minor", ellipse.minor},
            {"angle_deg", ellipse.angle_deg}}}};
}

OrderedJson toRegionJson(const Polygon& polygon) {
  OrderedJson vertices = OrderedJson::array();
  for (const Point vertex : polygon.vertices) vertices.push_back(toPointJson(vertex));
  return {{"polygon", vertices}};
}

OrderedJson toRegionJson(const PixelMask& mask) {
  std::vector<int> numbers;
  for (const auto& run : mask.runs) numbers.insert(numbers.end(), {run.y, run.x, run.length});
  return {{"mask", numbers}};
}

// Returns the members of `object`, followed by those of `extra_json` that it lacks.
std::string formatMembers(OrderedJson object, const std::string& extra_json, std::string_view separator) {
  const OrderedJson extra_members = extra_json.empty() ? OrderedJson::object() : parseJsonText(extra_json);
  for (const auto& [key, value] : extra_members.items()) {
    if (!object.contains(key)) object[key] = value;
  }
  std::vector<std::string> members;
  for (const auto& [key, value] : object.items())
    members.push_back(std::format("{}: {}", OrderedJson(key).dump(), value.dump()));
  return joinText(members, separator);
}

}  // namespace

AoiFile parseAoiFile(std::string_view json) {
  MemberReader root(parseJsonText(json), "the top-level value");
  AoiFile file;
  if (const auto size = root.takeOptional({"size_px"})) {
    requireArray(*size, "size_px", 2, "[width, height]");
    file.size_px = Size{toPixelCount((*size)[0], "size_px"), toPixelCount((*size)[1], "size_px")};
  }
  if (const auto px_per_degree = root.takeOptional({"px_per_degree"}))
    validatePxPerDegree(file.px_per_degree.emplace(toNumber(*px_per_degree, "px_per_degree")), "px_per_degree");
  file.image_class = root.takeText("class");
  const OrderedJson ignores_orientation = root.takeOptional({"ignore_exif_orientation"}).value_or(false);
  if (!ignores_orientation.is_boolean())
    throwTypeError("ignore_exif_orientation", ignores_orientation, "true or false");
  file.ignores_exif_orientation = ignores_orientation.get<bool>();
  OrderedJson aois = root.takeRequired({"aois"});
  requireArray(aois, "aois", 0, "an array");
  for (OrderedJson& entry : aois) file.aois.push_back(parseAoi(std::move(entry), file.aois.size() + 1));
  file.extra_json = root.formatRemainder();
  return file;
}

std::string formatAoiFile(const AoiFile& file) {
  // One AOI per line: with full indentation, a polygon would take thousands of lines.
  std::string aois;
  for (const Aoi& aoi : file.aois) {
    OrderedJson entry{{"name", aoi.name}, {"class", aoi.object_class}, {"colour", aoi.colour}, {"shape", aoi.shape}};
    entry.update(std::visit([](const auto& shape) { return toRegionJson(shape); }, aoi.region));
    aois +=
        std::format("{}\n    {{{}}}", aois.empty() ? "" : ",", formatMembers(std::move(entry), aoi.extra_json, ", "));
  }
  OrderedJson root = OrderedJson::object();
  if (file.size_px) root["size_px"] = {file.size_px->width, file.size_px->height};
  root["px_per_degree"] = file.px_per_degree ? OrderedJson(*file.px_per_degree) : OrderedJson();
  root["class"] = file.image_class;
  if (file.ignores_exif_orientation) root["ignore_exif_orientation"] = true;
  return std::format("{{\n  {},\n  \"aois\": [{}\n  ]\n}}\n", formatMembers(std::move(root), file.extra_json, ",\n  "),
                     aois);
}

}  // namespace gazewright::inline core
