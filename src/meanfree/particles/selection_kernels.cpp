#include "meanfree/device/algorithms.hpp"
#include "meanfree/device/kernel.hpp"
#include "meanfree/particles/selection.hpp"

namespace meanfree {
namespace selections {

template <class On>
void fill(On& on, Selection& selection, const Buffer<Index>& scanned, Index items, const Buffer<Index>* from) {
  const View<On, Index> indices(selection.indices);
  const View<On, const Index> starts(scanned);
  const View<On, const Index> values(from != nullptr ? *from : scanned);
  const bool has_values = from != nullptr;
  const Index total = selection.count;
  launch(on, "select", items, [=] MEANFREE_LAMBDA(Index i) {
    const Index end = i + 1 < items ? starts[i + 1] : total;
    for (Index k = starts[i]; k < end; ++k) indices[k] = has_values ? values[i] : i;
  });
}

template <class On>
void mark_among(On& on, Buffer<Index>& counts, const Buffer<Index>& id_buffer, const Buffer<Index>& sorted) {
  const View<On, Index> marks(counts);
  const View<On, const Index> ids(id_buffer);
  const View<On, const Index> wanted(sorted);
  launch(on, "find ids", counts.size(), [=] MEANFREE_LAMBDA(Index i) {
    Index first = 0;
    for (Index end = wanted.size(); first < end;) {
      const Index middle = (first + end) / 2;
      wanted[middle] < ids[i] ? first = middle + 1 : end = middle;
    }
    marks[i] = first < wanted.size() && wanted[first] == ids[i] ? 1 : 0;
  });
}

template <class On>
void mark_below(On& on, Buffer<Index>& counts, const Buffer<Index>& index_buffer, Index end) {
  const View<On, Index> marks(counts);
  const View<On, const Index> indices(index_buffer);
  launch(on, "find owned", counts.size(), [=] MEANFREE_LAMBDA(Index i) { marks[i] = indices[i] < end ? 1 : 0; });
}

MEANFREE_INSTANTIATE(fill);
MEANFREE_INSTANTIATE(mark_among);
MEANFREE_INSTANTIATE(mark_below);

}  // namespace selections

#ifndef __CUDACC__

Selection expand(Buffer<Index>& counts, Index items, const Buffer<Index>* from) {
  Selection selection(counts.device());
  selection.count = exclusive_scan(counts, items);
  selection.indices.resize(selection.count);
  visit_back_end(counts.device(), [&](auto& on) { selections::fill(on, selection, counts, items, from); });
  return selection;
}

Selection select_among(const Buffer<Index>& ids, Index items, std::vector<Index> wanted) {
  std::ranges::sort(wanted);
  const Buffer<Index> sorted(ids.device(), "wanted ids", wanted);
  Buffer<Index> counts(ids.device(), "marks", items);
  visit_back_end(ids.device(), [&](auto& on) { selections::mark_among(on, counts, ids, sorted); });
  return expand(counts, items);
}

Selection select_below(const Buffer<Index>& indices, Index items, Index end) {
  Buffer<Index> counts(indices.device(), "marks", items);
  visit_back_end(indices.device(), [&](auto& on) { selections::mark_below(on, counts, indices, end); });
  return expand(counts, items, &indices);
}

#endif

}  // namespace meanfree
