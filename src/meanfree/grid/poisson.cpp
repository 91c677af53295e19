#include "meanfree/grid/poisson.hpp"

#include <numbers>
#include <span>
#include <utility>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree {
namespace {

constexpr Index modes_at_once = 16;

/// The orthonormal modes of the second difference along an axis: sines from a grounded end, and else Hartley's, which
/// in free space change their sign from one period to the next.
class Modes {
 public:
  /// `free_period` is in nodes.
  Modes(const PoissonAxis& axis, Index free_period)
      : weight_(axis.weight), has_ground_(axis.is_grounded[0] || axis.is_grounded[1]) {
    const bool is_closed = axis.is_periodic || (axis.is_grounded[0] && axis.is_grounded[1]);
    const Index length = is_closed ? axis.cells.size() : free_period;
    origin_ = axis.is_grounded[1] ? axis.cells.end : axis.cells.begin;
    count_ = has_ground_ ? length - 1 : length;
    step_ = (has_ground_ ? 1 : 2) * std::numbers::pi / static_cast<double>(length);
    first_ = has_ground_ ? 1 : axis.is_periodic ? 0 : 0.5;
    size_ = std::sqrt(2 / static_cast<double>(length));
  }

  Index count() const { return count_; }
  double eigenvalue(Index mode) const { return 4 * weight_ * std::pow(std::sin(0.5 * wave_number(mode)), 2); }

  /// At these nodes, for one mode after another.
  std::vector<double> table(Range modes, Range nodes) const {
    std::vector<double> values;
    for (Index mode = modes.begin; mode < modes.end; ++mode) {
      for (Index node = nodes.begin; node < nodes.end; ++node) {
        const double phase = wave_number(mode) * static_cast<double>(node - origin_);
        values.push_back(size_ * std::sin(has_ground_ ? phase : phase + std::numbers::pi / 4));
      }
    }
    return values;
  }

 private:
  double wave_number(Index mode) const { return step_ * (static_cast<double>(mode) + first_); }

