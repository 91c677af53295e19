#include <map>

#include "meanfree/plasma/physics/beam.hpp"
#include "meanfree/plasma/physics/coupling.hpp"
#include "support/property.hpp"

namespace meanfree::plasma {
namespace {

Point as_point(const Triple<double>& v) { return {v[0], v[1], v[2]}; }

TEST(Pushers, AStepBackUndoesAStepAndBAloneDoesNoWork) {
  check_property(200, [] {
    const auto pusher = static_cast<Pusher>(any_int(0, 1));
    const Point u = std::pow(10, any_real(-3, 3)) * any_point(-1, 1);
    const Point e = any_point(-1, 1);
    const Point b = std::pow(10, any_real(-3, 2)) * any_point(-1, 1);
    const Triple<double> pushed = push<double>(pusher, u, e, b);
    RC_ASSERT(norm(as_point(push<double>(pusher, pushed, -e, -b)) - u) < 1e-9 * (1 + norm(u)));
    RC_ASSERT(std::abs(norm(as_point(push<double>(pusher, u, {}, b))) - norm(u)) <= 1e-11 * norm(u));
  });
}

TEST(Pushers, VaySolvesItsImplicitEquation) {
  check_property(200, [] {
    const Point u = any_point(-30, 30);
    const Point e = any_point(-1, 1);
    const Point b = any_point(-40, 40);
    const Point next = as_point(vay<double>(u, e, b));
    const Point velocities = u / lorentz_factor<double>(u) + next / lorentz_factor<double>(next);
    RC_ASSERT(norm(next - u - 2 * e - cross(velocities, b)) < 1e-10);
  });
}

/// Calls `visit(component, node, share)` for what a particle in a cell deposits.
template <class Quantity, class AllFactors, class Visit>
void for_each_deposit(const Cell& cell, const AllFactors& factors, const Triple<double>& amounts, const Visit& visit) {
  unroll<0, Quantity::components>([&](auto c) {
    const Cell counts = Cell::from([&](int a) { return a < Quantity::dimensions ? points_of<Quantity>(c, a) : 1; });
    for_each_cell(box_up_to(counts), [&](const Cell& at) {
      visit(c, cell + at, share_at<Quantity, c>(factors, amounts[c], Vec<int>(at)));
    });
  });
}

template <int Dimensions, int Order>
void check_continuity() {
  check_property(100, [] {
    // Some paths start on a face, or end on one.
    const auto coordinate = [](double least, double most) {
      return any_int(0, 4) == 0 ? std::round(any_real(least, most)) : any_real(least, most);
    };
    Path<double> path{};
    for (int a = 0; a < 3; ++a) {
      path.from[a] = a < Dimensions ? coordinate(0, 1) : 0;
      path.to[a] = path.from[a] + coordinate(-1, 1);
    }
    const Point move = as_point(path.to) - as_point(path.from);
    std::map<std::array<Index, 3>, double> gained;
    Point total;
    const auto add_charge = [&](const Cell& cell, const Triple<double>& offset, double amount) {
      using Quantity = Charge<Dimensions, Order>;
      for_each_deposit<Quantity>(cell, Quantity::factors(offset), {amount},
                                 [&](int, const Cell& node, double share) { gained[node] += share; });
    };
    add_charge({}, path.from, 1);
    Cell cell;
    for (int pieces = 1;; ++pieces) {
      RC_ASSERT(pieces <= Dimensions + 1);
      const bool goes_on = leaves_cell<Dimensions>(path);
      const Rest<double> rest = cut_at_face<Dimensions>(path);
      using Quantity = Current<Dimensions, Order>;
      for_each_deposit<Quantity>(cell, Quantity::factors(path), Quantity::amounts(path, 1.0, {1, 1, 1}),
                                 [&](int a, const Cell& node, double share) {
                                   total[a] += share;
                                   if (a >= Dimensions) return;
                                   gained[node] -= share;
                                   gained[node + Cell::along(a)] += share;
                                 });
      if (!goes_on) break;
      cell += Cell(as_point(rest.step));
      path = rest.path;
    }
    add_charge(cell, path.to, -1);
    for (const auto& [node, left] : gained) RC_ASSERT(std::abs(left) < 1e-14);
    RC_ASSERT(norm(total - move) < 1e-14);
  });
}

TEST(Current, MovesTheChargeExactlyForEveryShape) {
  unroll<1, 4>([](auto order) {
    check_continuity<2, order>();
    check_continuity<3, order>();
  });
}

TEST(Beam, SolvesMaxwellsEquationsToItsOrder) {
  check_property(50, [] {
    const int dimensions = any_int(2, 3);
    const double angle = any_real(0, 7);
    const Point direction(std::cos(angle), std::sin(angle), 0);
    const Point polarization = 0.6 * Point(-direction[1], direction[0], 0) + Point(0, 0, 0.8);
    const Beam beam{dimensions, {}, direction, polarization, 1, 30, 300, 0, 1};
    Point place = any_real(-900, 900) * direction + any_point(-20, 20);
    if (dimensions == 2) place[2] = 0;
    const double time = dot(place, direction) + any_real(-20, 20);
    const auto slope = [&](int component, int axis) {
      const Point step = Point::from([&](int a) { return a == axis && a < dimensions ? 1e-3 : 0; });
      const double wait = axis == 3 ? 1e-3 : 0;
      return (beam.field(component, place + step, time + wait) - beam.field(component, place - step, time - wait)) /
             2e-3;
    };
    // Without the longitudinal fields, each would be off by up to 0.03.
    RC_ASSERT(std::abs(slope(0, 0) + slope(1, 1) + slope(2, 2)) < 5e-4);
    for (int c = 0; c < 3; ++c) {
      const int next = (c + 1) % 3;
      const int last = (c + 2) % 3;
      RC_ASSERT(std::abs(slope(c + 3, 3) + slope(last, next) - slope(next, last)) < 4e-3);
    }
  });
}

}  // namespace
}  // namespace meanfree::plasma
