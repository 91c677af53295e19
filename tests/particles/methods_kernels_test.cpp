#include <set>

#include "meanfree/particles/neighbour_list.hpp"
#include "meanfree/particles/particle_mesh.hpp"
#include "particles/scene.hpp"

namespace meanfree {
namespace {

template <class On>
class MethodsTogether : public OnBackEnd<On> {};
TYPED_TEST_SUITE(MethodsTogether, LaunchingBackEnds, BackEndNames);

/// For each particle: its neighbours' count, the sum of their ids, and the sum of their distances squared.
template <class On, class Real, int Dimensions>
void check_neighbours(On& on, Scene<Real, Dimensions>& scene, Dice& dice) {
  using Vector = Vec<Real, Dimensions>;
  using Wide = Vec<double, Dimensions>;
  auto& particles = scene.particles;
  const double cutoff = dice.real(0.02, dice.chance(0.2) ? 1.5 : 0.6);
  const double skin = dice.chance(0.2) ? 0 : dice.real(0, 0.2);
  NeighbourList neighbours(particles, cutoff, skin);
  CellList cells(particles, cutoff);
  const auto found = particles.template add_property<Vec<Point>>("found");
  for (int round = 0; round < 4; ++round) {
    neighbours.update(on);
    cells.build(on);
    const auto near = neighbours.view(on);
    const auto by_cell = cells.view(on);
    const auto ids = particles.id.view(on);
    const auto x = particles.position.view(on);
    const auto results = found.view(on);
    for_each(on, "look around", cells.in_cell_order(), [=] MEANFREE_LAMBDA(Index i) {
      const auto term = [&](Index j, const Vector& apart) {
        return Point{1, static_cast<double>(ids.get(j)), dot(apart, apart)};
      };
      Vec<Point> sums;
      sums[0] = near.sum(i, term);
      near.for_each(i, [&](Index j, const Vector& apart) { sums[1] += term(j, apart); });
      by_cell.for_each_near(x.get(i), [&](Index j) { sums[2] += j == i ? Point{} : term(j, x.get(i) - x.get(j)); });
      results[i] = sums;
    });

    const auto all = scene.gather();
    const std::vector<Index> own = particles.id.read();
    for (std::size_t i = 0; const Vec<Point>& sums : found.read()) {
      Point expected;
      bool is_borderline = false;
      scene.for_each_shift(cutoff, [&](const Wide& shift) {
        for (Index id = 0; id < std::ssize(all); ++id) {
          const Wide apart = Wide(all[own[i]]) - Wide(all[id]) - shift;
          is_borderline = is_borderline || std::abs(std::sqrt(dot(apart, apart)) - cutoff) < 1e-5;
          if (dot(apart, apart) < cutoff * cutoff && (id != own[i] || shift != Wide{}))
            expected += Point{1, static_cast<double>(id), dot(apart, apart)};
        }
      });
      for (const Point& sum : sums)
        EXPECT_TRUE(is_borderline || norm(sum - expected) < 1e-4 * (1 + expected[0]))
            << sum[0] << " for " << expected[0];
      ++i;
    }

    const double stride = dice.real(0, 0.05);
    for_each(on, "stir", particles, [=] MEANFREE_LAMBDA(Index i) {
      x[i] += Vector::from(
          [&](int a) { return static_cast<Real>(stride * static_cast<double>((ids.get(i) >> a) % 3 - 1)); });
    });
  }
}

TYPED_TEST(MethodsTogether, NeighboursAreThoseOfBruteForceAsParticlesMove) {
  for_random_scenes(this->on(), 60, 0, [&](auto& scene, Dice& dice) { check_neighbours(this->on(), scene, dice); });
}

template <class On>
void check_changes(On& on, Dice& dice) {
  Scene<float, 2> scene(on, dice);
  auto& particles = scene.particles;
  const Index before = particles.total();
  const auto ids = particles.id.view(on);
  const auto changes = particles.changes(on);
  for_each(on, "decide", particles, [=] MEANFREE_LAMBDA(Index i) {
    if (ids.get(i) % 2 == 0) changes.remove(i);
    changes.add(i, ids.get(i) % 3);
  });
  const Range born = particles.commit();
  const auto tags = scene.tag.view(on);
  for_each(on, "mark the new", born, [=] MEANFREE_LAMBDA(Index i) { tags[i] = Vec<Index, 2>{0, tags.get(i)[1]}; });
  particles.migrate();
  const auto selected_tags = scene.tag.view(on);
  for_each(on, "mark some", particles.select({7, 1, 2, 9'999}),
           [=] MEANFREE_LAMBDA(Index i) { selected_tags[i] = Vec<Index, 2>{1, selected_tags.get(i)[1]}; });

  std::multiset<Vec<Index, 2>> expected;
  for (Index id = 0; id < before; ++id) {
    if (id % 2 == 1) expected.insert(id == 1 || id == 7 ? Vec<Index, 2>{1, -id} : scene.tag_of(id));
    for (Index child = 0; child < id % 3; ++child) expected.insert({0, -id});
  }
  const auto all_tags = world().gather_to_all(scene.tag.read());
  const std::vector<Index> all_ids = world().gather_to_all(particles.id.read());
  EXPECT_TRUE(before < 10 || expected == std::multiset(all_tags.begin(), all_tags.end()));
  EXPECT_EQ(std::set(all_ids.begin(), all_ids.end()).size(), expected.size());
  EXPECT_EQ(std::ranges::count_if(all_ids, [&](Index id) { return id < before; }), before / 2);
}

TYPED_TEST(MethodsTogether, KernelsAddAndRemoveParticlesAndRunOverIds) {
  for_random_trials(15, [&](Dice& dice) { check_changes(this->on(), dice); });
}

/// The B-spline by its recursion.
double spline(int order, double x) {
  if (order == 0) return x >= -0.5 && x < 0.5 ? 1 : 0;
  const double half = (order + 1) / 2.0;
  return ((half + x) * spline(order - 1, x + 0.5) + (half - x) * spline(order - 1, x - 0.5)) / order;
}

template <int Order, class On, int Dimensions>
void check_mesh(On& on, Scene<double, Dimensions>&& scene) {
  const Space& space = scene.domain.space();
  const CellBox all_cells = box_up_to(space.cells);
  const auto amount = scene.particles.template add_property<double>("amount");
  Field<double> field(scene.domain, "sums", (Order + 1) / 2);
  amount.fill(1.5);
  particles_to_mesh<Order>(on, scene.particles, amount, field);
  mesh_to_particles<Order>(on, field, scene.particles, amount);

  const auto for_each_weight = [&](const Vec<double, Dimensions>& position, const auto& visit) {
    const Point index = Point::from([&](int a) { return a < Dimensions ? space.index_of(position[a], a) : 0; });
    const Cell reach = Cell::from([](int a) { return a < Dimensions ? 3 : 0; });
    for_each_cell(grown(box_of(Cell(index)), reach), [&](Cell cell) {
      double weight = 1;
      for (int a = 0; a < Dimensions; ++a) {
        weight *= spline(Order, index[a] - static_cast<double>(cell[a]));
        cell[a] =
            space.periodic[a] ? modulo(cell[a], space.cells[a]) : std::clamp<Index>(cell[a], 0, space.cells[a] - 1);
      }
      visit(place_in(all_cells, cell), weight);
    });
  };
  std::vector<double> sums(volume(all_cells));
  for (const auto& position : scene.gather())
    for_each_weight(position, [&](Index cell, double weight) { sums[cell] += 1.5 * weight; });
  const std::vector<double> own = field.read();
  for_each_cell(scene.domain.own_cells(), [&](const Cell& cell) {
    EXPECT_NEAR(own[place_in(scene.domain.own_cells(), cell)], sums[place_in(all_cells, cell)], 1e-10);
  });
  const std::vector<double> amounts = amount.read();
  for (std::size_t i = 0; const auto& position : scene.particles.position.read()) {
    double expected = 0;
    for_each_weight(position, [&](Index cell, double weight) { expected += weight * sums[cell]; });
    EXPECT_NEAR(amounts[i++], expected, 1e-10);
  }
}

TYPED_TEST(MethodsTogether, ShapesAreTheBSplines) {
  for_random_trials(8, [&](Dice& dice) {
    check_mesh<1>(this->on(), Scene<double, 3>(this->on(), dice, 6));
    check_mesh<2>(this->on(), Scene<double, 2>(this->on(), dice, 9));
    check_mesh<3>(this->on(), Scene<double, 3>(this->on(), dice, 6));
    check_mesh<3>(this->on(), Scene<double, 1>(this->on(), dice, 20));
  });
}

}  // namespace
}  // namespace meanfree
