#pragma once

#include <deque>

#include "meanfree/particles/ghost_routing.hpp"
#include "meanfree/particles/selection.hpp"

namespace meanfree {

class ParticleSet;

/// A property, whatever its type.
struct AnyProperty {
  const ParticleSet* set;
  Column* column;
};

using Properties = std::vector<AnyProperty>;

/// The part of `Particles` that does not depend on its types. A rank's own particles come first, and then its ghosts.
/// Calls that change the particles' number or order drop the ghosts, and end the life of all views.
class ParticleSet : public Domain::Member {
 public:
  const std::string& name() const { return name_; }
  Index owned() const { return owned_; }
  Index ghosts() const { return ghosts_; }

  /// Changes whenever an index may have come to mean another particle.
  Index version() const { return version_; }

  /// Throws a KernelError unless the rank has all that lies within this distance of its share.
  void require_ghosts(const std::string& call, double width = 0) const;

  /// Collective, as are all calls down to `balance`. Of all ranks.
  Index total() const { return domain().ranks().sum(owned_); }

  /// Adds particles on this rank, and returns their indices. They have new ids, and all else is zero.
  Range add(Index count);

  /// Adds this rank's share of `total`. So the new ids do not depend on the number of ranks.
  Range create(Index total) { return add(domain().ranks().share(total).size()); }

  /// Carries out what kernels have asked of `changes`, and returns the indices of the new particles.
  Range commit();

  /// Sends each particle to the rank where it now lies, however far off. Throws a RunError if a position is not finite.
  void migrate();

  /// Migrates, and then fetches a ghost of each particle or periodic image within `width` of this rank's share along
  /// every axis. Ghosts have a position, an id and these properties.
  void get_ghosts(double width, const Properties& properties = {});

  /// Brings the positions and these properties of the same ghosts up to date.
  void refresh_ghosts(const Properties& properties = {});

  /// Joins each ghost's value into that of its particle.
  void put_ghosts(const AnyProperty& property, Reduction reduction);

  /// Cuts the domain anew, so that each rank has as many particles. All else in the domain moves along.
  void balance();

  /// Collective. Of the ids and these properties, whatever the order and the ranks.
  std::uint64_t hash(const Properties& properties) const;

  /// The owned particles with these ids.
  Selection select(std::vector<Index> wanted) const;

  /// Calls `visit(indices)` for ranges that hold just those, or for no ids all the owned ones.
  void for_each_range_of(const std::vector<Index>& wanted, const std::function<void(Range)>& visit) const;

  /// Keeps the particles that stood at the first `count` indices of `order`, in that order.
  void reorder(const Buffer<Index>& order, Index count);

  /// As `get_ghosts`, for particles that have not moved since they migrated.
  void get_ghosts_in_place(double width, const Properties& properties);

  /// The id, the position and then the other properties.
  std::deque<Column>& columns() { return columns_; }
  const std::deque<Column>& columns() const { return columns_; }

  /// The ids so far are below this.
  Index next_id() const { return next_id_; }

  /// Makes this a set of `count` particles on this rank, whose columns the caller sets.
  void reset(Index count, Index next_id);

  /// Makes this a copy of a set with the same properties.
  void assign(const ParticleSet& other);

  /// Throws a KernelError for a property of another set.
  Column& column_of(const AnyProperty& property) const;

 protected:
  ParticleSet(Domain& domain, std::string name, Column positions);
  ~ParticleSet() = default;

  Column& add_column(Column column);

  /// Sets `keeps_` to 1 and `births_` to 0 for each owned particle.
  void open_changes();

  Buffer<Index> keeps_;
  Buffer<Index> births_;

 private:
  const Buffer<Index>& ids() const { return std::get<Buffer<Index>>(columns_[0].numbers); }
  void follow_cuts(const Decomposition& before) override;
  void resize(Index owned, Index ghosts = 0);
  void give_ids(Range added);
  void send_ghosts(const Properties& properties, bool with_ids);

  std::string name_;
  std::deque<Column> columns_;
  Index owned_ = 0;
  Index ghosts_ = 0;
  Index next_id_ = 0;
  Index version_ = 0;
  bool has_changes_ = false;
  Index ghosts_version_ = -1;
  Route migration_;
  Route ghost_route_;
  Column shifts_;
  std::optional<GhostRouting> routing_;
  Buffer<std::uint32_t> keys_;
  Buffer<Index> order_;
  SpareColumns spares_;
};

}  // namespace meanfree
