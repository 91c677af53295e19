#include "meanfree/pairs/neighbourhood.hpp"
#include "meanfree/pairs/sum.hpp"
#include "particles/scene.hpp"

namespace meanfree {
namespace {

template <class On>
class PairsTogether : public OnBackEnd<On> {};
TYPED_TEST_SUITE(PairsTogether, LaunchingBackEnds, BackEndNames);

/// A law as a user might write it, and not a symmetric one: the count of the others, their ids, and where they lie.
struct Census : pairs::Law {
  static constexpr int own_values = 1;
  static constexpr int other_values = 1;
  static constexpr int results = 3;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    sums[0] = sums[0] + decltype(pair.distance_squared)(1);
    sums[1] = sums[1] + pair.other[0];
    sums[2] = sums[2] + pair.apart()[0] + pair.distance_squared;
  }
};

template <class On, class Real>
struct GiveId {
  ItemView<On, Index> ids;

  MEANFREE_INLINE std::array<Real, 1> operator()(Index i) const { return {static_cast<Real>(ids.get(i))}; }
};

template <class On, class Real>
struct Keep {
  ItemView<On, Point> found;

  MEANFREE_INLINE void operator()(Index i, const std::array<Real, 3>& sums) const {
    found.set(i, {sums[0], sums[1], sums[2]});
  }
};

void compare(const Scene<double, 3>& scene, const std::vector<Point>& found, double cutoff) {
  const auto all = scene.gather();
  for (std::size_t i = 0; const Index own : scene.particles.id.read()) {
    Point expected;
    bool is_borderline = false;
    scene.for_each_shift(cutoff, [&](const Point& shift) {
      for (Index id = 0; id < std::ssize(all); ++id) {
        const Point apart = all[own] - all[id] - shift;
        is_borderline = is_borderline || std::abs(norm(apart) - cutoff) < 1e-6;
        if (norm(apart) < cutoff && (id != own || shift != Point{}))
          expected += Point{1, static_cast<double>(id), apart[0] + dot(apart, apart)};
      }
    });
    EXPECT_TRUE(is_borderline || norm(found[i] - expected) < 1e-5 * (1 + expected[0]))
        << found[i][0] << " for " << expected[0];
    ++i;
  }
}

template <class Real, class On>
void check_sums(On& on, Dice& dice) {
  Scene<double, 3> scene(on, dice);
  auto& particles = scene.particles;
  const Space space = scene.domain.space();
  const double cutoff = dice.real(0.02, dice.chance(0.2) ? 1.5 : 0.7);
  const auto found = particles.add_property<Point>("found");
  pairs::Neighbourhood<Real> near(particles, {.cutoff = cutoff, .spacing = cutoff * dice.real(0.05, 2)});
  const double stride = cutoff * dice.real(0, 0.04);
  for (int round = 0; round < 8; ++round) {
    std::vector<Point> positions = particles.position.read();
    for (std::size_t i = 0; const Index id : particles.id.read()) {
      for (int a = 0; a < 3; ++a) {
        double& x = positions[i][a] += stride * static_cast<double>((id >> a) % 3 - 1);
        if (!space.periodic[a]) x = std::clamp(x, space.lower[a], space.lower[a] + space.size[a]);
      }
      ++i;
    }
    particles.position.write(positions);
    near.update();
    pairs::set_values<1>(on, near.cloud, GiveId<On, Real>{particles.id.view(on)});
    pairs::sum_pairs(on, "census", near.list, Census{}, Keep<On, Real>{found.view(on)});
    compare(scene, found.read(), cutoff);
  }
}

TYPED_TEST(PairsTogether, AreThoseOfBruteForceAsTheParticlesMove) {
  for_random_trials(12, [&](Dice& dice) {
    dice.chance(0.5) ? check_sums<float>(this->on(), dice) : check_sums<double>(this->on(), dice);
  });
}

}  // namespace
}  // namespace meanfree
