// Tables that laws look up, with another record for each pair.
#pragma once

#include <span>
#include <vector>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

#ifndef __CUDACC__
#include "meanfree/base/pack.hpp"
#endif

namespace meanfree::pairs {

/// The first so many records of a table are also kept by number, from where a CPU takes them the fastest.
inline constexpr Index table_window = 16;

template <std::size_t N>
std::vector<double> lay_out_table(std::span<const std::array<double, N>> records) {
  std::vector<double> table((records.size() + table_window) * N + table_window);
  for (std::size_t i = 0; i < records.size() * N; ++i) {
    table[table_window * N + i] = records[i / N][i % N];
    if (i / N < table_window) table[i % N * table_window + i / N] = records[i / N][i % N];
  }
  return table;
}

/// A record of a table that `lay_out_table` made.
template <int N, class Table, std::integral Integer>
MEANFREE_INLINE auto look_up(const Table& table, Integer record) {
  std::array<std::remove_cvref_t<decltype(table[0])>, N> numbers;
  unroll<0, N>([&](auto n) { numbers[n] = table[(table_window + record) * N + n]; });
  return numbers;
}

/// The same for long tables, where no time goes into asking whether all records are in the window.
template <int N, class Table, std::integral Integer>
MEANFREE_INLINE auto look_up_anywhere(const Table& table, Integer record) {
  return look_up<N>(table, record);
}

/// For a value that holds a whole number, from 0 to below 2²³.
template <std::floating_point Real>
MEANFREE_INLINE auto to_whole(Real value) {
  return static_cast<std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>>(value);
}

#ifndef __CUDACC__
template <class Real>
MEANFREE_INLINE auto to_whole(Pack<Real> value) {
  const Pack<Real> unit_in_last_place(1 / std::numeric_limits<Real>::epsilon());
  return (value + unit_in_last_place).bits() - unit_in_last_place.bits();
}

/// Loads and shuffles are several times as fast as gathers.
template <int N, class Table, class Integer>
MEANFREE_INLINE auto look_up_anywhere(const Table& table, Pack<Integer> records) {
  using Values = Pack<std::remove_cvref_t<decltype(table[0])>>;
  std::array<Values, N> numbers;
  std::array<std::make_unsigned_t<Integer>, Values::lanes> starts;
  (records * Pack<Integer>::all(N)).store(reinterpret_cast<Integer*>(starts.data()));
  // Lanes come from memory faster than from a register.
  asm("" : "+m"(starts));
  const auto* const first = &table[table_window * N];
  unroll<0, N, Values::block_lanes>([&]<int done>(Constant<done>) MEANFREE_INLINED {
    const auto columns = Values::load_columns([&](int lane) { return first + done + starts[lane]; });
    unroll<0, std::min(Values::block_lanes, N - done)>([&](auto n) { numbers[done + n] = columns[n]; });
  });
  return numbers;
}

template <int N, class Table, class Integer>
MEANFREE_INLINE auto look_up(const Table& table, Pack<Integer> records) {
  using Values = Pack<std::remove_cvref_t<decltype(table[0])>>;
  if ((records > Pack<Integer>::all(Values::lanes - 1)).any()) return look_up_anywhere<N>(table, records);
  std::array<Values, N> numbers;
  unroll<0, N>([&](auto n) { numbers[n] = Values::load(&table[n * table_window]).at(records); });
  return numbers;
}
#endif

}  // namespace meanfree::pairs
