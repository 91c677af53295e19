#pragma once

#include <functional>
#include <memory>

#include "meanfree/run/case.hpp"
#include "meanfree/run/result_folder.hpp"

namespace meanfree {

/// Which output is being written, where, and for which step.
struct Frame {
  ResultFolder& folder;
  const std::string& name;
  Index step;
  double time;
  std::string moment;  ///< That as text.

  /// Takes one or more rows, end to end. A table gets those of the first rank.
  std::function<void(std::span<const double> rows)> append;

  /// For a picture.
  std::string title() const;

  /// Records and returns NAME/NAME_STEP.extension or NAME/NAME_PART_STEP.extension, for outputs with files for each
  /// step.
  Path add_file(std::string_view extension, const std::string& part = {}) const;
};

/// All ranks make it, and make each call.
class Output {
 public:
  virtual ~Output() = default;

  /// Of NAME.csv, after the step and the time. None if it writes no table.
  virtual Words columns() const { return {}; }

  /// Offers to write a coming step some steps late, so that the solver need not pause at it. Returns true if the
  /// output will have what it needs by then.
  virtual bool defer(Index /*step*/) { return false; }

  /// Told of a coming pause at which it will be written, so that the solver can prepare on its way there.
  virtual void expect(Index /*step*/) {}

  /// Whether it is also written at the step where a run fails.
  virtual bool shows_failure() const { return false; }

  virtual void write(const Frame& frame) = 0;
};

/// What `kind` may name in an `[[output]]` table.
struct OutputKind {
  std::string name;
  Words keys;
  std::function<std::unique_ptr<Output>(const Value& table)> make;
};

/// "force_x", "force_y", ... for the axes in `axes`.
Words component_names(const std::string& vector, Range axes);

}  // namespace meanfree
