#pragma once

#include <numeric>

#include "meanfree/domain/domain.hpp"
#include "meanfree/domain/item_view.hpp"
#include "meanfree/domain/route.hpp"

namespace meanfree {

/// The part of a `Field` that does not depend on its type.
class FieldBase : public Domain::Member {
 public:
  const std::string& name() const { return name_; }
  Index halo() const { return halo_; }

  /// The cells that this rank stores: its own, and the halo around them. They are numbered as in the whole space.
  const CellBox& held_cells() const { return held_; }
  const Column& column() const { return column_; }

  /// Collective. Sets the halo to the cells that it stands for. Past a face that is not periodic, it is left alone.
  void copy_halo();

  /// The same for several fields of one domain, halo and region, in one round of messages.
  static void copy_halos(std::span<FieldBase* const> fields);

  /// Collective. Adds the halo to the cells that it stands for. The halo keeps its values.
  void sum_halo();

  /// Own cells and halo.
  void clear() { column_.clear({0, volume(held_)}); }

  /// The part of the halo that lies past the lower or upper face of an axis. It is empty on most ranks.
  CellBox cells_past(int axis, bool upper) const;

  /// Throws a KernelError for cells that this rank does not store.
  void require_held(const CellBox& box) const;

  /// Of held cells, with x running fastest.
  void read(const CellBox& box, void* to) const;
  void write(const CellBox& box, const void* from);

  /// The cells of the space in which it exists, and those of them that this rank owns.
  const CellBox& region() const { return region_; }
  CellBox own_cells() const { return clipped(domain().own_cells(), region_); }

 protected:
  FieldBase(Domain& domain, Column column, Index halo, const CellBox& region);
  ~FieldBase() = default;

  void trade_values(FieldBase& other);

  Column column_;

 private:
  void follow_cuts(const Decomposition& before) override;
  CellBox held_by(const Decomposition& decomposition, int rank) const;
  Route route_from(const Decomposition& owners, bool is_for_halo) const;
  Route& halo_route();
  void require_alike(const FieldBase& other) const;

  std::string name_;
  Index halo_;
  CellBox region_;
  CellBox held_;
  std::optional<Route> halo_route_;  ///< Made when it is first needed.
};

/// What a kernel holds of a field. It takes cells as they are numbered in the whole space.
template <class On, class T>
class FieldView {
 public:
  FieldView(Column& column, const FieldBase& field) : items_(column), held_(field.held_cells()), field_(&field) {}

  MEANFREE_INLINE ItemReference<ItemView<On, T>, T> operator[](const Cell& cell) const { return items_[place(cell)]; }
  MEANFREE_INLINE T get(const Cell& cell) const { return items_.get(place(cell)); }
  MEANFREE_INLINE void set(const Cell& cell, const T& value) const { items_.set(place(cell), value); }
  MEANFREE_INLINE void atomic_add(const Cell& cell, const T& value) const { items_.atomic_add(place(cell), value); }

  MEANFREE_INLINE const CellBox& held_cells() const { return held_; }

 private:
  MEANFREE_INLINE Index place(const Cell& cell) const {
    // A cell just past a row's end would pass for one of the next row.
    if constexpr (On::kind == DeviceKind::checked) field_->require_held(box_of(cell));
    return place_in(held_, cell);
  }

  ItemView<On, T> items_;
  CellBox held_;
  const FieldBase* field_;  ///< For `checked` alone.
};

/// A scalar, vector or tensor in each cell of a domain. It starts at zero. Making one is collective.
template <class T>
class Field final : public FieldBase {
 public:
  /// A kernel may reach `halo` cells past the rank's own.
  Field(Domain& domain, const std::string& name, Index halo = 0)
      : FieldBase(domain, Column::of<T>(domain.device(), name), halo, box_up_to(domain.space().cells)) {}

  /// One with no halo that exists, and takes memory, in only a part of the space.
  Field(Domain& domain, const std::string& name, const CellBox& region)
      : FieldBase(domain, Column::of<T>(domain.device(), name), 0, region) {}

  /// The numbers of the held cells, for kernels that do their own indexing.
  Buffer<NumberOf<T>>& numbers() { return std::get<Buffer<NumberOf<T>>>(column_.numbers); }

  /// Valid until the field is swapped, or the domain is balanced.
  template <class On>
  FieldView<On, T> view(On& /*on*/) {
    return {column_, *this};
  }

  void fill(const T& value) { meanfree::fill(column_, {0, volume(held_cells())}, &value); }

  /// The rank's own cells, with x running fastest.
  std::vector<T> read() const {
    std::vector<T> values(volume(own_cells()));
    FieldBase::read(own_cells(), values.data());
    return values;
  }

  /// Collective. Over the whole domain, for a scalar. It works on the host, so it is for outputs and not for each step.
  double reduce(Reduction reduction) const {
    const Reducer<double> join{reduction};
    const std::vector<T> own = read();
    const std::vector<double> parts =
        domain().ranks().gather_to_all(std::vector{std::accumulate(own.begin(), own.end(), join.identity(), join)});
    return std::accumulate(parts.begin(), parts.end(), join.identity(), join);
  }

  double sum() const { return reduce(Reduction::sum); }

  /// The names stay.
  // NOLINTNEXTLINE(performance-noexcept-swap,bugprone-exception-escape): it refuses fields that do not match.
  friend void swap(Field& a, Field& b) { a.trade_values(b); }
};

template <class Kernel>
struct AtCell {
  Kernel kernel;
  Cell first;

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const { kernel(first + Cell{x, y, z}); }
};

/// Calls `kernel(cell)` for the cells of a box, in any order and at once.
template <class On, class Kernel>
void for_each(On& on, std::string_view label, const CellBox& box, const Kernel& kernel) {
  launch(on, label, Extent<3>{sizes_of(box)}, AtCell<Kernel>{kernel, corner_of(box)});
}

/// The same for the rank's own cells.
template <class On, class Kernel>
void for_each(On& on, std::string_view label, const FieldBase& field, const Kernel& kernel) {
  for_each(on, label, field.own_cells(), kernel);
}

}  // namespace meanfree
