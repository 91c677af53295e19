#include "meanfree/fluid/tables.hpp"

#include <fmt/format.h>

#include "meanfree/fluid/flux.hpp"
#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

template <class T, class Part>
void append(std::vector<T>& whole, const Part& part, Range range) {
  whole.insert(whole.end(), part.begin() + range.begin, part.begin() + range.end);
}

/// An output with one row for each step, which may be a mean.
class Table : public Output {
 protected:
  Table(FluidSolver& solver, const Value& table, bool of_loads = false)
      : solver_(solver), shown_(solver.averages().of_row(table, [this](Index step) { return row(step); }, of_loads)) {}

  virtual std::vector<double> row(Index step) const = 0;
  void write(const Frame& frame) override { frame.append(shown_(frame.step)); }

  FluidSolver& solver_;

 private:
  Averages::Row shown_;
};

class Totals : public Table {
 public:
  Totals(FluidSolver& solver, const Value& table)
      : Table(solver, table), axes_{0, solver.problem().settings.grid.dimensions} {}

  void expect(Index step) override { solver_.survey_at(step); }

 private:
  Words columns() const override {
    Words names = {"mass", "kinetic_energy", "max_speed"};
    append(names, component_names("mean_velocity", axes_), axes_);
    return names;
  }

  std::vector<double> row(Index /*step*/) const override {
    const Problem& problem = solver_.problem();
    const Survey sums = solver_.engine().survey();
    const double unit = problem.model.velocity_unit;
    const double cell_mass = problem.settings.density * problem.settings.grid.cell_volume();
    std::vector<double> row = {
        cell_mass * (static_cast<double>(problem.map.fluid_cells()) + sums.excess),
        0.5 * cell_mass * unit * unit * sums.speed_squared,
        unit * std::sqrt(std::isnan(sums.speed_squared) ? sums.speed_squared : sums.largest_speed_squared)};
    append(row, (unit / static_cast<double>(solver_.cells())) * sums.velocity, axes_);
    return row;
  }

  Range axes_;
};

class Force : public Table {
 public:
  Force(FluidSolver& solver, const Value& table)
      : Table(solver, table, true),
        grid_(solver.problem().settings.grid),
        force_axes_{0, grid_.dimensions},
        torque_axes_{grid_.dimensions == 2 ? 2 : 0, 3} {
    const Problem& problem = solver.problem();
    body_ = pick_body(problem.bodies(), table["body"]);
    if (const auto given = table.find("about")) about_ = given->point(grid_.dimensions);

    add_resting_load(problem);
  }

  bool defer(Index step) override {
    solver_.record_loads(step);
    return true;
  }

 private:
  /// The lattice leaves out the reference and the hydrostatic pressure. This is their push on the wetted surface.
  void add_resting_load(const Problem& problem) {
    const Model& model = problem.model;
    if (model.reference_pressure == 0 && problem.settings.hydrostatic_gradient == Point{}) return;
    const Streaming streaming(problem.settings);
    LoadSum sum;
    for (const WallLinks::Patch& patch : problem.walls.patches.all()) {
      const Run& run = problem.layout.run(patch.run);
      if (patch.material != body_ + 1 || !problem.partition().owns(run.row)) continue;
      for (Index i = patch.links.begin; i < patch.links.end; ++i) {
        const WallLinks::Link& link = problem.walls.links[i];
        const Cell cell = grid_.cell_at(run.x + link.x, run.row);
        const Point way(link_offset(link.q));
        const double fraction = find_wall(problem.map, streaming, cell, link.q).value_or(WallHit{}).fraction;
        const double pressure = model.reference_pressure +
                                problem.settings.hydrostatic_pressure(grid_.position(Point(cell) + fraction * way));
        const Point force = (2 * weight(model.velocities, link.q) * pressure / model.pressure_unit) * way;
        sum.include({force, cross(Point(cell), force)});
      }
    }
    resting_ = problem.ranks().sum(sum).value();
  }

  Words columns() const override {
    Words names = component_names("force", force_axes_);
    append(names, component_names("torque", torque_axes_), {0, torque_axes_.size()});
    return names;
  }

  std::vector<double> row(Index step) const override {
    const Load& load = solver_.loads(step)[body_];
    const double unit = 3 * solver_.problem().model.pressure_unit * grid_.cell_volume() / grid_.spacing;
    const Point force = unit * (load.force + resting_.force);
    const Point torque =
        (unit * grid_.spacing) * (load.moment + resting_.moment) + cross(grid_.center({}) - about_, force);
    std::vector<double> row;
    append(row, force, force_axes_);
    append(row, torque, torque_axes_);
    return row;
  }

  const Grid& grid_;
  Range force_axes_;
  Range torque_axes_;
  Index body_ = 0;
  Point about_;
  Load resting_;
};

class FluxTable : public Table {
 public:
  FluxTable(FluidSolver& solver, const Value& table) : Table(solver, table), flux_(solver.problem(), table) {}

 private:
  Words columns() const override { return {"flow_rate", "mean_pressure"}; }
  std::vector<double> row(Index /*step*/) const override { return flux_.measure(solver_.engine()); }

  Flux flux_;
};

template <class Kind>
OutputKind kind_of(FluidSolver& solver, std::string name, Words keys) {
  keys.emplace_back("average_from");
  return {std::move(name), std::move(keys),
          [&solver](const Value& table) { return std::make_unique<Kind>(solver, table); }};
}

}  // namespace

OutputKind totals_output(FluidSolver& solver) { return kind_of<Totals>(solver, "totals", {}); }
OutputKind force_output(FluidSolver& solver) { return kind_of<Force>(solver, "force", {"body", "about"}); }
OutputKind flux_output(FluidSolver& solver) {
  return kind_of<FluxTable>(solver, "flux", {"center", "normal", "radius"});
}

}  // namespace meanfree::fluid
