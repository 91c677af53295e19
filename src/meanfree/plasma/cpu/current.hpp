#pragma once

#include <span>

#include "meanfree/plasma/cpu/deposit.hpp"
#include "meanfree/plasma/physics/path.hpp"

namespace meanfree::plasma::cpu {

/// Particles go through each stage in batches of so many packs. A stage's packs do not depend on each other, so the CPU
/// overlaps them, which it cannot do along the whole of a step.
inline constexpr Index batch_packs = 8;

/// Deposits the current of paths. The parts past their cells' faces wait until they fill packs of their own.
template <int Dimensions, int Order, class Real>
class CurrentTable : public DepositTable<Current<Dimensions, Order>, Real> {
  using Quantity = Current<Dimensions, Order>;
  using Table = DepositTable<Quantity, Real>;
  using Values = Pack<Real>;
  static constexpr Index lanes = Values::lanes;
  static constexpr Index batch = batch_packs * lanes;

 public:
  struct Piece {
    Path<Values> path;
    Values start;  ///< Of its block, among the numbers of the records.
    Values charge;
  };

  CurrentTable(const Cell& patch, const Triple<Real>& courant) : Table(patch), steps_(this->record_strides()) {
    for (int a = 0; a < 3; ++a) per_cell_[a] = Values::all(1 / courant[a]);
  }

  /// Of a batch at most.
  void add(std::span<Piece> pieces) {
    deposit_first_parts(pieces);
    while (waiting_ >= batch) add_waiting(batch);
  }

  void finish() {
    while (waiting_ > 0) add_waiting(std::min(waiting_, batch));
  }

 private:
  template <class AnyPiece, class Visit>
  MEANFREE_INLINE static void for_each_number(AnyPiece& piece, const Visit& visit) {
    unroll<0, 3>([&](auto a) {
      visit(a, piece.path.from[a]);
      visit(a + 3, piece.path.to[a]);
    });
    visit(6, piece.start);
    visit(7, piece.charge);
  }

  /// The last of them. Lanes past those get no charge, at the start of the patch.
  void add_waiting(Index count) {
    waiting_ -= count;
    const Index packs = divide_up(count, lanes);
    for (Index n = 0; n < packs; ++n) {
      for_each_number(taken_[n], [&](int number, Values& values) {
        values = Values::load(&queue_[number][waiting_ + n * lanes]).first(count - n * lanes);
      });
    }
    deposit_first_parts(std::span(taken_).first(packs));
  }

  [[gnu::flatten, gnu::noinline]] void deposit_first_parts(std::span<Piece> pieces) {
    Index waiting = waiting_;
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      Piece& piece = pieces[n];
      piece.start.store(starts_[n].data());
      const auto crosses = leaves_cell<Dimensions>(piece.path);
      if (!crosses.any()) continue;
      const Rest<Values> rest = cut_at_face<Dimensions>(piece.path);
      const Piece next{rest.path, dot_plus(rest.step, steps_, piece.start), piece.charge};
      for_each_number(next,
                      [&](int number, Values values) { values.compressed(crosses).store(&queue_[number][waiting]); });
      waiting += crosses.count();
    }
    waiting_ = waiting;
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      const Piece& piece = pieces[n];
      this->deposit(starts_[n], Quantity::factors(piece.path), Quantity::amounts(piece.path, piece.charge, per_cell_));
    }
  }

  Triple<Values> steps_;
  Triple<Values> per_cell_;
  std::array<Piece, batch_packs> taken_;
  std::array<typename Table::Starts, batch_packs> starts_;
  std::array<std::array<Real, 2 * batch + lanes>, 8> queue_{};
  Index waiting_ = 0;
};

}  // namespace meanfree::plasma::cpu
