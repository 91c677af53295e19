#pragma once

#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/domain/item_view.hpp"
#include "meanfree/particles/particle_set.hpp"

namespace meanfree {

/// Names a scalar, vector or tensor that each particle of a set has. It is valid while the set is.
template <class T>
struct Property : AnyProperty {
  /// Of the owned particles, and then the ghosts.
  template <class On>
  ItemView<On, T> view(On& /*on*/) const {
    return ItemView<On, T>(*column);
  }

  /// Ghosts too.
  void fill(const T& value) const { meanfree::fill(*column, {0, set->owned() + set->ghosts()}, &value); }

  /// Copies to and from the host, by default for the owned particles.
  std::vector<T> read() const { return read({0, set->owned()}); }

  std::vector<T> read(Range indices) const {
    std::vector<T> values(indices.size());
    column->read(indices, values.data());
    return values;
  }

  void write(const std::vector<T>& values, Index first = 0) const {
    column->write({first, first + std::ssize(values)}, values.data());
  }

  /// Collective. Over the owned particles of all ranks, for a scalar.
  T reduce(Reduction reduction) const {
    const T own = meanfree::reduce(std::get<Buffer<T>>(column->numbers), set->owned(), reduction);
    const Reducer<T> join{reduction};
    T result = join.identity();
    for (const T part : set->domain().ranks().gather_to_all(std::vector{own})) result = join(result, part);
    return result;
  }

  T sum() const { return reduce(Reduction::sum); }
};

/// Where a kernel asks for particles to be removed or added. A call may name only the particle that it runs for.
template <class On>
struct Changes {
  View<On, Index> keeps;
  View<On, Index> births;

  MEANFREE_INLINE void remove(Index i) const { keeps[i] = 0; }

  /// The new particles are copies of this one, with ids of their own.
  MEANFREE_INLINE void add(Index i, Index count = 1) const { births[i] += count > 0 ? count : 0; }
};

/// Particles in a domain of `Dimensions`, with positions in `Real`.
template <class Real, int Dimensions = 3>
class Particles final : public ParticleSet {
  static_assert(std::is_floating_point_v<Real> && Dimensions >= 1 && Dimensions <= 3);

 public:
  using Vector = Vec<Real, Dimensions>;

  Particles(Domain& domain, std::string name)
      : ParticleSet(domain, std::move(name), Column::of<Vector>(domain.device(), "position")),
        id{{this, &columns()[0]}},
        position{{this, &columns()[1]}} {}

  /// It starts at zero. All ranks add the same properties, in one order.
  template <class T>
  Property<T> add_property(const std::string& name) {
    return {{this, &add_column(Column::of<T>(domain().device(), name))}};
  }

  /// They take effect at `commit`.
  template <class On>
  Changes<On> changes(On& /*on*/) {
    open_changes();
    return {keeps_, births_};
  }

  const Property<Index> id;  ///< A particle keeps its id, and no other ever gets it.
  const Property<Vector> position;
};

template <class Kernel>
struct FromIndex {
  Kernel kernel;
  Index first;

  MEANFREE_KERNEL void operator()(Index i) const { kernel(first + i); }
};

template <class On, class Kernel>
struct AtSelected {
  Kernel kernel;
  View<On, const Index> indices;

  MEANFREE_KERNEL void operator()(Index k) const { kernel(indices[k]); }
};

/// Calls `kernel(i)` for the indices of a range, in any order and at once.
template <class On, class Kernel>
void for_each(On& on, std::string_view label, Range indices, const Kernel& kernel) {
  if constexpr (On::kind == DeviceKind::cpu) {
    // A particle can be much work, so each thread gets several tasks even of a small set.
    const Index task = std::clamp<Index>(indices.size() / (Index{16} * cpu::threads()), 128, 8192);
    launch(on, label, WorkDivision<1>{{indices.size()}, {1}, task}, FromIndex<Kernel>{kernel, indices.begin});
  } else {
    launch(on, label, indices.size(), FromIndex<Kernel>{kernel, indices.begin});
  }
}

/// The same for the owned particles.
template <class On, class Kernel>
void for_each(On& on, std::string_view label, const ParticleSet& particles, const Kernel& kernel) {
  for_each(on, label, Range{0, particles.owned()}, kernel);
}

/// The same for some of them.
template <class On, class Kernel>
void for_each(On& on, std::string_view label, const Selection& selection, const Kernel& kernel) {
  for_each(on, label, Range{0, selection.count}, AtSelected<On, Kernel>{kernel, selection.indices});
}

}  // namespace meanfree
