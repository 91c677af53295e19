#pragma once

#include "meanfree/fluid/engine.hpp"

namespace meanfree::fluid {

/// The sums of each fluid cell's state over some steps, on the host. All but `read` is collective.
class MeanFlow {
 public:
  explicit MeanFlow(const Problem& problem);

  /// Adds the present state.
  void add(Engine& engine);

  /// Lets `read` take cells of the halo, until the next `add`.
  void reach();

  /// As `Engine::read`, for the mean of `count` states.
  void read(std::span<const RowRequest> requests, Index count) const;

  void save(CheckpointWriter& writer, const std::string& name) const;
  void restore(const CheckpointReader& reader, const std::string& name);

 private:
  RowRecords records(const std::string& name) const;
  void pack(std::span<const Index> rows, std::byte* to) const;
  void unpack(std::span<const Index> rows, const std::byte* from);
  Index bytes_of(Index row) const { return (starts_[row + 1] - starts_[row]) * Index{sizeof(CellState)}; }

  const MaterialMap& map_;
  std::vector<Index> starts_;  ///< Of each row's sums.
  std::vector<CellState> sums_;
  bool has_halo_ = false;
};

}  // namespace meanfree::fluid
