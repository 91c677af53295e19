#pragma once

#include "meanfree/grid/patches.hpp"
#include "meanfree/plasma/loader.hpp"
#include "meanfree/plasma/maxwell.hpp"
#include "meanfree/plasma/sweep.hpp"

namespace meanfree::plasma {

/// Some tiles' particles of one kind, with their momenta at the present time.
template <class Real>
struct Batch {
  const Layout& layout;
  tiled::Store<Real>& store;
  Index kind;
  std::span<const Visit> visits;
  const Buffer<Visit>& visits_on_device;
  std::array<Buffer<Real>*, 3> momenta;
};

/// The particles of all species and their steps. Between steps, their places are at the present time and their momenta
/// half a step behind. All is collective but `observe`.
template <class Real>
class Populations {
 public:
  Populations(Domain& domain, const Cell& tile, const Problem& problem, const Layout& layout, Maxwell<Real>& fields);

  /// In this order: makes those of step 0, gives the fields of the bunches among them, and once the fields have
  /// started, takes the momenta half a step back.
  void start();
  std::vector<SelfField> self_fields();
  void push_back();

  /// Puts these, with their momenta at this step, in the place of all of a kind that are in the domain. This rank has
  /// `dropped` of those.
  void replace(Index kind, std::span<const ParticleRow> rows, Index step, Index dropped);

  /// From this step to the next. It sets the fields' current.
  void advance(Index step);

  /// For after the window has moved a cell up or down its axis.
  void follow_window(Index direction);

  /// Makes those that have entered the window in the step before this one.
  void refill(Index step);

  /// Sets the own cells of a field to the charge, or the number, of some kinds.
  void deposit(Task task, Range kinds, Field<Real>& field) {
    deposit(task, kinds, store.pool.segments, store.pool.segments_on_device, field, false);
  }

  /// Calls `visit` for all own particles of a kind. With no step, their momenta are left half a step behind.
  void observe(Index kind, std::optional<Index> step, const std::function<void(const Batch<Real>&)>& visit);

  /// On this rank, with those that coast out.
  Index count() const;

  tiled::Store<Real> store;
  Field<Real>* made_charge = nullptr;  ///< That of all but bunches, at the places where they were made.
  Index made = 0;                      ///< Its sum over the ranks is the count of those.

 private:
  std::vector<tiled::Particle<Real>> coasting(Index kind);
  void load(std::span<const Homes> homes);
  void add(std::span<const tiled::Particle<Real>> particles);
  void make(const std::function<void()>& add_all);
  void kick_back(Range kinds, Index step);
  void require_each_kind() const;
  void deposit(Task task, Range kinds, std::span<const tiled::Segment> segments,
               const Buffer<tiled::Segment>& on_device, Field<Real>& field, bool adds);
  std::vector<Visit> find_visits(Range kinds, std::span<const tiled::Segment> segments) const;
  void use(Patches<Real>& patches, std::span<const Visit> visits);
  Sweep<Real> sweep_of(Task task, Range kinds, std::span<const Visit> visits, Index step,
                       const Buffer<tiled::Segment>* segments = nullptr);
  Range all_kinds() const { return {0, store.kinds()}; }

  const Problem& problem_;
  const Layout& layout_;
  Maxwell<Real>& fields_;
  std::unique_ptr<Sweeper<Real>> sweeper_;
  Patches<Real> currents_;
  Patches<Real> charges_;
  Buffer<Kind<Real>> kinds_;
  Buffer<Visit> visits_;
  Buffer<tiled::Segment> fresh_;
  std::array<Buffer<Real>, 3> momenta_;
  Field<Real>* replaced_charge_ = nullptr;
};

}  // namespace meanfree::plasma
