// The child process of extractHdf5Tables(). Usage: gazewright-hdf5 FILE [DATASET COLUMNS]...
// Writes TSV files to the working directory, the name of the current dataset to stdout, and an error to stderr.

#include <hdf5.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <memory>
#include <span>
#include <vector>

namespace {

constexpr hsize_t kMaxRowCount = 100'000'000;
constexpr std::size_t kMaxRowBytes = 1'000'000;
constexpr std::size_t kBlockBytes = 4'000'000;
constexpr double kMaxDeflateRatio = 1032;

// Throws the innermost message of libhdf5's error stack if `result` is negative. Handles are left to process exit.
template <typename Result>
Result checkResult(Result result) {
  if (result >= 0) return result;
  std::string message = "unknown libhdf5 error";
  const auto copy_innermost = [](unsigned depth, const H5E_error2_t* error, void* output) {
    if (depth == 0 && error->desc) *static_cast<std::string*>(output) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, copy_innermost, &message);
  throw std::runtime_error(message);
}

void limitResources(std::uintmax_t file_bytes) {
  const auto set_limit = [](auto resource, rlim_t value) {
    const rlimit limit{value, value};
    setrlimit(resource, &limit);
  };
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_CPU, 5 + file_bytes / 1'000'000);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // Sanitizers reserve terabytes.
  set_limit(RLIMIT_AS, 2'000'000'000);
#endif
}

// H5Lexists fails, instead of returning false, if a parent group is absent.
bool hasLink(hid_t file, const std::string& path) {
  const std::size_t slash_index = path.rfind('/');
  const bool has_parent = slash_index == 0 || slash_index > path.size() || hasLink(file, path.substr(0, slash_index));
  return has_parent && checkResult(H5Lexists(file, path.c_str(), H5P_DEFAULT)) > 0;
}

struct Member {
  std::string name;
  std::size_t offset = 0;
  std::size_t size = 0;
  hid_t text_type = H5I_INVALID_HID;  // Invalid for a number, which is converted to double.
};

// Returns the numbers and fixed-length strings among `columns`, with their offsets in a packed row.
std::vector<Member> selectMembers(hid_t file_type, const std::string& columns) {
  std::vector<Member> members;
  std::size_t offset = 0;
  for (int index = 0; index < checkResult(H5Tget_nmembers(file_type)); ++index) {
    const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(file_type, index), H5free_memory);
    if (!name || (!columns.empty() && !std::format(",{},", columns).contains(std::format(",{},", name.get()))))
      continue;
    const hid_t type = checkResult(H5Tget_member_type(file_type, index));
    const H5T_class_t type_class = H5Tget_class(type);
    if (type_class == H5T_INTEGER || type_class == H5T_FLOAT || type_class == H5T_ENUM) {
      members.push_back({name.get(), offset, sizeof(double)});
    } else if (type_class == H5T_STRING && H5Tis_variable_str(type) == 0) {
      members.push_back({name.get(), offset, H5Tget_size(type), type});
    } else {
      continue;
    }
    offset += members.back().size;
  }
  return members;
}

void appendText(std::string& output, std::string_view text) {
  output += '"';
  for (const char character : text.substr(0, text.find('\0'))) {
    output.append(character == '"' ? 2 : 1, character == '\n' || character == '\r' ? ' ' : character);
  }
  output += '"';
}

void appendCell(std::string& output, const Member& member, const char* row) {
  if (member.text_type >= 0) return appendText(output, {row + member.offset, member.size});
  double value = 0;
  std::memcpy(&value, row + member.offset, sizeof value);
  std::array<char, 32> text{};
  if (std::isfinite(value)) output.append(text.data(), std::to_chars(text.begin(), text.end(), value).ptr);
}

