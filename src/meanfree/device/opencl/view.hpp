#pragma once

#include "meanfree/device/direct_view.hpp"
#include "meanfree/device/opencl/symbol.hpp"

namespace meanfree::opencl {

/// Records loads from and stores to a buffer or to shared memory, as numbers of one type.
class Array {
 public:
  Array(const BufferBase& buffer, const char* type, Index numbers_per_element);

  /// Declares shared memory.
  Array(const char* name, const char* type, Index count, Index numbers_per_element);

  /// Number `part` of an element.
  int load(int element, Index part) const;
  void store(int element, Index part, int value) const;

 private:
  /// With $0 for the element: the array that holds the number, and its index there.
  std::pair<std::string, std::string> place(Index part, bool is_written) const;

  const BufferBase* buffer_ = nullptr;
  const char* shared_name_ = nullptr;
  const char* type_;
  Index numbers_per_element_;
};

/// An element is a number, or a `std::array` of them.
template <class T>
struct Parts {
  using Number = T;
  using Loaded = Symbol<ComputedAs<T>>;
  static constexpr Index count = 1;
  static int& line(Loaded& value, Index /*part*/) { return value.line; }
};

template <class T, std::size_t N>
struct Parts<std::array<T, N>> {
  using Number = T;
  using Loaded = std::array<Symbol<T>, N>;
  static constexpr Index count = N;
  static int& line(Loaded& value, Index part) { return value[part].line; }
};

template <class T>
class View {
  using Element = Parts<std::remove_const_t<T>>;

 public:
  // NOLINTNEXTLINE(google-explicit-constructor): kernels are built straight from buffers.
  View(BufferOf<T>& buffer)
      : array_(buffer, type_name<typename Element::Number>(), Element::count), size_(buffer.size()) {}
  View(const char* name, Index count)
      : array_(name, type_name<typename Element::Number>(), count, Element::count), size_(count) {}

  Index size() const { return size_; }

  [[gnu::noinline]] typename Element::Loaded get(Symbol<Index> i) const {
    typename Element::Loaded value;
    for (Index part = 0; part < Element::count; ++part) Element::line(value, part) = array_.load(i.line, part);
    return value;
  }

  [[gnu::noinline]] void set(Symbol<Index> i, typename Element::Loaded value) const {
    for (Index part = 0; part < Element::count; ++part) array_.store(i.line, part, Element::line(value, part));
  }

  typename Element::Loaded get(Symbol<Index> first, Symbol<Index> offset) const { return get(first + offset); }
  void set(Symbol<Index> first, Symbol<Index> offset, typename Element::Loaded value) const {
    set(first + offset, value);
  }
  void prefetch(Symbol<Index> /*i*/) const {}

 private:
  Array array_;
  Index size_;
};

}  // namespace meanfree::opencl
