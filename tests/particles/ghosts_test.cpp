#include <map>

#include "meanfree/particles/cell_list.hpp"
#include "particles/scene.hpp"

namespace meanfree {
namespace {

class ParticlesTogether : public OnEachKind {};
INSTANTIATE_TEST_SUITE_P(, ParticlesTogether, testing::Values(DeviceKind::cpu, DeviceKind::checked, DeviceKind::cuda),
                         OnEachKind::name_of);

constexpr double rounding = 2e-5;

/// How far a point lies outside a rank's share, along the axis where that is most.
template <class Vector>
double distance_from_share(const Domain& domain, const Vector& point) {
  const Space& space = domain.space();
  if (is_empty(domain.own_cells())) return Box::infinity;
  double distance = -Box::infinity;
  for (int a = 0; a < space.dimensions; ++a) {
    const Range cells = domain.own_cells()[a];
    const auto plane = [&](Index i) { return space.lower[a] + static_cast<double>(i) * space.spacing(a); };
    if (space.periodic[a] || cells.begin > 0) distance = std::max(distance, plane(cells.begin) - point[a]);
    if (space.periodic[a] || cells.end < space.cells[a]) distance = std::max(distance, point[a] - plane(cells.end));
  }
  return distance;
}

TEST_P(ParticlesTogether, MigrateToWhereTheyLieHoweverFar) {
  for_random_scenes(*device, 150, 0, [](auto& scene, Dice& /*dice*/) {
    scene.particles.migrate();
    const Space& space = scene.domain.space();
    const auto all = scene.gather();
    for (std::size_t id = 0; id < all.size(); ++id) {
      for (int a = 0; a < space.dimensions; ++a) {
        const double way = double{all[id][a]} - scene.starts[id][a];
        EXPECT_NEAR(space.periodic[a] ? std::remainder(way, space.size[a]) : way, 0, rounding);
        EXPECT_TRUE(!space.periodic[a] || all[id][a] - space.lower[a] < space.size[a]);
      }
    }
    for (const auto& position : scene.particles.position.read())
      EXPECT_LE(distance_from_share(scene.domain, position), rounding);
  });
}

template <class Real, int Dimensions>
void check_ghosts(Scene<Real, Dimensions>& scene, Dice& dice) {
  using Wide = Vec<double, Dimensions>;
  auto& particles = scene.particles;
  const double width = dice.real(0, dice.chance(0.25) ? 4.5 : 0.7);
  particles.get_ghosts(width, {scene.tag});
  const auto all = scene.gather();
  const Range everyone{0, particles.owned() + particles.ghosts()};
  const std::vector<Index> ids = particles.id.read(everyone);
  const auto positions = particles.position.read(everyone);
  const auto tags = scene.tag.read(everyone);
  std::multimap<Index, Wide> held;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    held.emplace(ids[i], Wide(positions[i]));
    EXPECT_TRUE(tags[i] == scene.tag_of(ids[i]));
  }

  // Each image within the width is here once, and nothing else is.
  std::size_t found = 0;
  for (Index id = 0; id < std::ssize(all); ++id) {
    scene.for_each_shift(width, [&](const Wide& shift) {
      const Wide image = Wide(all[id]) + shift;
      const double distance = distance_from_share(scene.domain, image);
      const auto [first, end] = held.equal_range(id);
      const auto copies = std::count_if(
          first, end, [&](const auto& entry) { return dot(entry.second - image, entry.second - image) < 1e-8; });
      EXPECT_TRUE(std::abs(distance - width) < rounding ? copies <= 1 : copies == (distance < width ? 1 : 0)) << id;
      found += copies;
    });
  }
  EXPECT_EQ(found, held.size());

  // A refresh moves the same ghosts along.
  auto moved = particles.position.read();
  for (auto& position : moved) position[0] += Real(0.25);
  particles.position.write(moved);
  scene.tag.write(std::vector<Vec<Index, 2>>(particles.owned(), {5, 6}));
  particles.refresh_ghosts({scene.tag});
  for (std::size_t i = 0; const auto& position : particles.position.read(everyone))
    EXPECT_NEAR(position[0], positions[i++][0] + 0.25, rounding);
  EXPECT_TRUE(scene.tag.read(everyone) == (std::vector<Vec<Index, 2>>(everyone.size(), {5, 6})));

