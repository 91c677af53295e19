#pragma once

#include <map>
#include <variant>

#include "meanfree/device/algorithms.hpp"

namespace meanfree {

/// An array of items on a device, each a scalar, a vector or a tensor. What only moves items needs no more of their
/// type than this, and so is compiled once.
class Column {
 public:
  using Numbers = std::variant<Buffer<float>, Buffer<double>, Buffer<std::int32_t>, Buffer<std::int64_t>>;

  /// An empty one, for items of type `T`.
  template <class T>
  static Column of(Device& device, const std::string& name) {
    using Number = NumberOf<T>;
    static_assert(std::is_constructible_v<Numbers, Buffer<Number>>,
                  "An item is a float, a double or a signed integer of 32 or 64 bits, or a Vec of such items");
    return {Buffer<Number>(device, name, 0), static_cast<Index>(sizeof(T)) / Index{sizeof(Number)}};
  }

  /// An empty one of the same type.
  Column like(const std::string& name) const;

  const std::string& name() const { return base().name(); }
  Device& device() const { return base().device(); }
  Index item_bytes() const;

  /// Makes room for this many items, and keeps those that it has. Earlier views are no longer valid.
  void reserve(Index items);

  void read(Range items, void* to) const;
  void write(Range items, const void* from);
  void copy(Index to, const Column& from, Range items);
  void clear(Range items);

  Numbers numbers;
  Index components;

 private:
  Column(Numbers own, Index count) : numbers(std::move(own)), components(count) {}

  const BufferBase& base() const;
};

/// Grows a buffer in steps that keep the cost of copies small. `checked` gets just the size, so that it sees every
/// index past the end.
template <class T>
void reserve(Buffer<T>& buffer, Index size) {
  if (buffer.device().info().kind == DeviceKind::checked) return buffer.resize(size);
  if (size > buffer.size()) buffer.resize(buffer.size() == 0 ? size : size + size / 8);
}

/// Room to work in, which is kept from one use to the next.
class SpareColumns {
 public:
  /// Like `column`, with room for `items`. Those with different numbers can be used at once.
  Column& like(const Column& column, Index items, std::size_t number = 0);

 private:
  std::map<std::pair<std::size_t, std::size_t>, Column> columns_;
};

/// For k below `count`: to[first + k] = from[indices[k]], plus added[k] if that is given.
void gather(Column& to, const Column& from, const Buffer<Index>& indices, Index count, const Column* added = nullptr,
            Index first = 0);

/// to[indices[k]] = from[k], for indices that all differ.
void scatter(Column& to, const Buffer<Index>& indices, const Column& from, Index count);

/// Joins from[sources[k]] into to[targets[k]] by rising k, for sorted targets.
void reduce_into(Column& to, const Buffer<std::uint64_t>& targets, const Column& from, const Buffer<Index>& sources,
                 Index count, Reduction reduction);

/// Sets the items to the one at `value`.
void fill(Column& column, Range items, const void* value);

/// values[k] = k, with room made for them.
void number_from_zero(Buffer<Index>& values, Index count);

/// keys[k] = values[k], likewise.
void as_keys(Buffer<std::uint64_t>& keys, const Buffer<Index>& values, Index count);

}  // namespace meanfree
