#pragma once

#include "meanfree/pairs/list.hpp"
#include "meanfree/particles/particles.hpp"

namespace meanfree::pairs {

/// Of a set with its ghosts.
template <class Real>
typename Cloud<Real>::Points points_of(const Particles<double>& particles) {
  return {std::get<Buffer<double>>(particles.position.column->numbers), particles.owned(),
          particles.owned() + particles.ghosts()};
}

/// Keeps the pairs within a set of particles listed as they move, so that none within the cutoff is ever missed. It
/// also keeps them on the right ranks, and those evenly loaded. Forces are in `Real`. All is collective.
template <class Real>
class Neighbourhood {
 public:
  /// It adds the property `origin` to the set. Ghosts get the `lasting` properties whenever the pairs are listed.
  Neighbourhood(Particles<double>& particles, const Reach& reach, Properties lasting = {});

  /// Call it after the particles have moved or changed. It refreshes the ghosts, with these properties. If it returns
  /// true, it has listed the pairs anew, and views that were taken before are no longer valid. All ranks
  /// together may make it do so.
  bool update(const Properties& of_ghosts = {}, bool must_list = false);

  /// For a set that was read back, origins and all. With the same cuts and order, sums have the same bits as before.
  void resume(const Properties& of_ghosts = {});

  /// The longest way that a particle or ghost came between the last two updates.
  double last_move() const { return last_move_; }

  /// Called before the particles are wrapped around and get new origins, unless they have none yet.
  std::function<void()> before_listing;

  /// Called once the cloud is sorted and the list built, for any other lists and lasting values.
  std::function<void()> after_listing;

  const Property<Point> origin;  ///< Where each particle was when the pairs were listed.
  Cloud<Real> cloud;
  List<Real> list;

 private:
  void share_out();
  void list_pairs(Properties of_ghosts);
  void follow(const Properties& of_ghosts);
  bool has_used_skin();

  Particles<double>& particles_;
  Properties lasting_;
  Index version_ = -1;
  double last_move_ = 0;
  double most_way_ = 0;  ///< No owned particle is further from its origin.
};

}  // namespace meanfree::pairs
