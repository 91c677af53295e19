#include "meanfree/particles/particle_set.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "meanfree/particles/balance.hpp"
#include "meanfree/particles/owners.hpp"

namespace meanfree {

ParticleSet::ParticleSet(Domain& domain, std::string name, Column positions)
    : Member(domain),
      keeps_(domain.device(), "particles to keep", 0),
      births_(domain.device(), "particles to add", 0),
      name_(std::move(name)),
      migration_(domain.device(), domain.ranks()),
      ghost_route_(domain.device(), domain.ranks()),
      shifts_(positions.like("shifts of the ghosts")),
      keys_(domain.device(), "owners", 0),
      order_(domain.device(), "order", 0) {
  if (positions.components != domain.space().dimensions) {
    throw InputError(fmt::format("particles '{}' have {} dimensions, and their space has {}; make them the same", name_,
                                 positions.components, domain.space().dimensions));
  }
  add_column(Column::of<Index>(domain.device(), "id"));
  add_column(std::move(positions));
}

Column& ParticleSet::add_column(Column column) {
  if (std::ranges::count(columns_, column.name(), &Column::name) > 0) {
    throw InputError(
        fmt::format("particles '{}' already have a property '{}'; choose another name", name_, column.name()));
  }
  column.reserve(owned_ + ghosts_);
  column.clear({0, owned_ + ghosts_});
  return columns_.emplace_back(std::move(column));
}

Column& ParticleSet::column_of(const AnyProperty& property) const {
  if (property.set == this) return *property.column;
  throw KernelError(
      fmt::format("'{}' is a property of '{}', and not of '{}'", property.column->name(), property.set->name(), name_));
}

void ParticleSet::resize(Index owned, Index ghosts) {
  if (has_changes_)
    throw KernelError(fmt::format("particles '{}' have changes that are not carried out; call commit first", name_));
  for (Column& column : columns_) column.reserve(owned + ghosts);
  owned_ = owned;
  ghosts_ = ghosts;
  ++version_;
}

void ParticleSet::reset(Index count, Index next_id) {
  resize(count);
  next_id_ = next_id;
}

void ParticleSet::assign(const ParticleSet& other) {
  reset(other.owned_, other.next_id_);
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].copy(0, other.columns_.at(i), {0, owned_});
}

Range ParticleSet::add(Index count) {
  if (count < 0) throw KernelError(fmt::format("{} particles cannot be added to '{}'", count, name_));
  const Range added{owned_, owned_ + count};
  resize(added.end);
  for (Column& column : columns_) column.clear(added);
  give_ids(added);
  return added;
}

void ParticleSet::give_ids(Range added) {
  std::vector<Index> fresh(added.size());
  std::iota(fresh.begin(), fresh.end(), next_id_ + domain().ranks().place(added.size()).begin);
  columns_[0].write(added, fresh.data());
  next_id_ += domain().ranks().sum(added.size());
}

void ParticleSet::open_changes() {
  if (std::exchange(has_changes_, true)) return;
  for (Buffer<Index>* counts : {&keeps_, &births_}) {
    reserve(*counts, owned_);
    counts->fill({0, owned_}, counts == &keeps_ ? 1 : 0);
  }
}

Range ParticleSet::commit() {
  open_changes();
  has_changes_ = false;
  const Selection kept = expand(keeps_, owned_);
  const Selection parents = expand(births_, owned_);
  const Range added{kept.count, kept.count + parents.count};
  reserve(order_, added.end);
  order_.copy(0, kept.indices, {0, kept.count});
  order_.copy(added.begin, parents.indices, {0, parents.count});
  kept.count == owned_&& added.empty() ? resize(owned_) : reorder(order_, added.end);
  give_ids(added);
  return added;
}

void ParticleSet::reorder(const Buffer<Index>& order, Index count) {
  for (Column& column : columns_) {
    Column& spare = spares_.like(column, count);
    gather(spare, column, order, count);
    column.reserve(count);
    column.copy(0, spare, {0, count});
  }
  resize(count);
}

