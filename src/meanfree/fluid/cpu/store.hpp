#pragma once

#include "meanfree/device/cpu/pages.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// The populations in the CPU's memory, and their way to and from the records of halos and checkpoints.
template <class Stored>
class Store {
 public:
  explicit Store(const Problem& problem)
      : problem_(problem),
        layout_(problem.layout),
        pages_(layout_.size() * sizeof(Stored)),
        data_(pages_.as<Stored>()) {}

  Stored* first_of(const Run& run) const { return data_ + run.address; }

  /// A fluid cell's address, and the ports through which it wrote in `step`.
  std::pair<Stored*, const Index*> locate(Index row, Index x, Index step) const {
    const Run& run = layout_.run(layout_.run_at(row, x));
    return {data_ + run.address + (x - run.x), layout_.pattern(run, step).ports.data()};
  }

  /// As `Engine::read_populations`, after `step`.
  void read(std::span<const Index> rows, Index step, Stored* to) const {
    const auto copy = [](const Stored* stored, Stored* record, Index count) { std::copy_n(stored, count, record); };
    for_each_record(rows, step, to, copy, [](Index /*row*/) {});
  }

  /// It calls `after(run, first, ports)` for each run that it has written.
  template <class After>
  void write(std::span<const Index> rows, Index step, const Stored* from, const After& after) {
    const auto copy = [](Stored* stored, const Stored* record, Index count) { std::copy_n(record, count, stored); };
    for_each_record(rows, step, from, copy, [&](Index row) {
      const Range runs = layout_.runs().range(row);
      for (Index number = runs.begin; number < runs.end; ++number) {
        const Pattern& pattern = layout_.pattern(layout_.run(number), step);
        Stored* first = first_of(layout_.run(number));
        after(number, first, pattern.ports.data());
        for (const auto& [q, padding, home] : pattern.aliases) first[home] = first[padding];
      }
    });
  }

 private:
  /// Calls `copy(stored, record, count)` for each stretch and velocity of some rows, and then `finish(row)`.
  template <class Record, class Copy, class Finish>
  void for_each_record(std::span<const Index> rows, Index step, Record* records, const Copy& copy,
                       const Finish& finish) const {
    const int velocities = problem_.model.velocities;
    std::vector<Record*> starts = {records};
    for (const Index row : rows) starts.push_back(starts.back() + problem_.map.fluid_cells_in(row) * velocities);
    cpu::parallel_ranges(std::ssize(rows), divide_up(1 << 10, problem_.settings.grid.cells[0]), [&](Range some) {
      for (Index i = some.begin; i < some.end; ++i) {
        Record* record = starts[i];
        problem_.map.for_each_fluid_span(rows[i], [&](Range span) {
          const auto [first, ports] = locate(rows[i], span.begin, step);
          for (int q = 0; q < velocities; ++q, record += span.size()) {
            // The next row comes from memory, and the next records from another core's cache.
            for (Index x = 0; x < std::min<Index>(span.size(), 4096 / sizeof(Stored)); x += 64 / sizeof(Stored)) {
              __builtin_prefetch(first + ports[q] + span.size() + x, 0, 2);
              __builtin_prefetch(reinterpret_cast<const char*>(record + x) + 4096, std::is_const_v<Record> ? 0 : 1);
            }
            copy(first + ports[q], record, span.size());
          }
        });
        finish(rows[i]);
      }
    });
  }

  const Problem& problem_;
  const Layout& layout_;
  cpu::Pages pages_;
  Stored* data_;
};

}  // namespace meanfree::fluid
