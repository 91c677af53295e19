#include "meanfree/plasma/maxwell.hpp"

#include <fmt/format.h>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/device/back_ends.hpp"
#include "meanfree/grid/grid.hpp"
#include "meanfree/plasma/initial_fields.hpp"

namespace meanfree::plasma {
namespace {

/// A layer's conductivity rises as the cube of the depth, to this times the Courant number (Gedney 1996).
constexpr double strongest_conductivity = 3.2;

constexpr Index cells_at_once = 1 << 18;

/// The laboratory cells of a face's layer.
CellBox layer_at(const Layout& layout, int face) {
  CellBox box = layout.live();
  Range& across = box[axis_of(face)];
  across = outward_sign(face) < 0 ? Range{across.begin, across.begin + layout.layer}
                                  : Range{across.end - layout.layer, across.end};
  return box;
}

/// The live cells, and the nodes of the upper walls.
CellBox up_to_walls(const Layout& layout) {
  CellBox box = layout.live();
  for (int a = 0; a < layout.space.dimensions; ++a) box[a].end += layout.space.periodic[a] ? 0 : 1;
  return box;
}

}  // namespace

template <class Real>
Maxwell<Real>::Maxwell(Domain& domain, const Problem& problem, const Layout& layout)
    : domain_(domain),
      problem_(problem),
      layout_(layout),
      narrow_(differences<Real>(problem.units.courant, false)),
      wide_(differences<Real>(problem.units.courant, problem.settings.is_ckc)),
      e(add_components("E")),
      earlier_b(add_components("earlier_B")),
      later_b(add_components("later_B")),
      j(add_components("J")) {
  for (int face = 0; face < 6; ++face) {
    if (layout.walls[face] == 0) continue;
    // Layers that move pass through all cells, and can share their memories.
    const bool moves = axis_of(face) == layout.window_axis;
    if (moves && memories_[face ^ 1][0] != nullptr) {
      memories_[face] = memories_[face ^ 1];
      continue;
    }
    CellBox region = box_up_to(layout.store.cells);
    if (!moves) region[axis_of(face)] = moved(layer_at(layout, face), layout.pad)[axis_of(face)];
    for (int n = 0; Field<Real> * &memory : memories_[face]) {
      memory = state_.emplace_back(&fields_.emplace_back(domain, fmt::format("layer_{}_{}", face, n++), region));
    }
  }
  if (problem.settings.smoothing > 0) spare_ = &add_field("smoothed", false);
  const auto& initial = problem.settings.initial.components;
  if (uses({initial[0], initial[1], initial[2]}) != 0) first_divergence = &add_field("first_divergence", true);
}

template <class Real>
Field<Real>& Maxwell<Real>::add_field(const std::string& name, bool is_state) {
  Field<Real>& field = fields_.emplace_back(domain_, name, Index{(layout_.order + 1) / 2});
  if (is_state) state_.push_back(&field);
  return field;
}

template <class Real>
Components<Real> Maxwell<Real>::add_components(const std::string& name) {
  return {&add_field(name + "_x", true), &add_field(name + "_y", true), &add_field(name + "_z", true)};
}

template <class Real>
std::vector<Field<Real>*> Maxwell<Real>::holders_of(int component) const {
  return component < 3 ? std::vector{e[component]} : std::vector{earlier_b[component - 3], later_b[component - 3]};
}

template <class Real>
void Maxwell<Real>::clear(Field<Real>& field, const CellBox& box) {
  layout_.for_each_part(box, field.held_cells(), [&](const CellBox& part, const Cell& /*offset*/) {
    visit_back_end(domain_.device(), [&](auto& on) { combine<>(on, part, field, Real(0), field, Real(0)); });
  });
}

template <class Real>
void Maxwell<Real>::set_initial(const CellBox& box) {
  const auto set = [&](Field<Real>& field, const auto& values_in) {
    layout_.for_each_part(box, field.held_cells(), [&](const CellBox& part, const Cell& offset) {
      for_each_slab(part, cells_at_once, [&](const CellBox& slab) {
        const std::vector<double> values = values_in(moved(slab, offset));
        field.write(slab, std::vector<Real>(values.begin(), values.end()).data());
      });
    });
  };
  for (int c = 0; c < field_components; ++c) {
    for (Field<Real>* field : holders_of(c)) {
      if (problem_.settings.initial.components[c].is_zero()) {
        clear(*field, box);
      } else {
        set(*field, [&](const CellBox& cells) { return initial_field(problem_, layout_, c, cells); });
      }
    }
  }
  if (first_divergence == nullptr) return;
  set(*first_divergence, [&](const CellBox& cells) { return initial_divergence(problem_, layout_, cells); });
}

template <class Real>
void Maxwell<Real>::add_initial(const SelfField& bunch) {
  layout_.for_each_part(layout_.live(), domain_.own_cells(), [&](const CellBox& part, const Cell& offset) {
    std::vector<Real> sums(volume(part));
    bunch.evaluate(moved(part, offset), [&](int c, const std::vector<double>& values) {
      for (Field<Real>* field : holders_of(c)) {
        field->FieldBase::read(part, sums.data());
        std::ranges::transform(sums, values, sums.begin(), [](Real a, double b) { return static_cast<Real>(a + b); });
        field->write(part, sums.data());
      }
    });
  });
}

template <class Real>
void Maxwell<Real>::start(const std::vector<SelfField>& bunches) {
  if (problem_.settings.initial.is_zero() && bunches.empty()) return update_b(0);
  set_initial(up_to_walls(layout_));
  for (const SelfField& bunch : bunches) add_initial(bunch);
  refresh();
  // B is given at the start, and is needed half a step before.
  add_change_of_b(-0.5, earlier_b, later_b);
  share(later_b, true);
  update_b(0);
}

template <class Real>
void Maxwell<Real>::add_change_of_b(Real steps, const Components<Real>& from, const Components<Real>& to) {
  Differences<Real> part = wide_;
  for (Difference<Real>& one : part)
    one = {steps * one.in_line, {steps * one.beside[0], steps * one.beside[1]}, steps * one.diagonal};
  layout_.for_each_part(layout_.live(), domain_.own_cells(), [&](const CellBox& box, const Cell& /*offset*/) {
    visit_back_end(domain_.device(), [&](auto& on) {
      update_field<>(on, Update<Real>{true, problem_.settings.is_ckc, part, e, from, to}, box);
    });
  });
}

template <class Real>
void Maxwell<Real>::set(int component, const std::function<double(const Cell&)>& value) {
  // B at the two half steps differs by the curl of E, and must follow a change of that.
  const auto spread_b = [&](Real steps) {
    if (component >= 3) return;
    add_change_of_b(-steps, earlier_b, earlier_b);
    add_change_of_b(steps, later_b, later_b);
  };
  spread_b(-0.5);
  const std::vector<Field<Real>*> holders = holders_of(component);
  layout_.for_each_part(layout_.window(), domain_.own_cells(), [&](const CellBox& part, const Cell& offset) {
    std::array<std::vector<Real>, 2> held = {std::vector<Real>(volume(part)), std::vector<Real>(volume(part))};
    holders.front()->FieldBase::read(part, held[0].data());
    holders.back()->FieldBase::read(part, held[1].data());
    for_each_cell(part, [&](const Cell& cell) {
      const Index i = place_in(part, cell);
      const double mean = value(cell + offset - corner_of(layout_.window()));
      const double half = 0.5 * (held[1][i] - held[0][i]);
      held[0][i] = static_cast<Real>(mean - half);
      held[1][i] = static_cast<Real>(mean + half);
    });
    for (std::size_t n = 0; n < holders.size(); ++n) holders[n]->write(part, held[n].data());
  });
  share(e, false);
  spread_b(0.5);
  refresh();
}

template <class Real>
void Maxwell<Real>::subtract(Field<Real>& field, Field<Real>& amount) {
  visit_back_end(domain_.device(),
                 [&](auto& on) { combine<>(on, field.own_cells(), field, Real(1), amount, Real(-1)); });
}

template <class Real>
void Maxwell<Real>::advance(Index step) {
  finish({false, false, narrow_, later_b, j, e}, static_cast<double>(step) + 0.5);
  update_b(static_cast<double>(step + 1));
}

template <class Real>
void Maxwell<Real>::update_b(double step) {
  for (int c = 0; c < 3; ++c) swap(*earlier_b[c], *later_b[c]);
  finish({true, problem_.settings.is_ckc, wide_, e, earlier_b, later_b}, step);
}

/// The driving field is at this step.
template <class Real>
void Maxwell<Real>::finish(const Update<Real>& update, double step) {
  layout_.for_each_part(layout_.live(), domain_.own_cells(), [&](const CellBox& part, const Cell& /*offset*/) {
    visit_back_end(domain_.device(), [&](auto& on) { update_field(on, update, part); });
  });
  absorb_in_layers(update);
  emit_lasers(update, step);
  share(update.result, update.is_of_b);
}

template <class Real>
void Maxwell<Real>::absorb_in_layers(const Update<Real>& update) {
  for (int face = 0; face < 6; ++face) {
    if (layout_.walls[face] == 0) continue;
    const int axis = axis_of(face);
    const CellBox layer = layer_at(layout_, face);
    const Index surface = outward_sign(face) < 0 ? layer[axis].end : layer[axis].begin;
    const int first = update.is_of_b ? 2 : 0;
    layout_.for_each_part(layer, domain_.own_cells(), [&](const CellBox& box, const Cell& offset) {
      const double cells = static_cast<double>(box[axis].begin + offset[axis] - surface) + (update.is_of_b ? 0.5 : 0);
      const LayerPart<Real> part{
          axis,
          box,
          static_cast<Real>(outward_sign(face) * cells),
          static_cast<Real>(outward_sign(face)),
          static_cast<Real>(strongest_conductivity * problem_.units.courant[axis] / std::pow(layout_.layer, 3)),
          {memories_[face][first], memories_[face][first + 1]}};
      visit_back_end(domain_.device(), [&](auto& on) { absorb(on, update, part); });
    });
  }
}

template <class Real>
void Maxwell<Real>::emit_lasers(const Update<Real>& update, double step) {
  const Space& space = layout_.space;
  for (const Laser& laser : problem_.settings.lasers) {
    AntennaPart part{laser.antenna(space), layout_, laser.beam, si::light_speed * problem_.clock.step * step};
    if (!laser.is_on(part.time, space)) continue;
    part.periods = Point::from([&](int a) { return laser.wraps_along(a, space) ? space.size[a] : 0; });
    part.beam.amplitude /= problem_.units.electric;
    const CellBox cells = grown(layout_.clear(), Cell::along(part.axis, part.repeats(space) ? 2 : 0));
    layout_.for_each_part(cells, domain_.own_cells(), [&](const CellBox& box, const Cell& offset) {
      part.box = box;
      part.offset = offset;
      visit_back_end(domain_.device(), [&](auto& on) { emit(on, update, part); });
    });
  }
}

template <class Real>
void Maxwell<Real>::apply_walls(const Components<Real>& field, bool is_b) {
  const CellBox live = layout_.live();
  for (int face = 0; face < 2 * layout_.space.dimensions; ++face) {
    const int axis = axis_of(face);
    if (layout_.space.periodic[axis]) continue;
    const bool is_upper = outward_sign(face) > 0;
    const CellBox& held = field[0]->held_cells();
    const Index stored = layout_.stored(Cell::all(is_upper ? live[axis].end : live[axis].begin))[axis];
    const Index ring = axis == layout_.window_axis ? layout_.store.cells[axis] : 0;
    for (Index wall = stored - ring; wall <= stored + ring; wall += std::max<Index>(ring, 1)) {
      if (is_empty(held) || !held[axis].contains(wall)) continue;
      visit_back_end(domain_.device(),
                     [&](auto& on) { mirror(on, field, is_b, axis, wall, is_upper, live[axis].size()); });
    }
  }
}

template <class Real>
void Maxwell<Real>::share(const Components<Real>& field, bool is_b) {
  FieldBase::copy_halos(std::array<FieldBase*, 3>{field[0], field[1], field[2]});
  apply_walls(field, is_b);
}

template <class Real>
void Maxwell<Real>::refresh() {
  share(e, false);
  share(earlier_b, true);
  share(later_b, true);
}

template <class Real>
void Maxwell<Real>::follow_window(Index direction) {
  const int axis = layout_.window_axis;
  CellBox fresh = up_to_walls(layout_);
  fresh[axis] =
      direction > 0 ? Range{fresh[axis].end - 2, fresh[axis].end} : Range{fresh[axis].begin, fresh[axis].begin + 2};
  set_initial(fresh);
  for (const bool is_upper : {false, true}) {
    const int face = face_of(axis, is_upper);
    if (layout_.walls[face] == 0) continue;
    CellBox entered = layer_at(layout_, face);
    entered[axis] = direction > 0 ? Range{entered[axis].end - 1, entered[axis].end}
                                  : Range{entered[axis].begin, entered[axis].begin + 1};
    for (Field<Real>* memory : memories_[face]) clear(*memory, entered);
  }
  for (int face = 0; face < 6; ++face) {
    if (layout_.walls[face] == 0 || axis_of(face) == axis) continue;
    for (Field<Real>* memory : memories_[face]) clear(*memory, fresh);
  }
  apply_walls(e, false);
  apply_walls(earlier_b, true);
  apply_walls(later_b, true);
}

template <class Real>
void Maxwell<Real>::smooth(Field<Real>& field) {
  for (int pass = 0; pass < problem_.settings.smoothing; ++pass) {
    field.copy_halo();
    visit_back_end(domain_.device(), [&](auto& on) { plasma::smooth(on, field, *spare_); });
    swap(field, *spare_);
  }
}

template class Maxwell<float>;
template class Maxwell<double>;

}  // namespace meanfree::plasma
