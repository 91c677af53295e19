// A sweep on the CPU: a thread takes a tile at a time, and its particles in packs.
#pragma once

#include "meanfree/plasma/cpu/current.hpp"
#include "meanfree/plasma/cpu/external.hpp"
#include "meanfree/plasma/cpu/gather.hpp"
#include "meanfree/plasma/sweep_view.hpp"

namespace meanfree::plasma::cpu {

/// What one thread works with.
template <int Dimensions, int Order, class Real>
class TileWorker {
  using Values = Pack<Real>;
  using Fields = FieldTable<Dimensions, Order, Real>;
  using Currents = CurrentTable<Dimensions, Order, Real>;
  using Charges = DepositTable<Charge<Dimensions, Order>, Real>;
  using Frame = TileFrame<Values>;
  static constexpr Index lanes = Values::lanes;
  static_assert(tiled::alignment % lanes == 0);

 public:
  TileWorker(const SweepRules<Real>& rules, const VaryingFields& varying)
      : fields_(rules.patch), currents_(rules.patch, rules.courant), charges_(rules.patch), external_(varying) {}

  void work_on(const SweepView<Cpu, Real>& sweep, const Visit& visit) {
    const Frame frame(sweep.layout, sweep.tiling, visit.slot);
    for (int n = 0; n < tiled::number_count; ++n) numbers_[n] = &sweep.pool.numbers[n][0];
    if (sweep.pushes()) {
      meanfree::cpu::Block block({1, 1}, 0, nullptr);
      sweep.stage(block, frame.cells, fields_.array(0), fields_.array_size());
      fields_.make_records(sizes_of(frame.cells));
    }
    for (Index kind = sweep.kinds.begin; kind < sweep.kinds.end; ++kind) {
      const Index bin = sweep.bin_of(visit.slot, kind);
      const tiled::Segment segment = sweep.segments[bin];
      if (sweep.pushes()) {
        push_segment(sweep, frame, kind, segment, visit);
        if (sweep.task == Task::advance) sweep.leavers[bin] = put_leavers_last(sweep, segment);
      } else if (sweep.charge_of(kind) != 0) {
        deposit_charge(segment, sweep.charge_of(kind));
      }
    }
    const Index points = sweep.patch_points();
    if (sweep.task == Task::advance) {
      currents_.finish();
      currents_.empty_into(&sweep.patches[3 * points * visit.slot], points);
    } else if (!sweep.pushes()) {
      charges_.empty_into(&sweep.patches[points * visit.slot], points);
    }
  }

 private:
  MEANFREE_INLINE Values load(int number, Index i) const { return Values::load(numbers_[number] + i); }

  template <int Count>
  MEANFREE_INLINE Triple<Values> load_vector(int first, Index i) const {
    return {load(first, i), load(first + 1, i), Count == 3 ? load(first + 2, i) : Values(0)};
  }

  MEANFREE_INLINE static Triple<Values> cell_of(Values code) {
    Triple<Values> cell = tiled::decode_cell(code);
    if (Dimensions == 2) cell[2] = Values(0);
    return cell;
  }

  void push_segment(const SweepView<Cpu, Real>& sweep, const Frame& frame, Index kind, tiled::Segment segment,
                    const Visit& visit) {
    const Index end = segment.first + segment.count;
    // The last pack is filled up with copies of no weight.
    for (int n = 0; n < tiled::number_count && segment.count > 0; ++n) {
      std::fill(numbers_[n] + end, numbers_[n] + round_up(end, lanes), n == tiled::weight ? 0 : numbers_[n][end - 1]);
    }
    leavers_.clear();
    for (Index first = segment.first; first < end; first += batch_packs * lanes) {
      const Index packs = std::min(batch_packs, divide_up(end - first, lanes));
      gather(first, packs);
      external_.add_to(std::span(felt_).first(packs), sweep, visit.slot, first);
      kick(sweep, frame, kind, first, packs, first + visit.result_shift(segment));
      if (sweep.task == Task::kick) continue;
      move(sweep, frame, kind, first, packs);
      if (sweep.charge_of(kind) != 0) currents_.add(std::span(pieces_).first(packs));
    }
    while (!leavers_.empty() && leavers_.back() >= end) leavers_.pop_back();
  }

  [[gnu::flatten, gnu::noinline]] void gather(Index first, Index packs) {
    const Triple<Values> strides = fields_.record_strides();
    for (Index n = 0; n < packs; ++n) {
      cells_[n] = cell_of(load(tiled::cell, first + n * lanes));
      block_start<Dimensions>(cells_[n], strides).store(starts_[n].data());
    }
    for (Index n = 0; n < packs; ++n)
      felt_[n] = fields_.gather(starts_[n], load_vector<Dimensions>(tiled::offset, first + n * lanes));
  }

  [[gnu::flatten, gnu::noinline]] void kick(const SweepView<Cpu, Real>& sweep, const Frame& frame, Index kind,
                                            Index first, Index packs, Index first_result) {
    const Values factor = Values::all(sweep.kick_factor(kind));
    for (Index n = 0, i = first; n < packs; ++n, i += lanes) {
      const Triple<Values> u =
          frame.template kicked<Dimensions>(sweep.pusher, cells_[n], load_vector<Dimensions>(tiled::offset, i),
                                            load_vector<3>(tiled::momentum, i), felt_[n], factor);
      unroll<0, 3>([&](auto a) { u[a].store(&sweep.results[a][first_result + n * lanes]); });
    }
  }

