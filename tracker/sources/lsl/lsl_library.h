#pragma once

#include <cstdint>

namespace gazewright::tracker {

// The functions of liblsl's C interface that this program calls, each without the prefix `lsl_`. They are declared here
// so that the build does not need the library. Times are in seconds; on Linux, the local clock is CLOCK_MONOTONIC.
struct LslLibrary {
  struct StreamInfo;
  struct Inlet;
  struct Outlet;
  struct XmlElement;

  static constexpr std::int32_t kDoubleFormat = 2;
  static constexpr std::int32_t kStringFormat = 3;
  static constexpr std::int32_t kTimeoutError = -1;

  std::int32_t (*resolve_all)(StreamInfo** buffer, std::uint32_t buffer_size, double wait_s);
  StreamInfo* (*create_streaminfo)(const char* name, const char* type, std::int32_t channel_count, double rate_hz,
                                   std::int32_t format, const char* source_id);
  void (*destroy_streaminfo)(StreamInfo* info);
  const char* (*get_name)(StreamInfo* info);
  const char* (*get_hostname)(StreamInfo* info);
  char* (*get_xml)(StreamInfo* info);
  void (*destroy_string)(char* text);
  XmlElement* (*get_desc)(StreamInfo* info);
  XmlElement* (*append_child)(XmlElement* element, const char* name);
  XmlElement* (*append_child_value)(XmlElement* element, const char* name, const char* value);

  Inlet* (*create_inlet)(StreamInfo* info, std::int32_t buffer_s, std::int32_t max_chunk_size, std::int32_t recovers);
  void (*destroy_inlet)(Inlet* inlet);
  StreamInfo* (*get_fullinfo)(Inlet* inlet, double timeout_s, std::int32_t* error_code);
  void (*open_stream)(Inlet* inlet, double timeout_s, std::int32_t* error_code);
  double (*time_correction)(Inlet* inlet, double timeout_s, std::int32_t* error_code);
  double (*pull_sample_d)(Inlet* inlet, double* values, std::int32_t value_count, double timeout_s,
                          std::int32_t* error_code);

  Outlet* (*create_outlet)(StreamInfo* info, std::int32_t chunk_size, std::int32_t buffer_s);
  void (*destroy_outlet)(Outlet* outlet);
  std::int32_t (*push_sample_dt)(Outlet* outlet, const double* values, double time_s);
  std::int32_t (*push_sample_strt)(Outlet* outlet, const char** texts, double time_s);
  std::int32_t (*have_consumers)(Outlet* outlet);
};

// Loads liblsl on the first successful call: the file that PYLSL_LIB names, or else one on the linker's search path, in
// /usr/local/lib, in the active conda environment or in ~/liblsl/lib. Throws an Error that says how to install it.
[[nodiscard]] const LslLibrary& getLslLibrary();

}  // namespace gazewright::tracker
