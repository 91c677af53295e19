#pragma once

#include "meanfree/device/device.hpp"
#include "meanfree/io/checkpoint_file.hpp"
#include "meanfree/io/csv.hpp"
#include "meanfree/run/clock.hpp"
#include "meanfree/run/output.hpp"

namespace meanfree {

/// A case's outputs, with their schedules and tables. All but `names` and `named` is collective.
class OutputList {
 public:
  /// `taken` are the names of the run's other files.
  OutputList(const Value& root, const std::vector<OutputKind>& kinds, const Clock& clock, const Words& taken);

  /// Of the files and folders that they may make.
  Words names() const;

  struct Named {
    std::string name;
    std::string kind;
  };

  std::vector<Named> named() const { return {entries_.begin(), entries_.end()}; }

  /// Takes up where a checkpoint at this step left off. Changes no file, and throws an InputError for a table that
  /// cannot go on.
  void restore(const CheckpointReader& checkpoint, Index step, const ResultFolder& folder);

  /// Starts the tables, or cuts them back to the checkpoint.
  void open(ResultFolder& folder, Device& device, Profile& spent);

  /// The next step, `latest` at most, at which the solver must pause. The outputs are told of it.
  Index plan_pause(Index now, Index latest);

  /// All that is on the schedules, as far as this step.
  void write_due(Index through);

  /// At a run's last step, those that have not been written there. A checkpoint knows nothing of these rows.
  /// Throws a RunError if an energy has overflowed.
  void write_last(Index step);
  void write_failure(Index step);

  /// With the tables on the disk.
  void save(CheckpointWriter& writer) const;

 private:
  struct Entry : Named {
    std::string origin;
    std::uint64_t meaning;  ///< Of its keys, but for the schedule.
    Schedule schedule;
    std::unique_ptr<Output> output;
    std::unique_ptr<CsvTable> table;
    Index written = -1;
    std::vector<double> last_row;
  };

  /// What a checkpoint holds of an output.
  struct Progress {
    Index written = -1;
    Index table_bytes = 0;
    std::uint64_t meaning = 0;
    std::uint64_t table_end = 0;  ///< A hash of the last bytes.
  };

  void write(Entry& entry, Index step) const;

  const Clock& clock_;
  std::vector<Entry> entries_;
  std::map<std::string, Progress> restored_;
  ResultFolder* folder_ = nullptr;
  Device* device_ = nullptr;
  Profile* spent_ = nullptr;
};

}  // namespace meanfree
