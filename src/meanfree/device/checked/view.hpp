#pragma once

#include "meanfree/device/checked/shadow.hpp"
#include "meanfree/device/direct_view.hpp"

namespace meanfree::checked {

Shadow& shadow_of(const BufferBase& buffer);

/// What `view[i]` gives, so that reads and writes can be told apart. It cannot be kept in a variable, where it would
/// not behave as the other back ends' elements do.
template <class T>
class Reference {
 public:
  Reference(Shadow& shadow, Index i) : shadow_(shadow), i_(i) {}
  Reference(const Reference&) = delete;

  operator T() && { return *static_cast<T*>(shadow_.access(i_, Access::read)); }  // NOLINT(google-explicit-constructor)

  void operator=(const T& value) && { *static_cast<T*>(shadow_.access(i_, Access::write)) = value; }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it copies the element.
  void operator=(Reference&& other) && { std::move(*this) = static_cast<T>(std::move(other)); }
  void operator+=(const T& value) && { updated() += value; }
  void operator-=(const T& value) && { updated() -= value; }
  void operator*=(const T& value) && { updated() *= value; }
  void operator/=(const T& value) && { updated() /= value; }

 private:
  T& updated() {
    shadow_.access(i_, Access::read);
    return *static_cast<T*>(shadow_.access(i_, Access::write));
  }

  Shadow& shadow_;
  Index i_;
};

template <class T>
class View {
  using Element = std::remove_const_t<T>;

 public:
  explicit View(Shadow& shadow) : shadow_(&shadow), size_(shadow.size()) {}
  View(BufferOf<T>& buffer) : View(shadow_of(buffer)) {}  // NOLINT(google-explicit-constructor)

  Index size() const { return size_; }

  decltype(auto) operator[](Index i) const {
    if constexpr (std::is_const_v<T>) {
      return element(i, Access::read);
    } else {
      return Reference<T>(*shadow_, i);
    }
  }

  ComputedAs<Element> get(Index i) const { return element(i, Access::read); }
  void set(Index i, const ComputedAs<Element>& value) const { element(i, Access::write) = Element(value); }

  ComputedAs<Element> get(Index first, Index offset) const { return get(first + offset); }
  void set(Index first, Index offset, const ComputedAs<Element>& value) const { set(first + offset, value); }
  void prefetch(Index /*i*/) const {}

  Element atomic_add(Index i, Element value) const { return atomic::add(element(i, Access::atomic), value); }
  Element atomic_min(Index i, Element value) const { return atomic::keep<true>(element(i, Access::atomic), value); }
  Element atomic_max(Index i, Element value) const { return atomic::keep<false>(element(i, Access::atomic), value); }

 private:
  T& element(Index i, Access access) const { return *static_cast<T*>(shadow_->access(i, access)); }

  Shadow* shadow_;
  Index size_;
};

}  // namespace meanfree::checked
