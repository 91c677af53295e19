#pragma once

#include <array>
#include <string>
#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

struct PictureAxis {
  std::string label;
  double lower = 0;
  double upper = 1;
  Index cells = 1;
};

/// A field on a rectangle of cells.
struct FieldPicture {
  /// As a value: drawn white.
  static constexpr double empty = -Box::infinity;

  /// A particle, in pixels from the lower left corner.
  struct Dot {
    int kind;
    int x;
    int y;

    friend auto operator<=>(const Dot&, const Dot&) = default;
  };

  std::string title;
  std::string value_label;
  std::array<PictureAxis, 2> axes;
  std::vector<double> values;  ///< Of the shown cells, with the first axis running fastest. NaN is drawn grey.
  std::vector<Dot> dots;
  std::vector<std::string> kinds;  ///< Their names.
  double lowest = 0;               ///< The ends of the colour bar.
  double highest = 1;
  bool diverging = false;      ///< Blue to white to red, for values with a sign.
  double height_to_width = 0;  ///< Of the whole. 0 makes the cells square.
};

/// A bar for each cell of one axis.
struct BarPicture {
  std::string title;
  PictureAxis across;
  PictureAxis up;
  std::vector<double> values;
};

/// Pixels of 0xRRGGBB, from the lowest row on.
struct ColourPicture {
  std::string title;
  Index width = 0;
  Index height = 0;
  std::vector<std::uint32_t> pixels;
  std::vector<std::pair<std::string, std::uint32_t>> legend;
};

/// From red, green and blue, each from 0 to 255.
inline std::uint32_t packed_colour(const Point& colour) {
  const auto part = [&](int i) { return static_cast<std::uint32_t>(std::min(colour[i], 255.0)); };
  return part(0) << 16 | part(1) << 8 | part(2);
}

std::string png_of(const ColourPicture& picture);

/// The cells along each axis that get a pixel: all, unless there are thousands. These two need only the axes.
std::array<std::vector<Index>, 2> shown_cells(const FieldPicture& picture);
FieldPicture::Dot dot_at(const FieldPicture& picture, double across, double up, int kind);

/// Draws it with axes and a colour bar.
void write_png(const FieldPicture& picture, const Path& path);
void write_png(const BarPicture& picture, const Path& path);

}  // namespace meanfree
