#include "tracker/sources/lsl/lsl_outlet.h"

#include <QSysInfo>
#include <format>
#include <utility>

#include "core/base/error.h"

namespace gazewright::tracker {

LslOutlet::LslOutlet(const XdfStream& description) {
  constexpr std::int32_t kBufferS = 360;
  const LslLibrary& lsl = getLslLibrary();
  // With a stable source id, a recorder reconnects by itself when a run is resumed.
  const std::string source_id =
      std::format("gazewright-{}-{}-{}", QSysInfo::machineHostName().toStdString(), description.type, description.name);
  const std::unique_ptr<LslLibrary::StreamInfo, void (*)(LslLibrary::StreamInfo*)> info(
      lsl.create_streaminfo(
          description.name.c_str(), description.type.c_str(), static_cast<std::int32_t>(description.channels.size()),
          description.nominal_rate_hz,
          description.channel_format == "string" ? LslLibrary::kStringFormat : LslLibrary::kDoubleFormat,
          source_id.c_str()),
      lsl.destroy_streaminfo);
  if (!info) throw Error("\"{}\" is not a valid name for an LSL stream", description.name);
  LslLibrary::XmlElement* const channels = lsl.append_child(lsl.get_desc(info.get()), "channels");
  for (const XdfChannel& channel : description.channels) {
    LslLibrary::XmlElement* const element = lsl.append_child(channels, "channel");
    for (const auto& [name, value] : {std::pair("label", &channel.label),
                                      {"eye", &channel.eye},
                                      {"type", &channel.type},
                                      {"unit", &channel.unit},
                                      {"coordinate_system", &channel.coordinate_system}}) {
      if (!value->empty()) lsl.append_child_value(element, name, value->c_str());
    }
  }
  LslLibrary::Outlet* const outlet = lsl.create_outlet(info.get(), 0, kBufferS);
  if (!outlet) throw Error("cannot publish the LSL stream \"{}\"; check the network", description.name);
  outlet_.reset(outlet, lsl.destroy_outlet);
}

void LslOutlet::pushValues(std::span<const double> values, double time_ms) {
  if (const auto status = getLslLibrary().push_sample_dt(outlet_.get(), values.data(), time_ms / 1000); status != 0)
    throw Error("liblsl refused a sample with error code {}", status);
}

void LslOutlet::pushText(const std::string& text, double time_ms) {
  const char* pointer = text.c_str();
  if (const auto status = getLslLibrary().push_sample_strt(outlet_.get(), &pointer, time_ms / 1000); status != 0)
    throw Error("liblsl refused a marker with error code {}", status);
}

bool LslOutlet::hasConsumers() const { return getLslLibrary().have_consumers(outlet_.get()) != 0; }

}  // namespace gazewright::tracker
