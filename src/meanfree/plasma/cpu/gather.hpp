#pragma once

#include "meanfree/plasma/cpu/records.hpp"

namespace meanfree::plasma::cpu {

/// The fields of a tile, for packs of its particles. Its arrays are those of the components.
template <int Dimensions, int Order, class Real>
class FieldTable : public RecordTable<FeltField<Dimensions, Order>, Real> {
  using Quantity = FeltField<Dimensions, Order>;
  using Table = RecordTable<Quantity, Real>;
  using Values = Pack<Real>;
  static constexpr int lanes = Values::lanes;

 public:
  explicit FieldTable(const Cell& patch) : Table(patch, field_components) {}

  /// From the arrays, for a tile of these sizes.
  [[gnu::flatten]] void make_records(const Cell& tile) {
    const Cell strides = this->strides;
    const Index rows = tile[1] + Table::span(1) - 1;
    const Index layers = tile[2] + Table::span(2) - 1;
    const Index end = this->points - lanes;
    Real* const records = this->records();
    std::array<const Real*, Table::slot_count> sources;
    for (int n = 0; n < Table::slot_count; ++n)
      sources[n] = this->array(Table::slots[n].component) + this->offset_of(Table::slots[n]);
    for (Index z = 0; z < layers; ++z) {
      const Index corner = 1 + strides[1] + (Dimensions == 3 ? (z + 1) * strides[2] : 0);
      for (Index next = corner; next < corner + (rows - 1) * strides[1] + tile[0]; next += lanes) {
        const Index first = std::min(next, end);
        unroll<0, Table::packs>([&](auto pack) {
          std::array<Values, lanes> square;
          unroll<0, lanes>([&](auto lane) {
            constexpr int n = pack * lanes + lane;
            if constexpr (n < Table::slot_count) square[lane] = Values::load(sources[n] + first);
            if constexpr (n >= Table::slot_count) square[lane] = Values(0);
          });
          Values::transpose(square);
          unroll<0, lanes>([&](auto i) { square[i].store(records + (first + i) * Table::record_size + pack * lanes); });
        });
      }
    }
  }

  MEANFREE_INLINE std::array<Values, field_components> gather(const typename Table::Starts& starts,
                                                              const Triple<Values>& offset) {
    const auto factors = Quantity::factors(offset);
    std::array<std::array<Values, lanes>, Table::packs> values;
    unroll<0, Table::packs>([&](auto pack) {
      const Real* const records = this->records() + pack * lanes;
      if constexpr (Table::is_whole) {
        unroll<0, lanes>([&](auto i) { values[pack][i] = Values::load(records + starts[i]); });
      } else {
        for (int i = 0; i < lanes; ++i) values[pack][i] = sum_block<pack>(records + starts[i], factors, i);
      }
      Values::transpose(values[pack]);
    });
    std::array<Values, field_components> felt;
    unroll<0, field_components>([&]<int c>(Constant<c>) {
      felt[c] = contract<Quantity, c, Table::spread>(factors, [&](auto i, auto j, auto k) {
        constexpr int n = Table::slot_of(c, {i, j, k});
        return values[n / lanes][n % lanes];
      });
    });
    return felt;
  }

 private:
  /// Over the axes that the records leave to a particle.
  template <int PackNumber>
  MEANFREE_INLINE Values sum_block(const Real* block, const typename Table::AllFactors& factors, int particle) const {
    const Index row = this->strides[1] * Table::record_size;
    const Index layer = this->strides[2] * Table::record_size;
    const auto along_y = Table::template weights<PackNumber, 0, 1>(factors, particle);
    const auto along_z = Table::template weights<PackNumber, 0, 2>(factors, particle);
    Values total;
    unroll<0, Table::span(2)>([&]<int k>(Constant<k>) {
      if constexpr (Table::reaches(PackNumber, 0, k)) {
        Values sum = Values::load(block + k * layer);
        if constexpr (Table::span(1) > 1) sum = sum * along_y[0];
        unroll<1, Table::span(1)>([&](auto j) {
          if constexpr (Table::reaches(PackNumber, j, k))
            sum = fma(Values::load(block + k * layer + j * row), along_y[j], sum);
        });
        total = Table::span(2) == 1 ? sum : k == 0 ? sum * along_z[k] : fma(sum, along_z[k], total);
      }
    });
    return total;
  }
};

}  // namespace meanfree::plasma::cpu
