#pragma once

#include <deque>

#include "meanfree/fluid/fields.hpp"
#include "meanfree/fluid/mean_flow.hpp"

namespace meanfree::fluid {

/// The means that outputs ask for with `average_from`. Each is of the steps after a first one that are multiples of its
/// interval, and so does not depend on when it is written. Before there is any such step, an output shows the present.
class Averages {
 public:
  /// A table's row at a step.
  using Row = std::function<std::vector<double>(Index step)>;

  explicit Averages(const Problem& problem) : problem_(problem) {}

  /// These two return what they are given if the output has no `average_from`, and else its mean. The interval is a
  /// round, but for a row that is made `of_loads`: that is taken at every step, which need not be the present one.
  Row of_row(const Value& output, Row row, bool of_loads = false);
  FlowSource of_flow(const Value& output, FlowSource present);

  /// Whether they need the loads of a step.
  bool want_loads(Index step) const;

  /// Collective, as are the rest. After these steps, which end within a round or at its end.
  void include(Range steps, Engine& engine);

  /// No row before this step will be asked for.
  void forget_before(Index step);

  void save(CheckpointWriter& writer) const;

  /// Throws an InputError for a mean that should have begun, and is not in the checkpoint.
  void restore(const CheckpointReader& reader, Index step);

 private:
  struct Mean {
    std::string key;  ///< In checkpoints.
    std::string origin;
    Index first;
    Index interval;

    Index count(Index step) const { return std::max<Index>(step / interval - first / interval, 0); }
  };

  struct MeanRow : Mean {
    Row row;
    std::map<Index, std::vector<double>> sums;  ///< As far as each of the latest steps.
  };

  struct MeanField : Mean {
    std::optional<MeanFlow> sums;
  };

  Mean read_mean(const Value& output, Index interval) const;

  const Problem& problem_;
  std::deque<MeanRow> rows_;
  std::deque<MeanField> fields_;
  Index step_ = 0;
};

}  // namespace meanfree::fluid
