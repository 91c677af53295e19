#include "meanfree/plasma/populations.hpp"

#include <fmt/format.h>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/plasma/physics/path.hpp"
#include "meanfree/plasma/tile_frame.hpp"

namespace meanfree::plasma {
namespace {

template <class Real>
std::vector<Kind<Real>> kinds_of(const Settings& settings) {
  std::vector<Kind<Real>> kinds;
  for (const Species& species : settings.species) {
    const double charge = species.charge / si::elementary_charge;
    kinds.push_back({static_cast<Real>(species.is_test() ? 0 : charge),
                     static_cast<Real>(charge * si::electron_mass / species.mass)});
  }
  return kinds;
}

bool varies_in_space(const Formula& formula) { return (formula.uses() & in_space()) != 0; }

template <class Real>
std::unique_ptr<Sweeper<Real>> make_sweeper(Device& device, const Problem& problem) {
  VaryingFields varying;
  for (int c = 0; c < field_components; ++c) {
    const Formula& formula = problem.settings.external.components[c];
    if (varies_in_space(formula)) varying.push_back({c, formula, problem.units.of_field(c)});
  }
  if (device.info().kind != DeviceKind::cpu) return gpu::make_sweeper<Real>(device, varying);
  const auto make = problem.settings.space.dimensions == 2 ? cpu::make_sweeper<2, Real> : cpu::make_sweeper<3, Real>;
  return make(problem.settings.order, varying);
}

template <class Real>
Patches<Real> make_patches(Domain& domain, const Cell& tile, const Layout& layout, Index components) {
  const int dimensions = layout.space.dimensions;
  return {domain, tile, patch_below(dimensions, layout.order), patch_above(dimensions, layout.order), components};
}

}  // namespace

template <class Real>
Populations<Real>::Populations(Domain& domain, const Cell& tile, const Problem& problem, const Layout& layout,
                               Maxwell<Real>& fields)
    : store(domain, tile, std::ssize(problem.settings.species)),
      made_charge(&fields.add_field("made_charge", true)),
      problem_(problem),
      layout_(layout),
      fields_(fields),
      sweeper_(make_sweeper<Real>(domain.device(), problem)),
      currents_(make_patches<Real>(domain, tile, layout, 3)),
      charges_(make_patches<Real>(domain, tile, layout, 1)),
      kinds_(domain.device(), "species", kinds_of<Real>(problem.settings)),
      visits_(domain.device(), "tiles to visit", 0),
      fresh_(domain.device(), "fresh particles", 0),
      momenta_{{{domain.device(), "present u_x", 0},
                {domain.device(), "present u_y", 0},
                {domain.device(), "present u_z", 0}}} {}

template <class Real>
void Populations<Real>::start() {
  store.pool.make_room(estimate_counts(problem_, layout_, store.tiling()));
  store.pool.send_segments();
  add(load_test_particles<Real>(problem_, store.tiling()));
  const Settings& settings = problem_.settings;
  load(std::vector(settings.species.size(), Homes{layout_.window()}));
  for (Index kind = 0; kind < store.kinds(); ++kind) {
    const std::vector<ParticleRow>& rows = settings.species[kind].listed;
    if (!rows.empty()) make([&] { add(load_listed<Real>(problem_, layout_, store.tiling(), kind, rows)); });
  }
  require_each_kind();
}

template <class Real>
void Populations<Real>::add(std::span<const tiled::Particle<Real>> particles) {
  store.add(particles);
  made += std::ssize(particles);
}

template <class Real>
std::vector<tiled::Particle<Real>> Populations<Real>::coasting(Index kind) {
  std::vector<tiled::Particle<Real>> found;
  for (const Visit& visit : find_visits({kind, kind + 1}, store.pool.segments)) {
    const TileFrame<Real> frame(layout_, store.tiling(), visit.slot);
    if (!frame.has_face) continue;
    store.read(std::array{visit.slot * store.kinds() + kind}, [&](std::span<const tiled::Particle<Real>> all) {
      std::ranges::copy_if(all, std::back_inserter(found), [&](const tiled::Particle<Real>& one) {
        const Real* offset = &one.numbers[tiled::offset];
        return frame.is_lost(tiled::decode_cell(one.numbers[tiled::cell]), {offset[0], offset[1], offset[2]});
      });
    });
  }
  return found;
}

template <class Real>
void Populations<Real>::replace(Index kind, std::span<const ParticleRow> rows, Index step, Index dropped) {
  // The fields stay as they are, so the fixed charge makes up for the change.
  if (!problem_.settings.species[kind].has_self_field) {
    if (replaced_charge_ == nullptr) replaced_charge_ = &fields_.add_field("replaced charge", false);
    deposit(Task::charge, {kind, kind + 1}, *replaced_charge_);
    fields_.subtract(*made_charge, *replaced_charge_);
  }
  const std::vector<tiled::Particle<Real>> kept = coasting(kind);
  for (Index slot = 0; slot < store.tiling().slots(); ++slot)
    store.pool.segments[slot * store.kinds() + kind].count = 0;
  store.pool.send_segments();
  made -= dropped;
  make([&] {
    store.add(kept);
    add(load_listed<Real>(problem_, layout_, store.tiling(), kind, rows));
  });
  kick_back({kind, kind + 1}, step);
}

template <class Real>
std::vector<SelfField> Populations<Real>::self_fields() {
  std::vector<SelfField> all;
  // The current is not in use yet.
  Field<Real>& spare = *fields_.j[0];
  for (Index kind = 0; kind < store.kinds(); ++kind) {
    const Species& species = problem_.settings.species[kind];
    if (!species.has_self_field) continue;
    deposit(Task::charge, {kind, kind + 1}, spare);
    fields_.smooth(spare);
    std::vector<SelfField::Charge> charges;
    layout_.for_each_part(layout_.live(), spare.own_cells(), [&](const CellBox& part, const Cell& offset) {
      std::vector<Real> values(volume(part));
      spare.FieldBase::read(part, values.data());
      for_each_cell(part, [&](const Cell& cell) {
        if (const Real value = values[place_in(part, cell)]; value != 0) charges.push_back({cell + offset, value});
      });
    });
    all.emplace_back(problem_, species, std::move(charges));
    spare.FieldBase::clear();
  }
  return all;
}

template <class Real>
void Populations<Real>::push_back() {
  const Settings& settings = problem_.settings;
  const bool has_beams = std::ranges::any_of(settings.species, &Species::has_self_field);
  if (settings.initial.is_zero() && settings.external.is_zero() && settings.lasers.empty() && !has_beams) return;
  kick_back(all_kinds(), 0);
}

template <class Real>
void Populations<Real>::kick_back(Range kinds, Index step) {
  Sweep<Real> back = sweep_of(Task::kick, kinds, find_visits(kinds, store.pool.segments), step);
  back.rules.share = -0.5;
  sweeper_->run(back);
}

template <class Real>
void Populations<Real>::require_each_kind() const {
  for (Index kind = 0; const Species& species : problem_.settings.species) {
    const bool may_enter = problem_.settings.window.exists() && !species.has_self_field;
    if (!may_enter && !problem_.ranks.any(!find_visits({kind, kind + 1}, store.pool.segments).empty())) {
      throw InputError(
          fmt::format("{}.density: is 0 wherever a particle would start, so there would be no '{}'; move the profile "
                      "into the domain, or use more cells",
                      species.origin, species.name));
    }
    ++kind;
  }
}

template <class Real>
void Populations<Real>::load(std::span<const Homes> homes) {
  make([&] { load_plasma<Real>(problem_, layout_, store.tiling(), homes, std::bind_front(&Populations::add, this)); });
}

/// Notes the charge of those that it adds.
template <class Real>
void Populations<Real>::make(const std::function<void()>& add_all) {
  std::vector<tiled::Segment> fresh = store.pool.segments;
  store.domain().device().labelled("make particles", add_all);
  for (std::size_t bin = 0; bin < fresh.size(); ++bin) {
    const tiled::Segment& all = store.pool.segments[bin];
    const bool is_cancelled = !problem_.settings.species[bin % store.kinds()].has_self_field;
    fresh[bin] = {all.first + fresh[bin].count, is_cancelled ? all.count - fresh[bin].count : 0};
  }
  reserve(fresh_, std::ssize(fresh));
  fresh_.write(0, fresh);
  deposit(Task::charge, all_kinds(), fresh, fresh_, *made_charge, true);
}

template <class Real>
void Populations<Real>::follow_window(Index direction) {
  const int axis = layout_.window_axis;
  const Range window = layout_.window()[axis];
  // What is left from the last time round goes before any shape, or its smoothing, can reach it.
  const Index ahead = layout_.order + problem_.settings.smoothing + 3;
  const Index index = direction > 0 ? window.end - 1 + ahead : window.begin - ahead;
  CellBox plane = moved(box_up_to(layout_.store.cells), -layout_.pad);
  plane[axis] = {index, index + 1};
  fields_.clear(*made_charge, plane);
}

template <class Real>
void Populations<Real>::refill(Index step) {
  const std::vector<Homes> homes = homes_of_entering(problem_, step);
  if (!std::ranges::all_of(homes, is_empty, &Homes::cells)) load(homes);
}

template <class Real>
std::vector<Visit> Populations<Real>::find_visits(Range kinds, std::span<const tiled::Segment> segments) const {
  std::vector<Visit> visits;
  for (Index slot = 0; slot < store.tiling().slots(); ++slot) {
    const auto own = segments.subspan(slot * store.kinds() + kinds.begin, kinds.size());
    if (std::ranges::any_of(own, [](const tiled::Segment& segment) { return segment.count > 0; }))
      visits.push_back({slot});
  }
  return visits;
}

template <class Real>
void Populations<Real>::use(Patches<Real>& patches, std::span<const Visit> visits) {
  std::vector<Index> slots(visits.size());
  std::ranges::transform(visits, slots.begin(), &Visit::slot);
  patches.use(slots);
}

template <class Real>
Sweep<Real> Populations<Real>::sweep_of(Task task, Range kinds, std::span<const Visit> visits, Index step,
                                        const Buffer<tiled::Segment>* segments) {
  reserve(visits_, std::ssize(visits));
  visits_.write(0, visits);
  SweepRules<Real> rules{layout_,
                         store.tiling(),
                         made_charge->held_cells(),
                         currents_.sizes(),
                         task,
                         kinds,
                         store.kinds(),
                         problem_.settings.pusher,
                         1,
                         Vec<Real>(problem_.units.courant),
                         dither_at<Real>(step),
                         problem_.clock.time(step),
                         {}};
  // Along an ignored axis, a path is as long as the velocity over c.
  if (layout_.space.dimensions == 2) rules.courant[2] = 1;
  for (int c = 0; c < field_components; ++c) {
    const Formula& formula = problem_.settings.external.components[c];
    if (!varies_in_space(formula))
      rules.uniform[c] = static_cast<Real>(formula({}, rules.time) / problem_.units.of_field(c));
  }
  Sweep<Real> sweep{rules,
                    std::ssize(visits),
                    visits_,
                    kinds_,
                    store,
                    segments != nullptr ? *segments : store.pool.segments_on_device,
                    {},
                    {},
                    (task == Task::advance ? currents_ : charges_).values()};
  for (int c = 0; c < 3; ++c) {
    sweep.fields[c] = &fields_.e[c]->numbers();
    sweep.fields[c + 3] = &fields_.earlier_b[c]->numbers();
    sweep.fields[c + 6] = &fields_.later_b[c]->numbers();
    sweep.results[c] = &store.pool.numbers[tiled::momentum + c];
  }
  return sweep;
}

template <class Real>
void Populations<Real>::advance(Index step) {
  const std::vector<Visit> visits = find_visits(all_kinds(), store.pool.segments);
  use(currents_, visits);
  sweeper_->run(sweep_of(Task::advance, all_kinds(), visits, step));
  currents_.sum_into(fields_.j, false);
  for (Field<Real>* component : fields_.j) fields_.smooth(*component);
  store.migrate(sweeper_->parts_leavers());
}

template <class Real>
void Populations<Real>::deposit(Task task, Range kinds, std::span<const tiled::Segment> segments,
                                const Buffer<tiled::Segment>& on_device, Field<Real>& field, bool adds) {
  const std::vector<Visit> visits = find_visits(kinds, segments);
  use(charges_, visits);
  sweeper_->run(sweep_of(task, kinds, visits, 0, &on_device));
  charges_.sum_into(std::array{&field}, adds);
}

template <class Real>
void Populations<Real>::observe(Index kind, std::optional<Index> step,
                                const std::function<void(const Batch<Real>&)>& visit) {
  const Index at_once =
      store.domain().device().info().kind == DeviceKind::cuda ? 1 << 22 : Index{meanfree::cpu::threads()} << 16;
  std::vector<Visit> visits = find_visits({kind, kind + 1}, store.pool.segments);
  for (std::size_t first = 0, end = 0; first < visits.size(); first = end) {
    Index count = 0;
    for (; end < visits.size() && count < at_once; ++end) {
      if (step) visits[end].first_result = count;
      count += round_up(store.pool.segments[visits[end].slot * store.kinds() + kind].count, tiled::alignment);
    }
    const auto some = std::span(visits).subspan(first, end - first);
    Sweep<Real> sweep = sweep_of(Task::kick, {kind, kind + 1}, some, step.value_or(0));
    if (step) {
      for (int c = 0; c < 3; ++c) reserve(*(sweep.results[c] = &momenta_[c]), count);
      sweep.rules.share = 0.5;
      sweeper_->run(sweep);
    }
    visit({layout_, store, kind, some, visits_, sweep.results});
  }
}

template <class Real>
Index Populations<Real>::count() const {
  Index sum = 0;
  for (const tiled::Segment& segment : store.pool.segments) sum += segment.count;
  return sum;
}

template class Populations<float>;
template class Populations<double>;

}  // namespace meanfree::plasma
