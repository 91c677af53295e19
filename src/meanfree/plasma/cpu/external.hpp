#pragma once

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/base/pack.hpp"
#include "meanfree/plasma/sweep_view.hpp"

namespace meanfree::plasma::cpu {

/// Works out the external fields that vary in space, for a batch of particles at a time.
template <class Real>
class ExternalFields {
  using Values = Pack<Real>;

 public:
  explicit ExternalFields(const VaryingFields& fields) : fields_(fields) {
    for (const VaryingField& field : fields) formulas_.emplace_back(field.formula);
  }

  /// For the packs from particle `first` on.
  void add_to(std::span<std::array<Values, field_components>> felt, const SweepView<Cpu, Real>& sweep, Index slot,
              Index first) {
    if (fields_.empty()) return;
    const TileFrame<Real> frame(sweep.layout, sweep.tiling, slot);
    const Index count = std::ssize(felt) * Values::lanes;
    for (std::vector<double>& along_axis : positions_) along_axis.resize(count);
    locate(sweep, frame, first, count);
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      for (int a = 0; a < sweep.layout.space.dimensions; ++a) formulas_[f].set(a, positions_[a]);
      formulas_[f].set(time_variable, sweep.time);
      const double* const values = formulas_[f].values().data;
      const double scale = 1 / fields_[f].unit;
      for (std::size_t n = 0; n < felt.size(); ++n) {
        std::array<Real, Values::lanes> own;
        for (Index i = 0; i < Values::lanes; ++i) own[i] = static_cast<Real>(scale * values[n * Values::lanes + i]);
        Values& sum = felt[n][fields_[f].component];
        sum = sum + Values::load(own.data());
      }
    }
  }

 private:
  void locate(const SweepView<Cpu, Real>& sweep, const TileFrame<Real>& frame, Index first, Index count) {
    const std::array<double*, 3> to = {positions_[0].data(), positions_[1].data(), positions_[2].data()};
    meanfree::cpu::Block block({1, 1}, 0, nullptr);
    for_each_in(block, Cell(count, 1, 1), [=, pool = sweep.pool, layout = sweep.layout](Index i, Index, Index) {
      const Point position = frame.position(layout, pool.cell_of(first + i), pool.vector(tiled::offset, first + i));
      unroll<0, 3>([&](auto a) { to[a][i] = position[a]; });
    });
  }

  const VaryingFields& fields_;
  std::vector<FormulaBatch> formulas_;
  std::array<std::vector<double>, 3> positions_;
};

}  // namespace meanfree::plasma::cpu
