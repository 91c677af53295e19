#include "meanfree/run/output.hpp"

#include <fmt/format.h>

namespace meanfree {

std::string Frame::title() const { return fmt::format("{} at {}", name, moment); }

Path Frame::add_file(std::string_view extension, const std::string& part) const {
  return folder.add(Path(name) / fmt::format("{}_{}{}{:09}.{}", name, part, part.empty() ? "" : "_", step, extension));
}

Words component_names(const std::string& vector, Range axes) {
  Words names;
  for (Index a = axes.begin; a < axes.end; ++a) names.push_back(vector + "_" + axis_names[a]);
  return names;
}

}  // namespace meanfree
