#pragma once

#include <array>
#include <string>
#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

/// A field on a rectangle of square cells.
struct FieldPicture {
  struct Axis {
    std::string label;
    double lower = 0;
    double upper = 1;
    Index cells = 1;
  };

  std::string title;
  std::string value_label;
  std::array<Axis, 2> axes;
  std::vector<double> values;  ///< The first axis runs fastest. NaN is drawn grey.
  double lowest = 0;           ///< The ends of the colour bar.
  double highest = 1;
  bool diverging = false;  ///< Blue to white to red, for values with a sign.
};

/// Draws it with axes and a colour bar.
void write_png(const FieldPicture& picture, const Path& path);

}  // namespace meanfree
