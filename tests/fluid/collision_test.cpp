#include "meanfree/fluid/physics/cumulant.hpp"
#include "meanfree/fluid/physics/trt.hpp"
#include "support/property.hpp"

namespace meanfree::fluid {
namespace {

constexpr Relaxation<double> fluid{.density = 2,
                                   .inverse_density = 0.5,
                                   .next_density = 3,
                                   .gain = 1.5,
                                   .time = 0.625,
                                   .rate = 1.6,
                                   .odd_rate = 0.7,
                                   .odd_follows = 0,
                                   .eddy_factor = 0.18};

/// The mean of (c - center)^exponents, over the whole populations with their pressure taken out.
template <class L>
double central_moment(const Populations<L, double>& f, double density, const Point& center, const Cell& exponents) {
  double sum = 0;
  for (int q = 0; q < L::size; ++q) {
    double term = f[q] + weight(L::size, q) * (density - excess_density<L>(f));
    for (int a = 0; a < 3; ++a) term *= std::pow(velocity(q, a) - center[a], exponents[a]);
    sum += term;
  }
  return sum / density;
}

template <class L>
Populations<L, double> any_populations() {
  Populations<L, double> f;
  for (double& value : f) value = any_real(-0.02, 0.02);
  return f;
}

template <class L>
Point mean_velocity(const Populations<L, double>& f, double density) {
  const auto along_axis = [&](int a) { return central_moment<L>(f, density, {}, Cell::along(a)); };
  return {along_axis(0), along_axis(1), along_axis(2)};
}

template <class Method, class L>
void check_balance_and_viscosity() {
  check_property(30, [] {
    const Populations<L, double> before = any_populations<L>();
    const Point u = mean_velocity<L>(before, fluid.density);
    Vector<L, double> acceleration;
    for (double& component : acceleration) component = any_real(-0.01, 0.01);

    Populations<L, double> f = before;
    Method::template collide<L, Terms{true, true}>(f, fluid, acceleration);
    RC_ASSERT(std::abs(excess_density<L>(f) - fluid.gain * excess_density<L>(before)) < 1e-14);
    const Point gained = mean_velocity<L>(f, fluid.next_density) - u;
    for (int a = 0; a < L::dimensions; ++a) RC_ASSERT(std::abs(gained[a] - acceleration[a]) < 1e-14);

    f = before;
    Method::template collide<L, Terms{}>(f, fluid, acceleration);
    const double shear = central_moment<L>(before, fluid.density, u, {1, 1, 0});
    RC_ASSERT(std::abs(central_moment<L>(f, fluid.next_density, u, {1, 1, 0}) - (1 - fluid.rate) * shear) < 1e-14);
  });
}

template <class Method>
void check_on_all_lattices() {
  check_balance_and_viscosity<Method, D2Q9>();
  check_balance_and_viscosity<Method, D3Q19>();
  check_balance_and_viscosity<Method, D3Q27>();
}

TEST(Trt, KeepsMassAddsTheForceAndRelaxesShear) { check_on_all_lattices<Trt>(); }
TEST(Cumulant, KeepsMassAddsTheForceAndRelaxesShear) { check_on_all_lattices<Cumulant>(); }

TEST(Cumulant, LeavesTheCentralMomentsOfAGaussian) {
  check_property(30, [] {
    Populations<D3Q27, double> f = any_populations<D3Q27>();
    Cumulant::collide<D3Q27, Terms{}>(f, fluid, {});
    const Point u = mean_velocity<D3Q27>(f, fluid.next_density);
    const auto k = [&](Index a, Index b, Index c) {
      return central_moment<D3Q27>(f, fluid.next_density, u, {a, b, c});
    };
    const double xx = k(2, 0, 0), yy = k(0, 2, 0), zz = k(0, 0, 2), xy = k(1, 1, 0), xz = k(1, 0, 1), yz = k(0, 1, 1);

    // Isserlis' theorem.
    const double sixth = xx * yy * zz + 2 * (xx * yz * yz + yy * xz * xz + zz * xy * xy) + 8 * xy * xz * yz;
    for (const double error : {xx + yy + zz - 1, k(2, 1, 0), k(1, 1, 1), k(1, 2, 2), k(2, 2, 0) - xx * yy - 2 * xy * xy,
                               k(2, 1, 1) - xx * yz - 2 * xy * xz, k(2, 2, 2) - sixth}) {
      RC_ASSERT(std::abs(error) < 1e-14);
    }
  });
}

}  // namespace
}  // namespace meanfree::fluid
