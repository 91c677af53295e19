#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "meanfree/base/triangle.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

/// Reads binary or text STL. A file that is cut short, empty or not finite is an InputError that names the place.
std::vector<Triangle> read_stl(const Path& path);

/// The same from memory. `name` is for messages.
std::vector<Triangle> parse_stl(std::string_view bytes, const std::string& name);

}  // namespace meanfree
