#pragma once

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

  /// Collective. Adds the halo to the cells that it stands for. The halo keeps its values.
  void sum_halo();

  /// Own cells and halo.
  void clear() { column_.clear({0, volume(held_)}); }

  /// Of held cells, with x running fastest.
  void read(const CellBox& box, void* to) const;

 protected:
  FieldBase(Domain& domain, Column column, Index halo);
  ~FieldBase() = default;

  /// Of values. The names stay.
  void swap(FieldBase& other);

  Column column_;

 private:
  void follow_cuts(const Decomposition& before) override;
  CellBox held_by(const Decomposition& decomposition, int rank) const;
  Route route_from(const Decomposition& owners, bool is_for_halo) const;

  std::string name_;
  Index halo_;
  CellBox held_;
  Route halo_route_;
};

/// What a kernel holds of a field. It takes cells as they are numbered in the whole space.
template <class On, class T>
class FieldView {
 public:
  FieldView(Column& column, const CellBox& held) : items_(column), held_(held) {}

  MEANFREE_INLINE ItemReference<ItemView<On, T>, T> operator[](const Cell& cell) const { return items_[place(cell)]; }
  MEANFREE_INLINE T get(const Cell& cell) const { return items_.get(place(cell)); }
  MEANFREE_INLINE void set(const Cell& cell, const T& value) const { items_.set(place(cell), value); }
  MEANFREE_INLINE void atomic_add(const Cell& cell, const T& value) const { items_.atomic_add(place(cell), value); }

  MEANFREE_INLINE const CellBox& held_cells() const { return held_; }

 private:
  MEANFREE_INLINE Index place(const Cell& cell) const {
    // A cell just past a row's end would pass for one of the next row.
    if (On::kind == DeviceKind::checked && !contains(held_, cell)) return -1;
    return place_in(held_, cell);
  }

  ItemView<On, T> items_;
  CellBox held_;
};

/// A scalar, vector or tensor in each cell of a domain. It starts at zero. Making one is collective.
template <class T>
class Field final : public FieldBase {
 public:
  /// A kernel may reach `halo` cells past the rank's own.
  Field(Domain& domain, const std::string& name, Index halo = 0)
      : FieldBase(domain, Column::of<T>(domain.device(), name), halo) {}

  /// Valid until the domain is balanced.
  template <class On>
  FieldView<On, T> view(On& /*on*/) {
    return {column_, held_cells()};
  }

  void fill(const T& value) { meanfree::fill(column_, {0, volume(held_cells())}, &value); }

  /// The rank's own cells, with x running fastest.
  std::vector<T> read() const {
    std::vector<T> values(volume(domain().own_cells()));
    FieldBase::read(domain().own_cells(), values.data());
    return values;
  }

  friend void swap(Field& a, Field& b) {
    a.FieldBase::swap(b);
  }  // NOLINT(performance-noexcept-swap,bugprone-exception-escape)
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
  for_each(on, label, field.domain().own_cells(), kernel);
}

}  // namespace meanfree
