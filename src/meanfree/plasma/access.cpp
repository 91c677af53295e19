#include "meanfree/plasma/access.hpp"

#include <fmt/format.h>

#include <numeric>

#include "meanfree/plasma/outputs/outputs.hpp"

namespace meanfree::plasma {
namespace {

class PlasmaAccess final : public Access {
 public:
  PlasmaAccess(const Problem& problem, Engine& engine)
      : problem_(problem), engine_(engine), source_{problem, [&engine]() -> Readings& { return engine.readings(); }} {}

 private:
  FieldShape shape_of(const FieldPick& pick) const {
    return {problem_.settings.space, pick.components(), !pick.axes.empty()};
  }

  Array field(const Value& name) override {
    const FieldPick pick = pick_field(source_.fields(), name);
    const FieldShape shape = shape_of(pick);
    return shape.gather(problem_.ranks, [&](std::span<double> all) {
      for (Index c = 0; c < pick.components(); ++c) {
        engine_.readings().fields->read(
            first_quantity(pick) + c, false, [&](const CellBox& box, std::span<const double> values) {
              for_each_cell(box, [&](const Cell& cell) { all[shape.place(cell, c)] = values[place_in(box, cell)]; });
            });
      }
    });
  }

  void set_field(const Value& name, const Array& given) override {
    const FieldPick pick = pick_field(source_.fields(), name);
    if (first_quantity(pick) >= first_of_j) name.fail("follows from the particles; set E, B or those");
    const FieldShape shape = shape_of(pick);
    require_fit(name, pick.name, given, shape.shape);
    for (Index c = 0; c < pick.components(); ++c) {
      const auto component = static_cast<int>(first_quantity(pick) + c);
      const double unit = problem_.units.of_field(component);
      engine_.set_field(component, [&](const Cell& cell) { return given.values[shape.place(cell, c)] / unit; });
    }
  }

  Index pick(const Value& name) const {
    return static_cast<Index>(pick_species(source_.species_names(), name, species_table)[0]);
  }

  Arrays particles(const Value& name) override {
    ParticleTable table({{"position", problem_.settings.space.dimensions}, {"u", 3}, {"weight", 0}});
    const Index kind = pick(name);
    engine_.readings().particles->read(kind, std::span<const Index>(), [&](std::span<const ParticleRow> rows) {
      for (const ParticleRow& row : rows) table.add(row.id, {row.position, row.motion, Point::all(row.weight)});
    });
    return table.gather(problem_.ranks);
  }

  /// They may be more or fewer than before. Then all but the ids must be given.
  void set_particles(const Value& name, const Arrays& given) override {
    Arrays all = particles(name);
    const Index count =
        given.empty() || given.begin()->second.shape.empty() ? all["id"].shape[0] : given.begin()->second.shape[0];
    if (count != all["id"].shape[0]) {
      all["id"] = {{count}, std::vector<double>(count)};
      std::iota(all["id"].values.begin(), all["id"].values.end(), 0);
    }
    for (const auto& [key, array] : given) {
      if (!all.contains(key)) name.fail(fmt::format("they have no '{}'; give id, position, u or weight", key));
      std::vector<Index> shape = all[key].shape;
      shape[0] = count;
      require_fit(name, key, array, shape);
      all[key] = array;
    }
    for (const auto& [key, array] : all) {
      if (array.shape[0] != count) name.fail(fmt::format("their count changes; give '{}' too", key));
    }
    std::vector<double> ids = all["id"].values;
    std::ranges::sort(ids);
    const auto is_id = [](double id) { return id >= 0 && id <= 0x1p53 && id == std::floor(id); };
    if (std::ranges::adjacent_find(ids) != ids.end() || !std::ranges::all_of(ids, is_id)) {
      name.fail("ids must be different whole numbers from 0 on; mend them, or leave 'id' out");
    }
    std::vector<ParticleRow> rows;
    for (Index i = 0; i < count; ++i) {
      rows.push_back({static_cast<Index>(all["id"].values[i]), row_of(all["position"], i), row_of(all["u"], i),
                      all["weight"].values[i]});
    }
    require_sound(name, engine_.readings().layout.present(), rows);
    engine_.set_particles(pick(name), rows);
  }

  const Problem& problem_;
  Engine& engine_;
  Source source_;
};

}  // namespace

std::unique_ptr<Access> make_access(const Problem& problem, Engine& engine) {
  return std::make_unique<PlasmaAccess>(problem, engine);
}

}  // namespace meanfree::plasma
