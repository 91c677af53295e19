#pragma once

#include "meanfree/run/output_list.hpp"
#include "meanfree/run/solver.hpp"
#include "meanfree/run/summary.hpp"

namespace meanfree {

inline constexpr const char* report_file = "report.html";

/// What a run's report tells, beside the tables and pictures in its folder.
struct Report {
  std::string title;
  std::string case_text;
  const Summary& summary;
  std::vector<Fact> facts;
  std::vector<OutputList::Named> outputs;
  ColumnUnits units;
  std::vector<std::pair<std::string, double>> seconds;
  std::string scene;  ///< A PNG picture, if there is one.
};

/// One page that needs no other file. It holds the data as JSON, and report.js draws it.
std::string to_html(const Report& report, const ResultFolder& folder);

}  // namespace meanfree
