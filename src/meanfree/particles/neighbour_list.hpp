#pragma once

#include "meanfree/particles/cell_list.hpp"
#include "meanfree/particles/neighbour_view.hpp"

namespace meanfree {

/// The neighbours of each owned particle, with each pair listed from both sides (Verlet 1967).
template <class Real, int Dimensions>
class NeighbourList {
 public:
  using Vector = Vec<Real, Dimensions>;

  /// It lists those within `cutoff + skin`, and so lasts until a particle has moved by half the skin.
  NeighbourList(Particles<Real, Dimensions>& particles, double cutoff, double skin = 0)
      : particles_(particles),
        cutoff_(cutoff),
        skin_(skin),
        cells_(particles, cutoff + skin),
        counts_(particles.domain().device(), "counts of neighbours", 0),
        lists_(particles.domain().device(), "neighbours", 0),
        origins_(particles.domain().device(), "positions when listed", 0),
        has_moved_(particles.domain().device(), "has moved", 1) {
    if (!(cutoff > 0 && skin >= 0))
      throw InputError("a neighbour list needs a cutoff above 0, and a skin of 0 or more");
  }

  /// Collective. Call it after the particles have moved or changed. It refreshes the ghosts and these properties of
  /// theirs. If a pair could be missed, it migrates and sorts the particles, fetches new ghosts, lists anew and returns
  /// true: views that were taken before are then no longer valid.
  template <class On>
  bool update(On& on, const Properties& of_ghosts = {}) {
    if (!particles_.domain().ranks().any(version_ != particles_.version() || has_moved(on))) {
      particles_.refresh_ghosts(of_ghosts);
      return false;
    }
    particles_.migrate();
    cells_.sort_particles(on);
    particles_.get_ghosts_in_place(cutoff_ + skin_, of_ghosts);
    if (particles_.owned() + particles_.ghosts() > std::numeric_limits<std::int32_t>::max()) {
      throw RunError("a neighbour list holds under 2^31 particles on a rank; use more ranks");
    }
    cells_.build(on);
    for (Index most = list(on); most >= room_; most = list(on)) room_ = round_up(most + most / 8 + 1, 16);
    version_ = particles_.version();
    return true;
  }

  template <class On>
  NeighbourView<On, Real, Dimensions> view(On& on) const {
    if (version_ != particles_.version())
      throw KernelError("the particles have changed; update their neighbour list first");
    return {particles_.position.view(on), static_cast<Real>(cutoff_ * cutoff_), counts_, lists_, room_};
  }

  /// These two are public only because nvcc takes no lambda from a private function.
  template <class On>
  bool has_moved(On& on) {
    const auto positions = particles_.position.view(on);
    const View<On, const Vector> origins(origins_);
    const View<On, std::int32_t> found(has_moved_);
    const auto limit = static_cast<Real>(skin_ * skin_ / 4);
    has_moved_.fill(0);
    launch(on, "look for moves", particles_.owned(), [=] MEANFREE_LAMBDA(Index i) {
      const Vector way = positions.get(i) - origins[i];
      if (!(dot(way, way) <= limit)) found.atomic_max(0, 1);
    });
    return has_moved_.read({0, 1})[0] != 0;
  }

  /// Returns the longest list's length. If that leaves no room to spare, the lists are cut short.
  template <class On>
  Index list(On& on) {
    const Index owned = particles_.owned();
    const Index room = room_;
    reserve(counts_, owned);
    reserve(origins_, owned);
    if (lists_.size() < round_up(owned, 32) * room) lists_.resize(0);
    reserve(lists_, round_up(owned, 32) * room);
    const auto positions = particles_.position.view(on);
    const auto cells = cells_.view(on);
    const View<On, std::int32_t> counts(counts_);
    const View<On, std::int32_t> lists(lists_);
    const View<On, Vector> origins(origins_);
    for_each(on, "list neighbours", particles_, [=] MEANFREE_LAMBDA(Index i) {
      const Vector position = positions.get(i);
      Index count = 0;
      cells.for_each_candidate(position, [&](Index j, bool is_near) {
        lists[NeighbourView<On, Real, Dimensions>::place(i, count < room ? count : room - 1, room)] =
            static_cast<std::int32_t>(j);
        count += static_cast<Index>(is_near) & static_cast<Index>(j != i);
      });
      // The CPU reads whole groups.
      for (Index k = count; On::kind == DeviceKind::cpu && k < room && k % 16 != 0; ++k)
        lists[i * room + k] = static_cast<std::int32_t>(i);
      counts[i] = static_cast<std::int32_t>(count);
      origins[i] = position;
    });
    return std::max(reduce(counts_, owned, Reduction::max), 0);
  }

 private:
  Particles<Real, Dimensions>& particles_;
  double cutoff_;
  double skin_;
  CellList<Real, Dimensions> cells_;
  Buffer<std::int32_t> counts_;
  Buffer<std::int32_t> lists_;
  Buffer<Vector> origins_;
  Buffer<std::int32_t> has_moved_;
  Index room_ = 16;
  Index version_ = -1;
};

}  // namespace meanfree
