#include "meanfree/plasma/self_field.hpp"

#include <fmt/format.h>

#include <numeric>

#include "meanfree/base/error.hpp"
#include "meanfree/grid/grid.hpp"

namespace meanfree::plasma {
namespace {

/// The field is off by about the terms β_a β_b that it lacks.
constexpr double largest_cross_term = 0.05;

/// Of 1 / γ², and of a charge over the highest.
constexpr double least_contraction = 1e-12;
constexpr double least_charge = 1e-14;

}  // namespace

SelfField::SelfField(const Problem& problem, const Species& species, std::vector<Charge> charges) : problem_(problem) {
  const Layout& layout = problem.layout;
  const int dimensions = layout.space.dimensions;
  double highest = 0;
  for (const Charge& charge : charges) highest = std::max(highest, std::abs(charge.density));
  highest = problem.ranks.max(highest);
  std::erase_if(charges, [&](const Charge& charge) { return std::abs(charge.density) <= least_charge * highest; });
  charges = problem.ranks.gather_to_all(charges);
  if (charges.empty()) return;
  std::ranges::sort(charges, {}, &Charge::node);
  charge_.box = box_of(charges[0].node);
  for (const Charge& charge : charges) charge_.box = joined(charge_.box, box_of(charge.node));
  charge_.values.resize(volume(charge_.box));
  for (const Charge& charge : charges) charge_.values[place_in(charge_.box, charge.node)] = charge.density;

  find_velocity(species, charges);
  for (int a = 0; a < 3; ++a) {
    const auto is_grounded = [&](bool upper) {
      return problem.settings.faces[face_of(a, upper)] == FaceKind::conductor;
    };
    axes_[a] = {std::pow(problem.units.courant[a], 2) * std::max(1 - velocity_[a] * velocity_[a], least_contraction),
                layout.live()[a],
                a >= dimensions || layout.space.periodic[a],
                {is_grounded(false), is_grounded(true)}};
    const auto rank = [&](int b) { return std::pair(std::abs(velocity_[b]), axes_[b].cells.size()); };
    if (a < dimensions && rank(a) > rank(line_)) line_ = a;
  }
  if (axes_[(line_ + 1) % 3].is_periodic && axes_[(line_ + 2) % 3].is_periodic) find_even_field();
}

void SelfField::find_velocity(const Species& species, const std::vector<Charge>& charges) {
  std::vector<Point> places;
  for (const Charge& charge : charges) places.push_back(problem_.layout.position(Point(charge.node)));
  double total = 0;
  for (std::size_t i = 0;
       const Point& u : vectors_at(species, "u", species.u, places, problem_.layout.space.dimensions)) {
    velocity_ += (charges[i].density / std::sqrt(1 + dot(u, u))) * u;
    total += charges[i++].density;
  }
  velocity_ /= total;
  for (int a = 0; a < 3; ++a) {
    if (std::abs(velocity_[a] * velocity_[(a + 1) % 3]) <= largest_cross_term) continue;
    throw InputError(
        fmt::format("{}.self_field: needs a fast bunch to move nearly along an axis, and its v/c is {}; turn the case "
                    "so that it does",
                    species.origin, format_point(velocity_, 3)));
  }
}

/// Gauss's law leaves a constant open. Nothing is ahead of a bunch that moves, as nothing is in the cells that a window
/// brings in. Between two conductors, or around a period, the voltage is 0.
void SelfField::find_even_field() {
  const PoissonAxis& axis = axes_[line_];
  const auto plane_nodes =
      static_cast<double>(axes_[(line_ + 1) % 3].cells.size() * axes_[(line_ + 2) % 3].cells.size());
  even_field_.resize(axis.cells.size());
  for_each_cell(charge_.box, [&](const Cell& node) {
    even_field_[node[line_] - axis.cells.begin] += charge_[node] / plane_nodes / problem_.units.courant[line_];
  });
  const auto mean = [&] {
    return std::accumulate(even_field_.begin(), even_field_.end(), 0.0) / static_cast<double>(even_field_.size());
  };
  const auto lower_by = [&](double amount) {
    for (double& value : even_field_) value -= amount;
  };
  if (axis.is_periodic) lower_by(mean());
  std::partial_sum(even_field_.begin(), even_field_.end(), even_field_.begin());
  const auto [lower, upper] = axis.is_grounded;
  const double upward = lower != upper ? (lower ? 1 : -1) : velocity_[line_];
  lower_by(axis.is_periodic || (lower && upper) ? mean()
                                                : (upward > 0   ? 1
                                                   : upward < 0 ? 0
                                                                : 0.5) *
                                                      even_field_.back());
}

void SelfField::evaluate(const CellBox& cells,
                         const std::function<void(int, const std::vector<double>&)>& visit) const {
  if (charge_.values.empty()) return;
  const Point& courant = problem_.units.courant;
  const auto step = [&](int a) { return Cell::along(a, courant[a] > 0 ? 1 : 0); };
  const NodeValues potential =
      solve_poisson(axes_, line_, charge_, joined(cells, moved(cells, step(0) + step(1) + step(2))));
  const auto rise = [&](const Cell& node, int a) { return potential[node + step(a)] - potential[node]; };
  const auto electric = [&](const Cell& node, int a) {
    const Index place = std::min(node[a] - axes_[a].cells.begin, std::ssize(even_field_) - 1);
    const double even = a == line_ && !even_field_.empty() ? even_field_[place] : 0;
    return courant[a] > 0 ? even - axes_[a].weight / courant[a] * rise(node, a) : 0;
  };
  // The derivative along a of A_b.
  const auto slope = [&](const Cell& node, int a, int b) {
    return 0.5 * courant[a] * velocity_[b] * (rise(node, a) + rise(node + step(b), a));
  };
  std::vector<double> values;
  for (int c = 0; c < field_components; ++c) {
    values.clear();
    const int next = (c + 1) % 3;
    const int last = (c + 2) % 3;
    for_each_cell(cells, [&](const Cell& node) {
      values.push_back(c < 3 ? electric(node, c) : slope(node, next, last) - slope(node, last, next));
    });
    visit(c, values);
  }
}

}  // namespace meanfree::plasma