  const auto value = particles.template add_property<double>("value");
  for (const Reduction reduction : {Reduction::sum, Reduction::min, Reduction::max}) {
    const Reducer<double> join{reduction};
    std::vector<double> own(everyone.size());
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = static_cast<double>((i * 37 + 11 * Index{world().rank()}) % 23) - 9;
    value.write(own);
    particles.put_ghosts(value, reduction);
    std::vector<double> expected(all.size(), join.identity());
    const std::vector<double> all_values = world().gather_to_all(own);
    for (std::size_t i = 0; const Index id : world().gather_to_all(ids))
      expected[id] = join(expected[id], all_values[i++]);
    for (std::size_t i = 0; const double joined : value.read()) EXPECT_EQ(joined, expected[ids[i++]]);
  }
}

TEST_P(ParticlesTogether, GhostsAreThoseOfBruteForce) {
  for_random_scenes(*device, 150, 0, [](auto& scene, Dice& dice) { check_ghosts(scene, dice); });
}

TEST_P(ParticlesTogether, GhostsAreRightWhereRanksOutnumberCells) {
  for_random_scenes(*device, 15, 2, [](auto& scene, Dice& dice) { check_ghosts(scene, dice); });
}

TEST_P(ParticlesTogether, BalanceEvensOutACorner) {
  for_random_trials(12, [&](Dice& dice) {
    Domain domain(*device, world(), dice.space(3));
    Particles<float> particles(domain, "clump");
    // On a lattice, or in a plane, many share a coordinate.
    const Cell sites = std::array{Cell{17, 19, 13}, Cell{70, 1, 60}, Cell{1, 4000, 1}}[dice.whole(0, 2)];
    const bool is_lattice = dice.chance(0.5);
    const double reach = dice.real(0.01, 0.2);
    particles.add(world().is_first() ? volume(box_up_to(sites)) : 0);
    std::vector<Vec<float>> positions;
    for_each_cell(box_up_to(sites), [&](const Cell& site) {
      positions.emplace_back(domain.space().lower + Point::from([&](int a) {
                               return reach * (static_cast<double>(site[a]) + (is_lattice ? 0.5 : dice.real(0, 1))) /
                                      static_cast<double>(sites[a]);
                             }));
    });
    positions.resize(particles.owned());
    particles.position.write(positions);
    particles.balance();
    EXPECT_EQ(particles.total(), volume(box_up_to(sites)));
    EXPECT_LE(particles.owned() * world().count(), 1.15 * static_cast<double>(volume(box_up_to(sites))));
  });
}

TEST_P(ParticlesTogether, MistakesAreNamedOnAllRanks) {
  Domain domain(*device, world(), {.dimensions = 2, .size = {1, 1, 0}});
  Particles<float, 2> particles(domain, "dust");
  particles.add(1);
  EXPECT_TRUE(says(fault([&] { particles.refresh_ghosts(); }), {"get_ghosts first"}));
  CellList cells(particles, 0.2);
  EXPECT_TRUE(says(fault([&] { cells.in_cell_order(); }), {"build their cell list"}));
  particles.get_ghosts(0.1);
  EXPECT_TRUE(says(fault([&] { particles.require_ghosts("a search", 0.2); }), {"reach 0.1", "as far as 0.2"}));
  EXPECT_THROW(particles.add_property<float>("position"), InputError);
  EXPECT_THROW(particles.get_ghosts(-1), InputError);
  EXPECT_THROW(Particles<float>(domain, "flat"), InputError);
  if (particles.owned() > 0) particles.position.write({{0.5F, std::nanf("")}});
  try {
    world().together([&] { particles.migrate(); });
    ADD_FAILURE();
  } catch (const RunError& error) {
    EXPECT_TRUE(says(error.what(), {"particle 0 of 'dust'", "not finite"}));
  }
}

}  // namespace
}  // namespace meanfree
