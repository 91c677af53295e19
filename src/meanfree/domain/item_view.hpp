#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree {

/// Calls `visit(number, place)` for the numbers of a scalar, vector or tensor that is item i in an array of such.
template <class Part, class Visit>
MEANFREE_INLINE void for_each_number(Part& part, Index i, const Visit& visit) {
  if constexpr (std::is_arithmetic_v<Part>) {
    visit(part, i);
  } else {
    constexpr int size = sizeof(Part) / sizeof(typename Part::value_type);
    for (int k = 0; k < size; ++k) for_each_number(part[k], i * size + k, visit);
  }
}

/// What `view[i]` gives where it can be written. It is no value: to keep one or reach a component, use `get`.
template <class Items, class T>
class ItemReference {
 public:
  MEANFREE_INLINE ItemReference(const Items& items, Index i) : items_(items), i_(i) {}
  ItemReference(const ItemReference&) = delete;

  MEANFREE_INLINE operator T() && { return items_.get(i_); }  // NOLINT(google-explicit-constructor)
  MEANFREE_INLINE void operator=(const T& value) && { items_.set(i_, value); }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it copies the item.
  MEANFREE_INLINE void operator=(ItemReference&& other) && { items_.set(i_, other.items_.get(other.i_)); }
  MEANFREE_INLINE void operator+=(const T& value) && { items_.set(i_, items_.get(i_) + value); }
  MEANFREE_INLINE void operator-=(const T& value) && { items_.set(i_, items_.get(i_) - value); }
  MEANFREE_INLINE void operator*=(NumberOf<T> factor) && { items_.set(i_, items_.get(i_) * factor); }
  MEANFREE_INLINE void operator/=(NumberOf<T> divisor) && { items_.set(i_, items_.get(i_) / divisor); }

 private:
  const Items& items_;
  Index i_;
};

/// What a kernel holds of a column of `T`.
template <class On, class T>
class ItemView {
  using Number = NumberOf<T>;

 public:
  explicit ItemView(Column& column) : numbers_(std::get<Buffer<Number>>(column.numbers)) {}

  MEANFREE_INLINE ItemReference<ItemView, T> operator[](Index i) const { return {*this, i}; }

  MEANFREE_INLINE T get(Index i) const {
    T value;
    for_each_number(value, i, [this](Number& number, Index place) { number = numbers_.get(place); });
    return value;
  }

  MEANFREE_INLINE void set(Index i, T value) const {
    for_each_number(value, i, [this](Number number, Index place) { numbers_.set(place, number); });
  }

  /// Each component by itself.
  MEANFREE_INLINE void atomic_add(Index i, T value) const {
    for_each_number(value, i, [this](Number number, Index place) { numbers_.atomic_add(place, number); });
  }

  MEANFREE_INLINE void atomic_min(Index i, T value) const {
    for_each_number(value, i, [this](Number number, Index place) { numbers_.atomic_min(place, number); });
  }

  MEANFREE_INLINE void atomic_max(Index i, T value) const {
    for_each_number(value, i, [this](Number number, Index place) { numbers_.atomic_max(place, number); });
  }

 private:
  View<On, Number> numbers_;
};

}  // namespace meanfree
