#include "meanfree/device/kernel.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree {
namespace columns {

template <class On, class T, class Count>
struct Gather {
  View<On, T> to;
  View<On, const T> from;
  View<On, const T> added;
  View<On, const Index> indices;
  Count components;
  Index first;
  bool adds;

  MEANFREE_INLINE void operator()(Index k) const {
    const Index n = components;
    const Index source = indices[k] * n;
    for (Index c = 0; c < n; ++c)
      to[(first + k) * n + c] = adds ? from[source + c] + added[k * n + c] : from[source + c];
  }
};

template <class On, class T>
void gather_numbers(On& on, Buffer<T>& to_buffer, const Column& source, const Buffer<Index>& index_buffer, Index count,
                    const Column* addend, Index first) {
  const View<On, T> to(to_buffer);
  const View<On, const T> from(std::get<Buffer<T>>(source.numbers));
  const View<On, const T> added(std::get<Buffer<T>>((addend != nullptr ? *addend : source).numbers));
  const View<On, const Index> indices(index_buffer);
  const bool adds = addend != nullptr;
  // A constant spares the CPU a loop for each item.
  const auto run = [&]<class Count>(Count components) {
    launch(on, "gather", count, Gather<On, T, Count>{to, from, added, indices, components, first, adds});
  };
  source.components == 3   ? run(Constant<3>{})
  : source.components == 1 ? run(Constant<1>{})
                           : run(Index{source.components});
}

template <class On, class T>
void scatter_numbers(On& on, Buffer<T>& to_buffer, const Buffer<Index>& index_buffer, const Column& source,
                     Index count) {
  const View<On, T> to(to_buffer);
  const View<On, const T> from(std::get<Buffer<T>>(source.numbers));
  const View<On, const Index> indices(index_buffer);
  const Index n = source.components;
  launch(on, "scatter", count, [=] MEANFREE_LAMBDA(Index k) {
    for (Index c = 0; c < n; ++c) to[indices[k] * n + c] = from[k * n + c];
  });
}

template <class On, class T>
void reduce_numbers(On& on, Buffer<T>& to_buffer, const Buffer<std::uint64_t>& target_buffer, const Column& source,
                    const Buffer<Index>& source_buffer, Index count, Reduction reduction) {
  const View<On, T> to(to_buffer);
  const View<On, const T> from(std::get<Buffer<T>>(source.numbers));
  const View<On, const std::uint64_t> targets(target_buffer);
  const View<On, const Index> sources(source_buffer);
  const Index n = source.components;
  const Reducer<T> join{reduction};
  // The first with a target takes all, so no atomics are needed and the order is fixed.
  launch(on, "reduce into", count, [=] MEANFREE_LAMBDA(Index first) {
    if (first > 0 && targets[first - 1] == targets[first]) return;
    for (Index c = 0; c < n; ++c) {
      const Index place = static_cast<Index>(targets[first]) * n + c;
      T value = to.get(place);
      for (Index k = first; k < count && targets[k] == targets[first]; ++k)
        value = join(value, from[sources[k] * n + c]);
      to[place] = value;
    }
  });
}

/// Copies the first of the items to the others.
template <class On, class T>
void repeat_numbers(On& on, Buffer<T>& buffer, Index n, Range items) {
  const View<On, T> values(buffer);
  const Index first = items.begin * n;
  launch(on, "fill", items.size() - 1, [=] MEANFREE_LAMBDA(Index k) {
    for (Index c = 0; c < n; ++c) values[first + (k + 1) * n + c] = values.get(first + c);
  });
}

template <class On>
void gather(On& on, Column& to, const Column& from, const Buffer<Index>& indices, Index count, const Column* added,
            Index first) {
  std::visit([&](auto& buffer) { gather_numbers(on, buffer, from, indices, count, added, first); }, to.numbers);
}

template <class On>
void scatter(On& on, Column& to, const Buffer<Index>& indices, const Column& from, Index count) {
  std::visit([&](auto& buffer) { scatter_numbers(on, buffer, indices, from, count); }, to.numbers);
}

template <class On>
void reduce_into(On& on, Column& to, const Buffer<std::uint64_t>& targets, const Column& from,
                 const Buffer<Index>& sources, Index count, Reduction reduction) {
  std::visit([&](auto& buffer) { reduce_numbers(on, buffer, targets, from, sources, count, reduction); }, to.numbers);
}

template <class On>
void repeat(On& on, Column& column, Range items) {
  std::visit([&](auto& buffer) { repeat_numbers(on, buffer, column.components, items); }, column.numbers);
}

template <class On>
void number(On& on, Buffer<Index>& buffer, Index count) {
  const View<On, Index> values(buffer);
  launch(on, "number", count, [=] MEANFREE_LAMBDA(Index k) { values[k] = k; });
}

template <class On>
void to_keys(On& on, Buffer<std::uint64_t>& key_buffer, const Buffer<Index>& value_buffer, Index count) {
  const View<On, std::uint64_t> keys(key_buffer);
  const View<On, const Index> values(value_buffer);
  launch(on, "keys", count, [=] MEANFREE_LAMBDA(Index k) { keys[k] = values[k]; });
}

MEANFREE_INSTANTIATE(gather);
MEANFREE_INSTANTIATE(scatter);
MEANFREE_INSTANTIATE(reduce_into);
MEANFREE_INSTANTIATE(repeat);
MEANFREE_INSTANTIATE(number);
MEANFREE_INSTANTIATE(to_keys);

}  // namespace columns

#ifndef __CUDACC__

void gather(Column& to, const Column& from, const Buffer<Index>& indices, Index count, const Column* added,
            Index first) {
  visit_back_end(to.device(), [&](auto& on) { columns::gather(on, to, from, indices, count, added, first); });
}

void scatter(Column& to, const Buffer<Index>& indices, const Column& from, Index count) {
  visit_back_end(to.device(), [&](auto& on) { columns::scatter(on, to, indices, from, count); });
}

void reduce_into(Column& to, const Buffer<std::uint64_t>& targets, const Column& from, const Buffer<Index>& sources,
                 Index count, Reduction reduction) {
  visit_back_end(to.device(),
                 [&](auto& on) { columns::reduce_into(on, to, targets, from, sources, count, reduction); });
}

void fill(Column& column, Range items, const void* value) {
  if (items.empty()) return;
  column.write({items.begin, items.begin + 1}, value);
  visit_back_end(column.device(), [&](auto& on) { columns::repeat(on, column, items); });
}

void number_from_zero(Buffer<Index>& values, Index count) {
  reserve(values, count);
  visit_back_end(values.device(), [&](auto& on) { columns::number(on, values, count); });
}

void as_keys(Buffer<std::uint64_t>& keys, const Buffer<Index>& values, Index count) {
  reserve(keys, count);
  visit_back_end(keys.device(), [&](auto& on) { columns::to_keys(on, keys, values, count); });
}

#endif

}  // namespace meanfree
