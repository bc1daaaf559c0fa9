#include "tests/support/binary_recordings.h"

#include <hdf5.h>

#include <format>

namespace gazewright {
namespace {

void writeHdf5Table(hid_t file, const char* name, const std::vector<std::string>& columns,
                    const std::vector<double>& values) {
  const hid_t type = H5Tcreate(H5T_COMPOUND, columns.size() * sizeof(double));
  for (std::size_t index = 0; index < columns.size(); ++index) {
    H5Tinsert(type, columns[index].c_str(), index * sizeof(double), H5T_NATIVE_DOUBLE);
  }
  const hsize_t row_count = values.size() / columns.size();
  const hid_t space = H5Screate_simple(1, &row_count, nullptr);
  const hid_t link_properties = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(link_properties, 1);
  const hid_t dataset = H5Dcreate2(file, name, type, space, link_properties, H5P_DEFAULT, H5P_DEFAULT);
  H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  for (const hid_t handle : {dataset, link_properties, space, type}) H5Idec_ref(handle);
}

}  // namespace

std::string makeXdfChunk(std::uint16_t tag, std::uint32_t stream_id, std::string_view content) {
  const std::uint64_t length = sizeof tag + sizeof stream_id + content.size();
  return packBytes('\x08', length, tag, stream_id).append(content);
}

std::string makeXdfGazeHeader(std::uint32_t stream_id, std::string_view name, const std::vector<std::string>& labels) {
  std::string channels;
  for (const std::string& label : labels) channels += std::format("<channel><label>{}</label></channel>", label);
  return makeXdfChunk(
      2, stream_id,
      std::format("<info><name>{}</name><type>Gaze</type><channel_count>{}</channel_count>"
                  "<channel_format>double64</channel_format><desc><channels>{}</channels></desc></info>",
                  name, labels.size(), channels));
}

std::string makeXdfSamples(std::uint32_t stream_id, const std::vector<std::vector<double>>& rows) {
  std::string content = packBytes('\x08', std::uint64_t{rows.size()});
  for (const std::vector<double>& row : rows) {
    content += '\x08';
    for (const double value : row) content += packBytes(value);
  }
  return makeXdfChunk(3, stream_id, content);
}

void writeIohubFile(const Path& path, const std::vector<std::string>& columns, const std::vector<double>& values) {
  const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  writeHdf5Table(file, "/data_collection/session_meta_data", {"session_id"}, {1});
  writeHdf5Table(file, "/data_collection/events/eyetracker/BinocularEyeSampleEvent", columns, values);
  H5Fclose(file);
}

}  // namespace gazewright