hsize_t getRowCount(hid_t dataset, std::size_t row_bytes, std::uintmax_t file_bytes) {
  const hid_t space = checkResult(H5Dget_space(dataset));
  const hid_t properties = checkResult(H5Dget_create_plist(dataset));
  if (H5Sget_simple_extent_ndims(space) != 1 || H5Pget_external_count(properties) != 0 ||
      H5Pget_layout(properties) == H5D_VIRTUAL) {
    throw std::runtime_error("expected a one-dimensional table that is stored in this file");
  }
  hsize_t row_count = 0;
  checkResult(H5Sget_simple_extent_dims(space, &row_count, nullptr));
  if (row_count > kMaxRowCount || row_bytes > kMaxRowBytes) {
    throw std::runtime_error(std::format("the table has {} rows of {} bytes, and the limits are {} and {}", row_count,
                                         row_bytes, kMaxRowCount, kMaxRowBytes));
  }
  // libhdf5 would return zeros for the rows that a corrupt extent adds.
  const double max_ratio = H5Pget_nfilters(properties) > 0 ? kMaxDeflateRatio : 1;
  if (static_cast<double>(row_count * row_bytes) > max_ratio * static_cast<double>(file_bytes)) {
    throw std::runtime_error(std::format("{} rows of {} bytes exceed the file size", row_count, row_bytes));
  }
  return row_count;
}

void extractTable(hid_t file, const std::string& name, const std::string& columns, std::uintmax_t file_bytes) {
  const hid_t dataset = checkResult(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const hid_t file_type = checkResult(H5Dget_type(dataset));
  const hsize_t row_count = getRowCount(dataset, H5Tget_size(file_type), file_bytes);
  const std::vector<Member> members = selectMembers(file_type, columns);
  if (members.empty()) throw std::runtime_error("the table has none of the expected columns");
  const std::size_t row_bytes = members.back().offset + members.back().size;
  const hid_t memory_type = checkResult(H5Tcreate(H5T_COMPOUND, row_bytes));
  std::string text;
  for (const Member& member : members) {
    checkResult(H5Tinsert(memory_type, member.name.c_str(), member.offset,
                          member.text_type >= 0 ? member.text_type : H5T_NATIVE_DOUBLE));
    appendText(text, member.name);
    text += &member == &members.back() ? '\n' : '\t';
  }
  std::ofstream output(std::filesystem::path(name).filename().concat(".tsv"), std::ios::binary);
  output << text;
  const hid_t file_space = checkResult(H5Dget_space(dataset));
  std::vector<char> block(std::max(kBlockBytes, row_bytes));
  for (hsize_t start = 0; start < row_count;) {
    const hsize_t count = std::min<hsize_t>(row_count - start, block.size() / row_bytes);
    checkResult(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, &start, nullptr, &count, nullptr));
    checkResult(H5Dread(dataset, memory_type, checkResult(H5Screate_simple(1, &count, nullptr)), file_space,
                        H5P_DEFAULT, block.data()));
    text.clear();
    for (hsize_t row_index = 0; row_index < count; ++row_index) {
      for (const Member& member : members) {
        appendCell(text, member, &block[row_index * row_bytes]);
        text += &member == &members.back() ? '\n' : '\t';
      }
    }
    output << text;
    start += count;
  }
  if (!output.flush()) throw std::runtime_error("cannot write to the temporary directory; set TMPDIR to another");
}

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, argc);
  std::string location = "the file header";
  try {
    if (arguments.size() % 2 != 0) throw std::runtime_error("usage: gazewright-hdf5 FILE [DATASET COLUMNS]...");
    const std::uintmax_t file_bytes = std::filesystem::file_size(arguments[1]);
    limitResources(file_bytes);
    std::cout << std::unitbuf << location << '\n';
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    checkResult(H5PLset_loading_state(0));
    checkResult(H5Lunregister(H5L_TYPE_EXTERNAL));
    const hid_t access = checkResult(H5Pcreate(H5P_FILE_ACCESS));
    checkResult(H5Pset_file_locking(access, false, true));
    const hid_t file = checkResult(H5Fopen(arguments[1], H5F_ACC_RDONLY, access));
    for (std::size_t index = 2; index < arguments.size(); index += 2) {
      location = arguments[index];
      std::cout << location << '\n';
      if (hasLink(file, location)) extractTable(file, location, arguments[index + 1], file_bytes);
    }
  } catch (const std::exception& error) {
    std::cerr << "cannot read " << location << ": " << error.what() << '\n';
    return 1;
  }
  return 0;
}
