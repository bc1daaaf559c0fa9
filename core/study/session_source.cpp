#include "core/study/session_source.h"

namespace gazewright::inline core {
namespace {

SessionSource parseSourceSpec(std::string_view spec, std::span<const std::string_view> kind_names) {
  const std::size_t colon_index = spec.find(':');
  SessionSource source{
      static_cast<SourceKind>(findNameIndex(kind_names, spec.substr(0, colon_index), "the kind of source"))};
  if (colon_index != std::string_view::npos) source.argument = spec.substr(colon_index + 1);
  return source;
}

}  // namespace

std::string SessionSource::formatSpec() const {
  return std::string(kSourceKinds[kind]) + (argument ? ':' + *argument : "");
}

SessionSource parseSessionSource(std::string_view spec) { return parseSourceSpec(spec, kSourceKinds.names); }

SessionSource parseGazeSource(std::string_view spec) {
  return parseSourceSpec(spec, std::span(kSourceKinds.names).first(std::to_underlying(SourceKind::Import)));
}

}  // namespace gazewright::inline core
