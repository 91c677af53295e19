// Holds the in-place, packed and time-skewed engine to a plain solver with two arrays.
#include "meanfree/fluid/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "meanfree/device/cpu/back_end.hpp"
#include "meanfree/fluid/physics/cumulant.hpp"
#include "meanfree/fluid/physics/trt.hpp"
#include "support/property.hpp"

namespace meanfree::fluid {
namespace {

template <class L>
class PlainSolver {
 public:
  explicit PlainSolver(const Problem& problem) : problem_(problem), streaming_(problem.settings), f_(grid().count()) {
    for (Index cell = 0; cell < grid().count(); ++cell) {
      const double excess = problem.model.excess_for(
          problem.settings.initial_pressure.value_or(Given<Formula>{}).formula(grid().center(grid().cell_at(cell))));
      for (int q = 0; q < L::size; ++q) f_[cell][q] = weight(L::size, q) * excess;
    }
  }

  void step() {
    Relaxation<double> fluid = problem_.model.relaxation;
    fluid.density = fluid.inverse_density = fluid.next_density = 1;
    std::vector<Populations<L, double>> next = f_;
    for_each_cell(grid().all(), [&](const Cell& cell) {
      if (problem_.map.material(cell) != 0) return;
      Populations<L, double>& f = next[grid().number_of(cell)];
      for (int q = 1; q < L::size; ++q) f[opposite(q)] = arriving(cell, q);
      f[0] += stopped_pushes(cell);
      Trt::collide<L, Terms{}>(f, fluid, {});
    });
    f_ = next;
  }

  const Populations<L, double>& at(const Cell& cell) const { return f_[grid().number_of(cell)]; }

 private:
  const Grid& grid() const { return problem_.settings.grid; }

  /// What comes in against velocity q.
  double arriving(const Cell& cell, int q) const {
    const double out = at(cell)[q];
    if (const auto wall = find_wall(problem_.map, streaming_, cell, q)) {
      const double twice = 2 * wall->fraction;
      if (twice >= 1) return (out + (twice - 1) * at(cell)[opposite(q)]) / twice;
      if (find_wall(problem_.map, streaming_, cell, opposite(q))) return out;
      return twice * out + (1 - twice) * arriving(cell, opposite(q));
    }
    const Landing landing = streaming_.land(cell, q);
    if (landing.face < 0) return at(landing.cell)[opposite(landing.q)];
    return out + push(landing.face, q);
  }

  double push(int face, int q) const {
    double along = 0;
    for (int a = 0; a < 3; ++a) along += velocity(q, a) * problem_.settings.faces[face].velocity.formula[a]();
    return -6 * weight(L::size, q) * along / problem_.model.velocity_unit;
  }

  double stopped_pushes(const Cell& cell) const {
    double sum = 0;
    for (int q = 1; q < L::size; ++q) {
      const int face = streaming_.land(cell, q).face;
      if (face >= 0 && find_wall(problem_.map, streaming_, cell, q)) sum += push(face, q);
    }
    return sum;
  }

  const Problem& problem_;
  Streaming streaming_;
  std::vector<Populations<L, double>> f_;
};

Words any_case(int dimensions, int velocities) {
  std::vector<int> cells = {any_int(1, 70), any_int(4, dimensions == 2 ? 120 : 16), any_int(1, 14)};
  cells.resize(dimensions);
  Words settings = {
      fmt::format("domain={{size=[{0}], cells=[{0}]}}", fmt::join(cells, ",")), "time={steps=1, step=0.1}",
      fmt::format("fluid={{viscosity=0.3, density=1, precision='float64', collision='bgk', lattice='D{}Q{}'}}",
                  dimensions, velocities),
      fmt::format("initial.pressure=sin(x + 2 * y + 3 * {})", dimensions == 2 ? "0" : "z")};
  for (int a = 0; a < dimensions; ++a) {
    const bool periodic = any_int(0, 2) == 0;
    std::vector<double> sliding(dimensions, 0.3);
    sliding[a] = 0;
    const Words kinds = {"wall", "slip", fmt::format("{{kind='wall', velocity=[{}]}}", fmt::join(sliding, ","))};
    for (const char* end : {"min", "max"}) {
      settings.push_back(
          fmt::format("boundary.{}_{}={}", axis_names[a], end, periodic ? "periodic" : kinds[any_int(0, 2)]));
    }
  }
  // A wavy floor, under which whole runs are solid, and a thin sheet.
  settings.push_back(fmt::format("body.0={{shape='formula', inside='y - 0.6 - {} * sin(x / {})^2'}}",
                                 any_real(0, cells[1] - 2), any_real(2, 25)));
  settings.push_back(fmt::format("body.1={{shape='formula', inside='abs(y - {} * x - 2.2) - 0.01'}}", any_real(0, 2)));
  return settings;
}

template <class L>
void check_against_plain_solver(int trials) {
  check_property(trials, [] {
    const Case settings({}, {}, any_case(L::dimensions, L::size));
    cpu::set_threads(any_int(1, 4));
    Cpu device;
    const Problem problem(settings.root(), {device.info()});
    const std::unique_ptr<Engine> engine = make_engine(problem, device);
    PlainSolver<L> plain(problem);
    const int steps = any_int(1, round_steps);
    Engine::Loads none;
    engine->advance_to(steps, none, false);
    for (int step = 0; step < steps; ++step) plain.step();

    double error = 0;
    for_each_cell(problem.settings.grid.all(), [&](const Cell& cell) {
      if (problem.map.material(cell) != 0) return;
      CellState state{};
      engine->read(std::array{RowRequest{problem.settings.grid.row_of(cell), {cell[0], cell[0] + 1}, &state}});
      error = std::max(std::abs(state.excess - excess_density<L>(plain.at(cell))), error);
      for (int a = 0; a < L::dimensions; ++a) {
        error = std::max(std::abs(state.velocity[a] - momentum<L>(plain.at(cell))[a]), error);
      }
    });
    // The engine keeps its interpolation weights in float32.
    RC_ASSERT(error < 1e-8);
  });
}

TEST(Engine, EqualsAPlainSolverOnD2Q9) { check_against_plain_solver<D2Q9>(60); }
TEST(Engine, EqualsAPlainSolverOnD3Q19) { check_against_plain_solver<D3Q19>(25); }
TEST(Engine, EqualsAPlainSolverOnD3Q27) { check_against_plain_solver<D3Q27>(25); }

TEST(Problem, TakesAtMost90BytesPerCellOr50In16Bits) {
  for (const int edge : {160, 173, 177, 192, 256}) {
    for (const auto& [precision, limit] : {std::pair{"float32", 90}, std::pair{"float16", 50}}) {
      const Case settings(
          {}, {},
          {"domain.size=[1,1,1]", fmt::format("domain.cells=[{0},{0},{0}]", edge), "time.steps=1", "boundary.all=wall",
           fmt::format("fluid={{viscosity=1, density=1, precision='{}'}}", precision)});
      EXPECT_LE(Problem(settings.root()).memory_bytes(cpu::describe()) / std::pow(edge, 3), limit)
          << edge << " " << precision;
    }
  }
}

}  // namespace
}  // namespace meanfree::fluid
