#pragma once

#include "meanfree/plasma/cpu/records.hpp"

namespace meanfree::plasma::cpu {

/// Takes the charge or the current of packs of a tile's particles. Its arrays are those of the records' values.
template <class Quantity, class Real>
class DepositTable : public RecordTable<Quantity, Real> {
  using Table = RecordTable<Quantity, Real>;
  using Values = Pack<Real>;
  static constexpr int lanes = Values::lanes;

  /// Terms that differ along the axes left to a particle are transposed apart.
  static constexpr int passes = Table::is_whole ? 1 : Quantity::terms;

 public:
  explicit DepositTable(const Cell& patch) : Table(patch, Table::slot_count) {}

  MEANFREE_INLINE void deposit(const typename Table::Starts& starts, const typename Table::AllFactors& factors,
                               const std::array<Values, Quantity::components>& amounts) {
    unroll<0, Table::packs>([&]<int pack>(Constant<pack>) {
      std::array<std::array<Values, lanes>, passes> values;
      unroll<0, passes>([&]<int term>(Constant<term>) {
        unroll<0, lanes>([&](auto lane) {
          constexpr Slot slot = Table::slots[pack * lanes + lane];
          constexpr int c = slot.component;
          if constexpr (c < 0 || !Quantity::has_term(c, term)) {
            values[term][lane] = Values(0);
          } else if constexpr (Table::is_whole) {
            values[term][lane] = share_at<Quantity, c>(factors, amounts[c], slot.point);
          } else {
            values[term][lane] = product<Quantity, c, term, Table::spread>(factors, amounts[c], slot.point);
          }
        });
        Values::transpose(values[term]);
      });
      Real* const records = this->records() + pack * lanes;
      if constexpr (Table::is_whole) {
        unroll<0, lanes>(
            [&](auto i) { (Values::load(records + starts[i]) + values[0][i]).store(records + starts[i]); });
      } else {
        const Index row = this->strides[1] * Table::record_size;
        const Index layer = this->strides[2] * Table::record_size;
        for (int i = 0; i < lanes; ++i) add_block<pack>(records + starts[i], row, layer, values, factors, i);
      }
    });
  }

  /// Sets a patch of `size` points for each component to all that was deposited, and starts anew.
  [[gnu::flatten]] void empty_into(Real* patch, Index size) {
    Real* const records = this->records();
    Real* const arrays = this->array(0);
    const Index array_size = this->array_size();
    for (Index first = 0, end = this->points; first < end; first += lanes) {
      unroll<0, Table::packs>([&](auto pack) {
        std::array<Values, lanes> square;
        unroll<0, lanes>([&](auto i) {
          Real* const record = records + (first + i) * Table::record_size + pack * lanes;
          square[i] = Values::load(record);
          Values(0).store(record);
        });
        Values::transpose(square);
        unroll<0, std::min(lanes, Table::slot_count - pack * lanes)>(
            [&](auto lane) { square[lane].store(arrays + (pack * lanes + lane) * array_size + first); });
      });
    }
    unroll<0, Quantity::components>([&]<int c>(Constant<c>) {
      std::array<const Real*, Table::slot_count> sources;
      for (int n = 0; n < Table::slot_count; ++n) sources[n] = this->array(n) - this->offset_of(Table::slots[n]);
      for (Index first = 0; first < size; first += lanes) {
        Values sum(0);
        unroll<0, Table::slot_count>([&](auto n) {
          if constexpr (Table::slots[n].component == c) sum = sum + Values::load(sources[n] + first);
        });
        first + lanes <= size ? sum.store(patch + c * size + first)
                              : sum.store_first(patch + c * size + first, size - first);
      }
    });
  }

 private:
  /// Over the axes that the records leave to a particle.
  template <int PackNumber>
  MEANFREE_INLINE static void add_block(Real* block, Index row, Index layer,
                                        const std::array<std::array<Values, lanes>, passes>& values,
                                        const typename Table::AllFactors& factors, int particle) {
    std::array<std::array<Values, Table::span(1)>, passes> rows;
    std::array<std::array<Values, Table::span(2)>, passes> along_z;
    unroll<0, passes>([&](auto term) {
      rows[term] = Table::template weights<PackNumber, term, 1>(factors, particle);
      along_z[term] = Table::template weights<PackNumber, term, 2>(factors, particle);
      unroll<0, Table::span(1)>([&](auto j) {
        rows[term][j] = Table::span(1) == 1 ? values[term][particle] : rows[term][j] * values[term][particle];
      });
    });
    unroll<0, Table::span(1) * Table::span(2)>([&](auto n) {
      constexpr int j = n % Table::span(1);
      constexpr int k = n / Table::span(1);
      if constexpr (Table::reaches(PackNumber, j, k)) {
        Real* const record = block + j * row + k * layer;
        Values sum = Values::load(record);
        unroll<0, passes>([&](auto term) {
          if constexpr (Table::reaches(PackNumber, j, k, term)) {
            sum = Table::span(2) == 1 ? sum + rows[term][j] : fma(rows[term][j], along_z[term][k], sum);
          }
        });
        sum.store(record);
      }
    });
  }
};

}  // namespace meanfree::plasma::cpu