  double weight_;
  bool has_ground_;
  Index origin_;
  Index count_;
  double step_;
  double first_;
  double size_;
};

/// So that the images lie on a square lattice, where their fields nearly cancel. A single row of them must be further.
Index free_period(const PoissonAxis& axis, const PoissonAxis& other) {
  const auto nodes = static_cast<double>(axis.cells.size());
  if (other.weight == 0) return 8 * axis.cells.size();
  const double as_wide = static_cast<double>(other.cells.size()) * std::sqrt(axis.weight / other.weight);
  const bool is_other_free = !other.is_periodic && !other.is_grounded[0] && !other.is_grounded[1];
  return std::llround((is_other_free ? 2 : 4) * std::clamp(as_wide, nodes, 3 * nodes));
}

/// Turns a mode's source into its potential, at the nodes from two before the lower end to two past the upper one. The
/// potential of a point falls by a fixed factor from node to node, so it is a sweep up and one down.
void solve_line(const PoissonAxis& axis, double eigenvalue, std::vector<double>& line, std::vector<double>& rising) {
  if (eigenvalue == 0) return line.assign(line.size(), 0);
  const double half = eigenvalue / (2 * axis.weight);
  const double root = std::sqrt(half * (2 + half));
  const double fall = 1 / (1 + half + root);
  const auto fallen = [fall](double value) { return std::abs(value) < 1e-200 ? 0 : fall * value; };
  const Index size = std::ssize(line);
  double sum = 0;
  for (Index i = 0; i < size; ++i) rising[i] = sum = fallen(sum) + line[i];
  sum = 0;
  for (Index i = size - 1; i >= 0; --i) {
    const double own = line[i];
    line[i] = rising[i] + sum;
    sum = fallen(sum + own);
  }

  // The images that the ends call for, as they are at each end.
  const double lower = line[2];
  const double upper = line[size - 3];
  const double across = std::pow(fall, size - 5);
  std::array<double, 2> images{};
  if (axis.is_periodic) {
    images = {upper / (1 - across), lower / (1 - across)};
  } else if (axis.is_grounded[0] && axis.is_grounded[1]) {
    images = {(across * upper - lower) / (1 - across * across), (across * lower - upper) / (1 - across * across)};
  } else {
    images = {axis.is_grounded[0] ? -lower : 0, axis.is_grounded[1] ? -upper : 0};
  }
  for (Index i = 2; i < size - 2; ++i) {
    line[i] += std::exchange(images[0], fallen(images[0]));
    line[size - 1 - i] += std::exchange(images[1], fallen(images[1]));
  }
  for (Index i = 0; i < 2; ++i) {
    const Index below = 1 - i;
    const Index above = size - 2 + i;
    if (axis.is_periodic) {
      line[below] = line[below + size - 5];
      line[above] = line[above - (size - 5)];
    }
    if (axis.is_grounded[0]) line[below] = -line[4 - below];
    if (axis.is_grounded[1]) line[above] = -line[2 * (size - 3) - above];
  }
  for (double& value : line) value /= 2 * axis.weight * root;
}

void add_multiple(double factor, const double* from, std::span<double> to) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

/// With the axes counted on from this one.
NodeValues turned(const NodeValues& given, int first) {
  const auto turn = [first]<class T>(T all) {
    std::ranges::rotate(all, all.begin() + first);
    return all;
  };
  NodeValues result{turn(given.box), std::vector<double>(given.values.size())};
  for_each_cell(given.box, [&](const Cell& node) { result.values[place_in(result.box, turn(node))] = given[node]; });
  return result;
}

/// The line is along the first axis.
NodeValues solve_along_first(const std::array<PoissonAxis, 3>& axes, const NodeValues& source, const CellBox& box) {
  // The modes along the outer axis come a few at a time. In 2D, the inner one is that which is ignored.
  const int outer = axes[2].weight == 0 ? 1 : 2;
  const int inner = 3 - outer;
  const Modes outer_modes(axes[outer], free_period(axes[outer], axes[inner]));
  const Modes inner_modes(axes[inner], free_period(axes[inner], axes[outer]));
  const std::vector<double> inner_from = inner_modes.table({0, inner_modes.count()}, source.box[inner]);
  const std::vector<double> inner_to = inner_modes.table({0, inner_modes.count()}, box[inner]);
  const Cell from = sizes_of(source.box);
  const Cell to = sizes_of(box);
  const Index first_node = axes[0].cells.begin - 2;

  NodeValues potential{box, std::vector<double>(volume(box))};
  for (Index first = 0; first < outer_modes.count(); first += modes_at_once) {
    const Range modes{first, std::min(first + modes_at_once, outer_modes.count())};
    const std::vector<double> outer_from = outer_modes.table(modes, source.box[outer]);
    const std::vector<double> outer_to = outer_modes.table(modes, box[outer]);
    std::vector<std::vector<double>> planes(modes.size());
    cpu::parallel_for(modes.size(), [&](Index m) {
      std::vector<double> plane(from[0] * from[inner]);
      for (Index j = 0; j < from[outer]; ++j) {
        add_multiple(outer_from[m * from[outer] + j], &source.values[j * plane.size()], plane);
      }
      planes[m].resize(to[0] * to[inner]);
      std::vector<double> line;
      std::vector<double> spare(axes[0].cells.size() + 5);
      for (Index n = 0; n < inner_modes.count(); ++n) {
        line.assign(spare.size(), 0);
        for (Index j = 0; j < from[inner]; ++j) {
          add_multiple(inner_from[n * from[inner] + j], &plane[j * from[0]],
                       std::span(line).subspan(source.box[0].begin - first_node, from[0]));
        }
        solve_line(axes[0], outer_modes.eigenvalue(first + m) + inner_modes.eigenvalue(n), line, spare);
        for (Index j = 0; j < to[inner]; ++j) {
          add_multiple(inner_to[n * to[inner] + j], &line[box[0].begin - first_node],
                       std::span(planes[m]).subspan(j * to[0], to[0]));
        }
      }
    });
    cpu::parallel_ranges(to[inner] * to[outer], 16, [&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        for (Index m = 0; m < modes.size(); ++m) {
          add_multiple(outer_to[m * to[outer] + row / to[inner]], &planes[m][row % to[inner] * to[0]],
                       std::span(potential.values).subspan(row * to[0], to[0]));
        }
      }
    });
  }
  return potential;
}

}  // namespace

NodeValues solve_poisson(const std::array<PoissonAxis, 3>& axes, int line, const NodeValues& source,
                         const CellBox& box) {
  const auto axis = [line](int a) { return (line + a) % 3; };
  return turned(solve_along_first({axes[axis(0)], axes[axis(1)], axes[axis(2)]}, turned(source, line),
                                  {box[axis(0)], box[axis(1)], box[axis(2)]}),
                (3 - line) % 3);
}

}  // namespace meanfree
