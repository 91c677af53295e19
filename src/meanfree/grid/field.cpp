#include "meanfree/grid/field.hpp"

#include <fmt/format.h>

#include "meanfree/base/text.hpp"

namespace meanfree {

FieldBase::FieldBase(Domain& domain, Column column, Index halo, const CellBox& region)
    : Member(domain),
      column_(std::move(column)),
      name_(column_.name()),
      halo_(halo),
      region_(region),
      held_(held_by(domain.decomposition(), domain.ranks().rank())) {
  if (!domain.has_cells()) throw InputError(fmt::format("field '{}': its space has no cells; give it some", name_));
  if (halo < 0) throw InputError(fmt::format("field '{}': its halo is {}; give 0 or more", name_, halo));
  column_.reserve(volume(held_));
  clear();
}

CellBox FieldBase::held_by(const Decomposition& decomposition, int rank) const {
  return grown(clipped(decomposition.box(rank), region_),
               Cell::from([&](int a) { return a < domain().space().dimensions ? halo_ : 0; }));
}

/// Brings held cells from their owners: the halo, or all.
Route FieldBase::route_from(const Decomposition& owners, bool is_for_halo) const {
  const Space& space = domain().space();
  const Ranks& ranks = domain().ranks();
  const auto for_each_passing = [&](int from, int to, const auto& visit) {
    for_each_image(clipped(owners.box(from), region_), held_by(domain().decomposition(), to), space.cells,
                   space.periodic, [&](const CellBox& part, const Cell& periods) {
                     if (is_for_halo && from == to && periods == Cell{}) return;
                     const Cell shift = Cell::from([&](int a) { return periods[a] * space.cells[a]; });
                     for_each_cell(part, [&](const Cell& cell) { visit(cell, cell + shift); });
                   });
  };
  const CellBox held_before = held_by(owners, ranks.rank());
  std::vector<Index> sources;
  std::vector<Index> targets;
  std::vector<Index> counts(ranks.count());
  for (int other = 0; other < ranks.count(); ++other) {
    for_each_passing(ranks.rank(), other, [&](const Cell& here, const Cell& /*there*/) {
      sources.push_back(place_in(held_before, here));
      ++counts[other];
    });
    for_each_passing(other, ranks.rank(),
                     [&](const Cell& /*there*/, const Cell& here) { targets.push_back(place_in(held_, here)); });
  }
  Route route(domain().device(), ranks);
  route.sources = {domain().device(), "cells that leave", sources};
  route.connect(counts);
  route.set_targets(targets);
  return route;
}

Route& FieldBase::halo_route() {
  if (!halo_route_) halo_route_ = route_from(domain().decomposition(), true);
  return *halo_route_;
}

void FieldBase::copy_halo() { copy_halos(std::array{this}); }

void FieldBase::copy_halos(std::span<FieldBase* const> fields) {
  std::vector<Route::Leg> legs;
  for (FieldBase* field : fields) {
    fields[0]->require_alike(*field);
    legs.push_back({&field->column_, &field->column_});
  }
  if (!legs.empty()) fields[0]->halo_route().forward(legs);
}

void FieldBase::sum_halo() { halo_route().backward(column_, Reduction::sum); }

void FieldBase::follow_cuts(const Decomposition& before) {
  held_ = held_by(domain().decomposition(), domain().ranks().rank());
  Column old = std::exchange(column_, column_.like(name_));
  column_.reserve(volume(held_));
  clear();
  route_from(before, false).forward(std::array{Route::Leg{&old, &column_}});
  halo_route_.reset();
}

CellBox FieldBase::cells_past(int axis, bool upper) const {
  const Index cells = domain().space().cells[axis];
  CellBox past = held_;
  past[axis] = past[axis].clipped(upper ? Range{cells, cells + halo_} : Range{-halo_, 0});
  return is_empty(past) ? CellBox{} : past;
}

void FieldBase::require_held(const CellBox& box) const {
  if (clipped(box, held_) == box) return;
  const auto shown = [&](const Cell& cell) { return format_point(Point(cell), domain().space().dimensions); };
  throw KernelError(fmt::format(
      "field '{}' is asked for cell {}, and with a halo of {} this rank has those from {} to {}; widen the halo", name_,
      shown(corner_of(box)), halo_, shown(corner_of(held_)), shown(corner_of(held_) + sizes_of(held_) - Cell::all(1))));
}

void FieldBase::read(const CellBox& box, void* to) const {
  if (is_empty(box)) return;
  require_held(box);
  const Index item_bytes = column_.item_bytes();
  const Range items{place_in(held_, corner_of(box)),
                    place_in(held_, corner_of(box) + sizes_of(box) - Cell::all(1)) + 1};
  std::vector<std::byte> all(items.size() * item_bytes);
  column_.read(items, all.data());
  for_each_row(box, [&](const Cell& first) {
    std::copy_n(&all[(place_in(held_, first) - items.begin) * item_bytes], box[0].size() * item_bytes,
                static_cast<std::byte*>(to) + place_in(box, first) * item_bytes);
  });
}

void FieldBase::write(const CellBox& box, const void* from) {
  if (is_empty(box)) return;
  require_held(box);
  std::vector<Index> places;
  places.reserve(volume(box));
  for_each_cell(box, [&](const Cell& cell) { places.push_back(place_in(held_, cell)); });
  Column values = column_.like(name_);
  values.reserve(volume(box));
  values.write({0, volume(box)}, from);
  scatter(column_, {domain().device(), "cells to write", places}, values, volume(box));
}

void FieldBase::require_alike(const FieldBase& other) const {
  if (&domain() == &other.domain() && halo_ == other.halo_ && region_ == other.region_) return;
  throw KernelError(
      fmt::format("fields '{}' and '{}' cannot be swapped or exchanged together; give them one domain and halo", name_,
                  other.name_));
}

void FieldBase::trade_values(FieldBase& other) {
  require_alike(other);
  std::swap(column_, other.column_);
  // On `checked`, this ends the life of their views.
  for (Column* column : {&column_, &other.column_}) column->reserve(volume(held_));
}

}  // namespace meanfree
