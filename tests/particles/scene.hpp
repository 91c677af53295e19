#pragma once

#include "meanfree/particles/particles.hpp"
#include "support/ranks.hpp"

namespace meanfree {

/// Random particles in a random domain, with all their positions on every rank for brute force to work on.
template <class Real, int Dimensions>
struct Scene {
  using Vector = Vec<Real, Dimensions>;

  Scene(Device& device, Dice& dice, Index most_cells = 0)
      : domain(device, world(), dice.space(Dimensions, most_cells)),
        particles(domain, "dust"),
        tag(particles.template add_property<Vec<Index, 2>>("tag")) {
    const Space& space = domain.space();
    // A small clump leaves most ranks with none, and a wide one reaches past every face.
    const double spread = std::array{0.05, 1.0, 1.0, 7.0}[dice.whole(0, 3)];
    const Index count = dice.chance(0.1) ? dice.whole(0, 3) : dice.whole(10, 120);
    std::vector<Vector> all(count);
    for (Vector& position : all) {
      for (int a = 0; a < Dimensions; ++a) {
        const double share =
            dice.chance(0.05) ? static_cast<double>(dice.whole(0, 2)) / 2 : dice.real(-0.1, 1) * spread;
        position[a] = static_cast<Real>(space.lower[a] + share * space.size[a]);
      }
    }
    starts = all;
    const Range own = world().share(count);
    particles.create(count);
    particles.position.write({all.begin() + own.begin, all.begin() + own.end});
    std::vector<Vec<Index, 2>> tags;
    for (Index id = own.begin; id < own.end; ++id) tags.push_back(tag_of(id));
    tag.write(tags);
    if (dice.chance(0.3)) particles.balance();
  }

  static Vec<Index, 2> tag_of(Index id) { return {id + (Index{1} << 40), -id}; }

  /// By id. It also checks that each particle is on just one rank, with its tag.
  std::vector<Vector> gather() const {
    const std::vector<Index> ids = world().gather_to_all(particles.id.read());
    const auto tags = world().gather_to_all(tag.read());
    const std::vector<Vector> positions = world().gather_to_all(particles.position.read());
    std::vector<Vector> by_id(starts.size());
    std::vector<int> copies(starts.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      by_id.at(ids[i]) = positions[i];
      ++copies[ids[i]];
      EXPECT_TRUE(tags[i] == tag_of(ids[i]));
    }
    EXPECT_EQ(copies, std::vector<int>(starts.size(), 1));
    return by_id;
  }

  /// Calls `visit(shift)` for the periodic shifts that could bring a particle within `reach` of another.
  template <class Visit>
  void for_each_shift(double reach, const Visit& visit) const {
    const Space& space = domain.space();
    const Cell most =
        Cell::from([&](int a) { return space.periodic[a] ? static_cast<Index>(reach / space.size[a]) + 2 : 0; });
    for_each_cell(grown(box_of({}), most), [&](const Cell& periods) {
      visit(Vec<double, Dimensions>::from([&](int a) { return static_cast<double>(periods[a]) * space.size[a]; }));
    });
  }

  Domain domain;
  Particles<Real, Dimensions> particles;
  Property<Vec<Index, 2>> tag;
  std::vector<Vector> starts;
};

/// Calls `trial(scene, dice)` in each dimension and both precisions.
template <class Trial>
void for_random_scenes(Device& device, int trials, Index most_cells, const Trial& trial) {
  for_random_trials(trials, [&](Dice& dice) {
    const auto in = [&](auto&& scene) { trial(scene, dice); };
    switch (dice.whole(0, 3)) {
      case 0:
        return in(Scene<double, 1>(device, dice, most_cells));
      case 1:
        return in(Scene<float, 2>(device, dice, most_cells));
      case 2:
        return in(Scene<float, 3>(device, dice, most_cells));
      default:
        return in(Scene<double, 3>(device, dice, most_cells));
    }
  });
}

}  // namespace meanfree
