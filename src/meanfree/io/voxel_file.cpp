#include "meanfree/io/voxel_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <png.h>

#include <set>

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/error.hpp"
#include "meanfree/io/npy.hpp"

namespace meanfree {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 36;
constexpr Index most_pixels = Index{1} << 31;

[[noreturn]] void refuse(const Path& path, const std::string& problem) {
  throw InputError(fmt::format("{}: {}", path.string(), problem));
}

VoxelMask mask_of(const Path& path, const NumberArray& array, double value) {
  const Cell counts = Cell::from([&](int a) { return a < std::ssize(array.shape) ? array.shape[a] : 1; });
  VoxelMask mask{counts, std::vector<bool>(volume(box_up_to(counts)))};
  bool has_value = false;
  Index place = 0;
  for_each_cell(box_up_to(counts), [&](const Cell& voxel) {
    // A number that was typed in decimals matches its nearest float.
    const bool is_set = std::abs(array[voxel] - value) <= 6e-8 * std::abs(value);
    mask.is_set[place++] = is_set;
    has_value = has_value || is_set;
  });
  if (has_value) return mask;
  std::set<double> others;
  for_each_cell(box_up_to(counts), [&](const Cell& voxel) {
    if (others.size() < 8 && !std::isnan(array[voxel])) others.insert(array[voxel]);
  });
  refuse(path, fmt::format("no voxel has the value {:g}; set 'solid' to one that it holds: {:g}{}", value,
                           fmt::join(others, ", "), others.size() < 8 ? "" : ", ..."));
}

VoxelMask read_npy(const Path& path, const std::string& bytes, int dimensions, double value) {
  NumberArray array = parse_npy(path, bytes);
  if (dimensions == 2 && array.shape.size() == 3 && array.shape[2] == 1) array.shape.pop_back();
  if (std::ssize(array.shape) != dimensions) {
    refuse(path, fmt::format("has the shape ({}); give an array indexed [x, y{}], as the domain is",
                             fmt::join(array.shape, ", "), dimensions == 3 ? ", z" : ""));
  }
  return mask_of(path, array, value);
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
                  {counts[0], counts[1]},
                  {item, -line, 0},
                  is_deep ? NumberArray::number_at<std::uint16_t> : NumberArray::number_at<std::uint8_t>},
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
