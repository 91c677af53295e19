#include "meanfree/run/output.hpp"

#include <fmt/format.h>

namespace meanfree {

Path Frame::add_file(std::string_view extension) const {
  return folder.add(Path(name) / fmt::format("{}_{:09}.{}", name, step, extension));
}

void TableOutput::write(const Frame& frame) {
  if (!table_) table_.emplace(frame.folder.add(frame.name + ".csv"), columns());
  table_->append(frame.step, frame.time, rows(frame.step));
}

Words component_names(const std::string& vector, Range axes) {
  Words names;
  for (Index a = axes.begin; a < axes.end; ++a) names.push_back(vector + "_" + axis_names[a]);
  return names;
}

}  // namespace meanfree
