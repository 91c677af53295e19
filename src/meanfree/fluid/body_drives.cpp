#include "meanfree/fluid/body_drives.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"

namespace meanfree::fluid {
namespace {

struct LinkAt {
  Index run;
  Index number;
  const WallLinks::Link& link;
  Cell cell;
  bool is_own;

  Point way() const { return Point(link_offset(link.q)); }
};

struct DriveFinder {
  const Settings& settings;
  const Model& model;
  const MaterialMap& map;
  const Drainage& drainage;
  const Layout& layout;
  const WallLinks& walls;
  FaceLinks& faces;
  std::vector<FaceLinks::Drive> drives;

  template <class Visit>
  void for_each_link(int material, const Visit& visit) const {
    for (const WallLinks::Patch& patch : walls.patches.all()) {
      const Run& run = layout.run(patch.run);
      for (Index i = patch.links.begin; patch.material == material && i < patch.links.end; ++i) {
        const WallLinks::Link& link = walls.links[i];
        visit(LinkAt{patch.run, i, link, map.grid().cell_at(run.x + link.x, run.row), map.partition().owns(run.row)});
      }
    }
  }

  void add_point(FaceFormula& formula, const LinkAt& at, double fraction) {
    drives.push_back(
        {at.run, at.number, static_cast<std::int32_t>(faces.push_formulas.size()), 0, std::ssize(formula.points)});
    formula.points.push_back(map.grid().position(Point(at.cell) + fraction * at.way()));
    formula.is_own.push_back(at.is_own ? 1 : 0);
  }

  void add_sliding(int material, const VectorFormula& velocity) {
    const Streaming streaming(settings);
    FaceLinks::PushFormula formula;
    for (const Formula& component : velocity) formula.terms.push_back({component, 1 / model.velocity_unit});
    for_each_link(material, [&](const LinkAt& at) {
      add_point(formula, at, find_wall(map, streaming, at.cell, at.link.q).value_or(WallHit{}).fraction);
      const Point push = at.link.weights.push_share() * moving_face_push(model.velocities, at.link.q) * at.way();
      for (int a = 0; a < 3; ++a) formula.terms[a].shares.push_back(push[a]);
    });
    std::erase_if(formula.terms, [](const FaceFormula::Term& term) { return term.formula.is_zero(); });
    if (!formula.points.empty()) faces.push_formulas.push_back(std::move(formula));
  }

  /// The links share the flow rate out, so that it is met exactly.
  void add_flow(int material, const Opening& opening) {
    FaceLinks::PushFormula formula;
    formula.crosses_face = true;
    std::vector<double> shares;
    ExactSum own;
    for_each_link(material, [&](const LinkAt& at) {
      const double inward = dot(at.way(), opening.disc.normal);
      if (inward >= 0 || !drainage.is_driven_by(opening.face, at.cell)) return;
      add_point(formula, at, 0.5);
      shares.push_back(moving_face_push(model.velocities, at.link.q) * inward *
                       opening.section.profile(formula.points.back()));
      if (at.is_own) own += shares.back();
    });
    const double total = map.partition().ranks().sum(own).value();
    if (total == 0 && map.partition().ranks().any(!is_empty(map.partition().own_cells()))) {
      throw InputError(fmt::format("{}: is too small for any flow to pass; use more cells", opening.origin));
    }
    formula.terms.push_back(
        {opening.flow_rate, model.clock.step / (map.grid().cell_volume() * total), std::move(shares)});
    if (!formula.points.empty()) faces.push_formulas.push_back(std::move(formula));
  }

  void add_pressure(int material, int boundary, std::vector<FaceLinks::OutletCell>& cells) {
    const Opening& opening = settings.opening(boundary);
    const Grid& grid = map.grid();
    FaceFormula excess{{{opening.face.pressure.formula, 1 / model.pressure_unit}}, model.excess_for(0)};
    const Index first = std::ssize(cells);
    for_each_link(material, [&](const LinkAt& at) {
      if (dot(at.way(), opening.disc.normal) >= 0) return;
      if (std::ssize(cells) == first || cells.back().run != at.run || cells.back().x != at.link.x) {
        cells.push_back({at.run, at.link.x, static_cast<std::int32_t>(faces.outlets.size()), std::ssize(cells)});
        const Point center = grid.center(at.cell);
        excess.points.push_back(center - opening.disc.height_of(center) * opening.disc.normal);
        excess.is_own.push_back(at.is_own ? 1 : 0);
      }
      drives.push_back({at.run, at.number, FaceLinks::Drive::outlet, opposite(at.link.q), cells.back().number});
    });
    const Index total = map.partition().ranks().sum<Index>(std::ranges::count(excess.is_own, 1));
    const double area = opening.section.area() * grid.spacing / grid.cell_volume();
    if (total > 0) faces.outlets.push_back({boundary, {first, std::ssize(cells)}, total, area, std::move(excess)});
  }
};

}  // namespace

std::vector<FaceLinks::Drive> find_drives(const Settings& settings, const Model& model, const MaterialMap& map,
                                          const Drainage& drainage, const Layout& layout, const WallLinks& walls,
                                          FaceLinks& faces, std::vector<FaceLinks::OutletCell>& outlet_cells) {
  DriveFinder finder{settings, model, map, drainage, layout, walls, faces};
  for (int material = 1; material <= std::ssize(map.bodies()); ++material) {
    const int boundary = settings.boundary_of(material);
    if (boundary < 0) {
      const VectorFormula& velocity = settings.surface_velocities[material - 1].formula;
      if (!is_zero(velocity)) finder.add_sliding(material, velocity);
    } else if (settings.boundary(boundary).kind == FaceKind::inlet) {
      finder.add_flow(material, settings.opening(boundary));
    } else {
      finder.add_pressure(material, boundary, outlet_cells);
    }
  }
  return std::move(finder.drives);
}

}  // namespace meanfree::fluid
