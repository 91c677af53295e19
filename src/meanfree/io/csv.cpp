#include "meanfree/io/csv.hpp"

#include <fmt/format.h>

namespace meanfree {

CsvTable::CsvTable(const Path& path, const Words& columns, Index kept) : file_(path, kept), columns_(columns.size()) {
  if (kept > 0) return;
  std::string header = "step,time";
  // A name from the case may hold a comma, but no quote.
  for (const std::string& name : columns)
    header += fmt::format(",{0}{1}{0}", name.find(',') == std::string::npos ? "" : "\"", name);
  file_.write(header + '\n');
}

void CsvTable::append(Index step, double time, std::span<const double> values) {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % columns_ == 0) fmt::format_to(std::back_inserter(text), "{},{:.15g}", step, time);
    // Neither zero nor NaN gets a sign.
    fmt::format_to(std::back_inserter(text), ",{:.15g}", std::isnan(values[i]) ? std::abs(values[i]) : values[i] + 0.0);
    if ((i + 1) % columns_ == 0) text += '\n';
  }
  file_.write(text);
}

}  // namespace meanfree
