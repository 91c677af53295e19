#pragma once

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The cells whose indices lie in three ranges.
using CellBox = std::array<Range, 3>;

constexpr Index volume(const CellBox& box) { return box[0].size() * box[1].size() * box[2].size(); }

constexpr bool is_empty(const CellBox& box) { return box[0].empty() || box[1].empty() || box[2].empty(); }

constexpr CellBox box_of(const Cell& cell) {
  return {Range{cell[0], cell[0] + 1}, Range{cell[1], cell[1] + 1}, Range{cell[2], cell[2] + 1}};
}

constexpr bool contains(const CellBox& box, const Cell& cell) {
  return box[0].contains(cell[0]) && box[1].contains(cell[1]) && box[2].contains(cell[2]);
}

constexpr CellBox box_up_to(const Cell& end) { return {Range{0, end[0]}, Range{0, end[1]}, Range{0, end[2]}}; }

constexpr Cell corner_of(const CellBox& box) { return {box[0].begin, box[1].begin, box[2].begin}; }
constexpr Cell sizes_of(const CellBox& box) { return {box[0].size(), box[1].size(), box[2].size()}; }

constexpr CellBox clipped(const CellBox& box, const CellBox& other) {
  return {box[0].clipped(other[0]), box[1].clipped(other[1]), box[2].clipped(other[2])};
}

/// The smallest box around two that are not empty.
constexpr CellBox joined(CellBox box, const CellBox& other) {
  for (int a = 0; a < 3; ++a) box[a] = {std::min(box[a].begin, other[a].begin), std::max(box[a].end, other[a].end)};
  return box;
}

constexpr CellBox moved(CellBox box, const Cell& by) {
  for (int a = 0; a < 3; ++a) box[a] = {box[a].begin + by[a], box[a].end + by[a]};
  return box;
}

/// An empty box stays empty.
constexpr CellBox grown(CellBox box, const Cell& margin) {
  if (is_empty(box)) return {};
  for (int a = 0; a < 3; ++a) box[a] = {box[a].begin - margin[a], box[a].end + margin[a]};
  return box;
}

/// Calls `visit(cell)` for the cells of `box`, with x running fastest.
template <class Visit>
void for_each_cell(const CellBox& box, const Visit& visit) {
  for (Index z = box[2].begin; z < box[2].end; ++z) {
    for (Index y = box[1].begin; y < box[1].end; ++y) {
      for (Index x = box[0].begin; x < box[0].end; ++x) visit(Cell{x, y, z});
    }
  }
}

/// Calls `visit(first)` with the first cell of each row of `box`.
template <class Visit>
void for_each_row(CellBox box, const Visit& visit) {
  box[0].end = std::min(box[0].end, box[0].begin + 1);
  for_each_cell(box, visit);
}

/// The place of `cell` in the order of `for_each_cell`.
constexpr Index place_in(const CellBox& box, const Cell& cell) {
  return cell[0] - box[0].begin + box[0].size() * (cell[1] - box[1].begin + box[1].size() * (cell[2] - box[2].begin));
}

/// Calls `visit(first, length)` for the stretches of `box` that are unbroken in the order of `whole`, which holds it.
template <class Visit>
void for_each_stretch(const CellBox& box, const CellBox& whole, const Visit& visit) {
  if (is_empty(box)) return;
  // Whole rows follow each other, and so do whole layers.
  CellBox starts = box;
  Index length = 1;
  for (int a = 0; a < 3 && (a == 0 || box[a - 1] == whole[a - 1]); ++a) {
    length *= box[a].size();
    starts[a].end = starts[a].begin + 1;
  }
  for_each_cell(starts, [&](const Cell& first) { visit(first, length); });
}

/// Calls `visit(part)` for parts of `box` with about `most_cells` each, in the order of `for_each_cell`.
template <class Visit>
void for_each_slab(const CellBox& box, Index most_cells, const Visit& visit) {
  if (is_empty(box)) return;
  const Index rows = divide_up(most_cells, box[0].size());
  const Cell part{box[0].size(), rows, divide_up(rows, box[1].size())};
  const Cell counts = Cell::from([&](int a) { return divide_up(box[a].size(), part[a]); });
  for_each_cell(box_up_to(counts), [&](const Cell& number) {
    const Cell corner = corner_of(box) + Cell::from([&](int a) { return number[a] * part[a]; });
    visit(clipped(moved(box_up_to(part), corner), box));
  });
}

}  // namespace meanfree
