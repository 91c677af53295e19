#pragma once

#include <span>

#include "meanfree/base/text.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

/// A table whose rows start with a step and a time.
class CsvTable {
 public:
  /// It goes on after the first `kept` bytes, if any.
  CsvTable(const Path& path, const Words& columns, Index kept = 0);

  const OutputFile& file() const { return file_; }

  /// `values` holds one or more rows, less their step and time. They are in the file on return.
  void append(Index step, double time, std::span<const double> values);

 private:
  OutputFile file_;
  std::size_t columns_;
};

}  // namespace meanfree