std::uint64_t ParticleSet::hash(const Properties& properties) const {
  std::uint64_t sum = 0;
  for_each_range_of({}, [&](Range some) {
    const std::vector<Index> own_ids = ids().read(some);
    std::vector<std::uint64_t> hashes(own_ids.begin(), own_ids.end());
    for (const AnyProperty& property : properties) {
      const Column& column = column_of(property);
      const Index words = column.item_bytes() / Index{sizeof(std::uint32_t)};
      std::vector<std::uint32_t> bits(some.size() * words);
      column.read(some, bits.data());
      for (Index i = 0; i < std::ssize(bits); ++i) hashes[i / words] = scramble(hashes[i / words] + 1) + bits[i];
    }
    for (const std::uint64_t hash : hashes) sum += scramble(hash);
  });
  return domain().ranks().sum(sum);
}

Selection ParticleSet::select(std::vector<Index> wanted) const {
  return select_among(ids(), owned_, std::move(wanted));
}

void ParticleSet::for_each_range_of(const std::vector<Index>& wanted, const std::function<void(Range)>& visit) const {
  if (wanted.empty()) {
    constexpr Index at_once = 1 << 16;
    for (Index first = 0; first < owned_; first += at_once) visit({first, std::min(first + at_once, owned_)});
    return;
  }
  const Selection selection = select(wanted);
  for (const Index i : selection.indices.read({0, selection.count})) visit({i, i + 1});
}

void ParticleSet::migrate() {
  const Owners owners = find_owners(domain(), columns_[1], ids(), owned_, keys_);
  if (owners.astray >= 0) {
    Index id = 0;
    columns_[0].read({owners.astray, owners.astray + 1}, &id);
    throw RunError(
        fmt::format("particle {} of '{}' has a position that is not finite; the step may be too long", id, name_));
  }
  const Range leaving{owned_ - std::reduce(owners.leaving.begin(), owners.leaving.end()), owned_};
  reserve(migration_.sources, leaving.size());
  if (!leaving.empty()) {
    number_from_zero(order_, owned_);
    sort_by_key(keys_, order_, owned_, static_cast<int>(std::bit_width(owners.leaving.size())));
    reorder(order_, owned_);
    number_from_zero(order_, owned_);
    migration_.sources.copy(0, order_, leaving);
  }
  migration_.connect(owners.leaving);
  const Index count = leaving.begin + migration_.arrivals();
  resize(std::max(owned_, count));
  std::vector<Route::Leg> legs;
  for (Column& column : columns_) legs.push_back({&column, &column});
  migration_.forward(legs, leaving.begin);
  resize(count);
}

void ParticleSet::get_ghosts(double width, const Properties& properties) {
  migrate();
  get_ghosts_in_place(width, properties);
}

void ParticleSet::get_ghosts_in_place(double width, const Properties& properties) {
  if (!routing_ || routing_->width() != width) routing_.emplace(domain(), width);
  routing_->connect(columns_[1], owned_, ghost_route_, shifts_);
  resize(owned_, ghost_route_.arrivals());
  ghosts_version_ = version_;
  send_ghosts(properties, true);
}

void ParticleSet::refresh_ghosts(const Properties& properties) {
  require_ghosts("refresh_ghosts");
  send_ghosts(properties, false);
}

void ParticleSet::send_ghosts(const Properties& properties, bool with_ids) {
  std::vector<Route::Leg> legs = {{&columns_[1], &columns_[1], &shifts_}};
  if (with_ids) legs.push_back({&columns_[0], &columns_[0]});
  for (const AnyProperty& property : properties) {
    Column* column = &column_of(property);
    if (std::ranges::count(legs, column, &Route::Leg::from) == 0) legs.push_back({column, column});
  }
  ghost_route_.forward(legs, owned_);
}

void ParticleSet::put_ghosts(const AnyProperty& property, Reduction reduction) {
  require_ghosts("put_ghosts");
  ghost_route_.backward(column_of(property), reduction, owned_);
}

void ParticleSet::require_ghosts(const std::string& call, double width) const {
  if (ghosts_version_ != version_ || !routing_) {
    throw KernelError(
        fmt::format("{}: particles '{}' have no ghosts since they last changed; call get_ghosts first", call, name_));
  }
  if (routing_->width() < width) {
    throw KernelError(fmt::format("{}: the ghosts of '{}' reach {:g}; fetch them as far as {:g}", call, name_,
                                  routing_->width(), width));
  }
}

void ParticleSet::balance() {
  migrate();
  domain().balance(weigh_particles(domain(), columns_[1], ids(), owned_));
}

void ParticleSet::follow_cuts(const Decomposition& /*before*/) {
  routing_.reset();
  migrate();
}

}  // namespace meanfree
