#include "meanfree/fluid/access.hpp"

#include <fmt/format.h>

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree::fluid {
namespace {

using Amend = std::function<CellState(const Cell& cell, const CellState& before)>;

/// Moves the populations of a row's record from one equilibrium to another, and so keeps their stress.
template <class L, class Stored>
void amend_row(const Problem& problem, const RowRequest& row, double density, const Amend& amend, Stored* record) {
  const auto equilibrium = [&](const CellState& state) {
    return populations_with<L>(density, [&](int i) {
      return i == 0 ? state.excess : i <= 3 ? state.velocity[i - 1] : 0;
    });
  };
  problem.map.for_each_fluid_span(row.row, [&](Range span) {
    for (Index x = span.begin; x < span.end; ++x) {
      const auto before = equilibrium(row.states[x]);
      const auto after = equilibrium(amend(problem.map.grid().cell_at(x, row.row), row.states[x]));
      for (int q = 0; q < L::size; ++q) {
        Stored& value = record[q * span.size() + x - span.begin];
        value = Stored(static_cast<ComputedAs<Stored>>(ComputedAs<Stored>(value) + (after[q] - before[q])));
      }
    }
    record += L::size * span.size();
  });
}

class FluidAccess final : public Access {
 public:
  FluidAccess(FluidSolver& solver, const GridFields& fields, Tracers& tracers)
      : solver_(solver), problem_(solver.problem()), fields_(fields), tracers_(tracers) {}

 private:
  FieldShape shape_of(const GridField& field) const {
    return {problem_.settings.grid.given_space(), field.components(), field.axes.size() > 1};
  }

  Array field(const Value& name) override {
    const GridField field = choose_field(fields_, name).field;
    const FieldShape shape = shape_of(field);
    fields_.reach(field.margin);
    return shape.gather(problem_.ranks(), [&](std::span<double> all) {
      for_each_slab(problem_.partition().own_cells(), 1 << 18, [&](const CellBox& slab) {
        const std::vector<double> values = field.read(slab);
        // In the order of the result, which is the larger by far.
        cpu::parallel_for(slab[0].size(), [&](Index i) {
          for (Cell cell(slab[0].begin + i, slab[1].begin, 0); cell[1] < slab[1].end; ++cell[1]) {
            for (cell[2] = slab[2].begin; cell[2] < slab[2].end; ++cell[2]) {
              const double* own = &values[place_in(slab, cell) * shape.components];
              for (Index c = 0; c < shape.components; ++c) all[shape.place(cell, c)] = std::isnan(own[c]) ? 0 : own[c];
            }
          }
        });
      });
    });
  }

  void set_field(const Value& name, const Array& given) override {
    const bool is_pressure = name.choice({"velocity", "pressure"}) == 1;
    const FieldShape shape = shape_of(choose_field(fields_, name).field);
    require_fit(name, name.text(), given, shape.shape);
    const Model& model = problem_.model;
    const Settings& settings = problem_.settings;
    const Amend amend = [&](const Cell& cell, CellState state) {
      const double* own = &given.values[shape.place(cell, 0)];
      if (is_pressure)
        state.excess = model.excess_for(*own - settings.hydrostatic_pressure(settings.grid.center(cell)));
      for (Index a = 0; a < shape.components && !is_pressure; ++a) state.velocity[a] = own[a] / model.velocity_unit;
      return state;
    };
    if (!is_pressure) require_slow(name, amend);
    const double density = model.density_at(solver_.step());
    solver_.amend([&](const RowRequest& row, std::byte* record) {
      with_lattice(model.velocities, [&]<class L>(L) {
        const auto as = [&]<class Stored>(Stored) {
          amend_row<L>(problem_, row, density, amend, reinterpret_cast<Stored*>(record));
        };
        settings.precision == Precision::float16   ? as(Half())
        : settings.precision == Precision::float32 ? as(0.0F)
                                                   : as(0.0);
      });
    });
  }

  void require_slow(const Value& name, const Amend& amend) const {
    double fastest = 0;
    for (const Index row : problem_.partition().own_rows()) {
      problem_.map.for_each_fluid_span(row, [&](Range span) {
        for (Cell cell = problem_.map.grid().cell_at(span.begin, row); cell[0] < span.end; ++cell[0]) {
          fastest = std::max(fastest, norm(amend(cell, {}).velocity));
        }
      });
    }
    fastest = problem_.ranks().max(fastest);
    if (fastest <= largest_mach * sound_speed) return;
    name.fail(
        fmt::format("reaches {:.4g} m/s, which is too fast for the time step; set fluid.speed to that in the case",
                    fastest * problem_.model.velocity_unit));
  }

  std::size_t pick(const Value& name) const {
    Words names;
    for (const Species& species : fields_.species) names.push_back(species.name);
    return pick_species(names, name, "tracer")[0];
  }

  Arrays particles(const Value& name) override {
    const int dimensions = problem_.settings.grid.dimensions;
    ParticleTable table({{"position", dimensions}, {"velocity", dimensions}});
    for (const ParticleRow& row : fields_.species[pick(name)].rows()) table.add(row.id, {row.position, row.motion});
    return table.gather(problem_.ranks());
  }

  void set_particles(const Value& name, const Arrays& given) override {
    const ParticleEdit edit(name, particles(name), given, {"position", "velocity"});
    const Space space = problem_.settings.grid.given_space();
    edit.require_inside([&](const Point& point) { return space.holds(space.wrapped(point)); });
    tracers_.apply(pick(name), edit);
  }

  FluidSolver& solver_;
  const Problem& problem_;
  const GridFields& fields_;
  Tracers& tracers_;
};

}  // namespace

std::unique_ptr<Access> make_access(FluidSolver& solver, const GridFields& fields, Tracers& tracers) {
  return std::make_unique<FluidAccess>(solver, fields, tracers);
}

}  // namespace meanfree::fluid
