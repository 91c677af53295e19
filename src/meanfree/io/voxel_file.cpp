#include "meanfree/io/voxel_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <png.h>

#include <cstring>
#include <map>
#include <regex>
#include <set>

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 36;
constexpr Index most_pixels = Index{1} << 31;
constexpr std::size_t longest_header = 1024;
constexpr std::string_view npy_magic = "\x93NUMPY";

[[noreturn]] void refuse(const Path& path, const std::string& problem) {
  throw InputError(fmt::format("{}: {}", path.string(), problem));
}

template <class T>
double number_at(const char* bytes, bool is_big_endian) {
  std::array<char, sizeof(T)> own;
  std::memcpy(own.data(), bytes, sizeof(T));
  if (is_big_endian) std::ranges::reverse(own);
  return static_cast<double>(std::bit_cast<T>(own));
}

/// Numbers in memory. That of a voxel starts `dot(strides, voxel)` bytes after `first`.
struct Array {
  const char* first;
  Cell counts;
  Cell strides;
  double (*number)(const char*, bool);
  bool is_big_endian = false;
};

VoxelMask mask_of(const Path& path, const Array& array, double value) {
  VoxelMask mask{array.counts, std::vector<bool>(volume(box_up_to(array.counts)))};
  const auto number = [&](const Cell& voxel) {
    return array.number(array.first + dot(array.strides, voxel), array.is_big_endian);
  };
  bool has_value = false;
  Index place = 0;
  for_each_cell(box_up_to(array.counts), [&](const Cell& voxel) {
    // A number that was typed in decimals matches its nearest float.
    const bool is_set = std::abs(number(voxel) - value) <= 6e-8 * std::abs(value);
    mask.is_set[place++] = is_set;
    has_value = has_value || is_set;
  });
  if (has_value) return mask;
  std::set<double> others;
  for_each_cell(box_up_to(array.counts), [&](const Cell& voxel) {
    if (others.size() < 8 && !std::isnan(number(voxel))) others.insert(number(voxel));
  });
  refuse(path, fmt::format("no voxel has the value {:g}; set 'solid' to one that it holds: {:g}{}", value,
                           fmt::join(others, ", "), others.size() < 8 ? "" : ", ..."));
}

VoxelMask read_npy(const Path& path, const std::string& bytes, int dimensions, double value) {
  if (bytes.size() < 12) refuse(path, "is cut short; save it again");
  const bool is_first_version = bytes[npy_magic.size()] == 1;
  const std::size_t header_start = is_first_version ? 10 : 12;
  const auto header_size = static_cast<std::size_t>(
      (is_first_version ? number_at<std::uint16_t> : number_at<std::uint32_t>)(&bytes[8], false));
  if (header_start + header_size > bytes.size()) refuse(path, "is cut short; save it again");
  const std::string header = bytes.substr(header_start, std::min(header_size, longest_header));
  const auto entry = [&](const std::string& key, const std::string& form) {
    std::smatch match;
    if (!std::regex_search(header, match, std::regex("'" + key + R"('\s*:\s*)" + form))) {
      refuse(path, fmt::format("its header has no plain '{}'; save an array of numbers with numpy.save", key));
    }
    return match[1].str();
  };

  static const std::map<std::string, double (*)(const char*, bool)> types = {
      {"b1", number_at<std::uint8_t>},  {"u1", number_at<std::uint8_t>},  {"i1", number_at<std::int8_t>},
      {"u2", number_at<std::uint16_t>}, {"i2", number_at<std::int16_t>},  {"u4", number_at<std::uint32_t>},
      {"i4", number_at<std::int32_t>},  {"u8", number_at<std::uint64_t>}, {"i8", number_at<std::int64_t>},
      {"f4", number_at<float>},         {"f8", number_at<double>}};
  const std::string type = entry("descr", R"('([<>|=]\w+)')");
  const auto found = types.find(type.substr(1));
  if (found == types.end()) refuse(path, fmt::format("holds the type '{}'; save it as uint8", type));

  std::vector<double> shape;
  const std::string listed = entry("shape", R"(\(([\d\s,L]*)\))");
  const std::regex digits(R"(\d{1,18})");
  for (std::sregex_iterator next(listed.begin(), listed.end(), digits), end; next != end; ++next) {
    shape.push_back(std::stod(next->str()));
  }
  if (dimensions == 2 && shape.size() == 3 && shape[2] == 1) shape.pop_back();
  if (std::ssize(shape) != dimensions || std::ranges::count(shape, 0) > 0) {
    refuse(path, fmt::format("has the shape ({}); give an array indexed [x, y{}], as the domain is",
                             fmt::join(shape, ", "), dimensions == 3 ? ", z" : ""));
  }
  shape.resize(3, 1);
  const Index item = type[2] - '0';
  const auto held = static_cast<double>(bytes.size() - header_start - header_size);
  if (const double needed = shape[0] * shape[1] * shape[2] * static_cast<double>(item); needed != held) {
    refuse(path, fmt::format("holds {:.0f} bytes of voxels, but its shape needs {:.0f}; save it again", held, needed));
  }
  const Cell n(Point(shape[0], shape[1], shape[2]));
  const bool runs_along_x = entry("fortran_order", "(True|False)") == "True";
  const Cell strides = item * (runs_along_x ? Cell(1, n[0], n[0] * n[1]) : Cell(n[1] * n[2], n[2], 1));
  return mask_of(path, {&bytes[header_start + header_size], n, strides, found->second, type[0] == '>'}, value);
}

VoxelMask read_png(const Path& path, const std::string& bytes, double value) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> guard(&image, png_image_free);
  const auto require = [&](int succeeded) {
    if (succeeded == 0) refuse(path, fmt::format("is a damaged PNG file ({}); save it again", image.message));
  };
  require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  const Cell counts(image.width, image.height, 1);
  // Deflate packs no more than 1,032 bytes into one, and each holds up to 8 pixels.
  if (counts[0] * counts[1] > std::min<Index>(most_pixels, 9000 * std::ssize(bytes))) {
    refuse(path,
           fmt::format("claims {} x {} pixels; give a whole picture with up to {}", counts[0], counts[1], most_pixels));
  }
  const bool is_deep = (image.format & PNG_FORMAT_FLAG_LINEAR) != 0;
  image.format = is_deep ? PNG_FORMAT_LINEAR_Y : PNG_FORMAT_GRAY;
  const Index item = is_deep ? 2 : 1;
  // What is transparent is laid over this white.
  std::vector<char> greys(counts[0] * counts[1] * item, '\xff');
  require(png_image_finish_read(&image, nullptr, greys.data(), 0, nullptr));
  const Index line = counts[0] * item;
  return mask_of(path,
                 {&greys[(counts[1] - 1) * line],
                  counts,
                  {item, -line, 0},
                  is_deep ? number_at<std::uint16_t> : number_at<std::uint8_t>},
                 value);
}

}  // namespace

VoxelMask read_voxels(const Path& path, int dimensions, double value) {
  const std::string bytes = read_file(path, most_bytes);
  if (bytes.starts_with(npy_magic)) return read_npy(path, bytes, dimensions, value);
  if (!bytes.starts_with("\x89PNG")) refuse(path, "is neither a .npy nor a PNG file; save the array with numpy.save");
  if (dimensions != 2) refuse(path, "is a picture, and the domain has 3 dimensions; give a .npy array");
  return read_png(path, bytes, value);
}

}  // namespace meanfree