  [[gnu::flatten, gnu::noinline]] void move(const SweepView<Cpu, Real>& sweep, const Frame& frame, Index kind,
                                            Index first, Index packs) {
    const Values charge = Values::all(sweep.charge_of(kind));
    const Triple<Values> courant = {Values::all(sweep.courant[0]), Values::all(sweep.courant[1]),
                                    Values::all(sweep.courant[2])};
    const Values dither = Values::all(sweep.dither);
    const Triple<Values> strides = currents_.record_strides();
    std::array<std::uint64_t, batch_packs> leaving{};
    for (Index n = 0, i = first; n < packs; ++n, i += lanes) {
      Triple<Values> offset = load_vector<Dimensions>(tiled::offset, i);
      const Path<Values> path = path_of<Dimensions>(offset, load_vector<3>(tiled::momentum, i), courant, dither);
      pieces_[n] = {path, block_start<Dimensions>(cells_[n], strides), charge * load(tiled::weight, i)};
      Values code;
      leaving[n] = frame.template arrive<Dimensions>(cells_[n], path, code, offset).bits();
      code.store(numbers_[tiled::cell] + i);
      unroll<0, Dimensions>([&](auto a) { offset[a].store(numbers_[tiled::offset + a] + i); });
    }
    for (Index n = 0; n < packs; ++n) {
      for (std::uint64_t bits = leaving[n]; bits != 0; bits &= bits - 1)
        leavers_.push_back(first + n * lanes + std::countr_zero(bits));
    }
  }

  /// While they are still in the cache.
  std::int32_t put_leavers_last(const SweepView<Cpu, Real>& sweep, tiled::Segment segment) {
    Index last = segment.first + segment.count;
    for (auto leaver = leavers_.rbegin(); leaver != leavers_.rend(); ++leaver) {
      --last;
      for (Real* numbers : numbers_) std::swap(numbers[*leaver], numbers[last]);
      std::swap(sweep.pool.ids[*leaver], sweep.pool.ids[last]);
    }
    return static_cast<std::int32_t>(leavers_.size());
  }

  /// The segment may start anywhere. Lanes past it get no charge, at the start of the patch.
  [[gnu::flatten, gnu::noinline]] void deposit_charge(tiled::Segment segment, Real charge) {
    const Triple<Values> strides = charges_.record_strides();
    for (Index i = segment.first, end = i + segment.count; i < end; i += lanes) {
      const auto own = [&](Values values) { return values.first(end - i); };
      own(block_start<Dimensions>(cell_of(load(tiled::cell, i)), strides)).store(starts_[0].data());
      const Triple<Values> offset = load_vector<Dimensions>(tiled::offset, i);
      charges_.deposit(
          starts_[0],
          Charge<Dimensions, Order>::factors(Triple<Values>{own(offset[0]), own(offset[1]), own(offset[2])}),
          {own(Values::all(charge) * load(tiled::weight, i))});
    }
  }

  Fields fields_;
  Currents currents_;
  Charges charges_;
  ExternalFields<Real> external_;
  std::array<Real*, tiled::number_count> numbers_{};
  std::array<Triple<Values>, batch_packs> cells_;
  std::array<typename Fields::Starts, batch_packs> starts_;
  std::array<std::array<Values, field_components>, batch_packs> felt_;
  std::array<typename Currents::Piece, batch_packs> pieces_;
  std::vector<Index> leavers_;
};

template <int Dimensions, int Order, class Real>
class PackSweeper final : public Sweeper<Real> {
 public:
  explicit PackSweeper(VaryingFields varying) : varying_(std::move(varying)) {}

 private:
  void run(const Sweep<Real>& sweep) override {
    const SweepView<Cpu, Real> view(sweep);
    workers_.resize(meanfree::cpu::threads());
    sweep.patches.device().labelled(label_of(view.task), [&] {
      // Neighbours share cache lines of the fields, so a thread takes several.
      const Index at_once = std::clamp<Index>(sweep.tiles / (16 * std::ssize(workers_)), 1, 16);
      meanfree::cpu::parallel_ranges(sweep.tiles, at_once, [&](Range tiles) {
        auto& worker = workers_[meanfree::cpu::thread_number()];
        if (!worker) worker = std::make_unique<TileWorker<Dimensions, Order, Real>>(view, varying_);
        for (Index i = tiles.begin; i < tiles.end; ++i) worker->work_on(view, view.visits[i]);
      });
    });
  }

  bool parts_leavers() const override { return true; }

  VaryingFields varying_;
  std::vector<std::unique_ptr<TileWorker<Dimensions, Order, Real>>> workers_;
};

template <int Dimensions, class Real>
std::unique_ptr<Sweeper<Real>> make_sweeper(int order, const VaryingFields& varying) {
  if (order == 1) return std::make_unique<PackSweeper<Dimensions, 1, Real>>(varying);
  if (order == 2) return std::make_unique<PackSweeper<Dimensions, 2, Real>>(varying);
  return std::make_unique<PackSweeper<Dimensions, 3, Real>>(varying);
}

}  // namespace meanfree::plasma::cpu
