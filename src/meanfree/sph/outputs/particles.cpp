// The `track` and `snapshot` outputs.
#include "meanfree/run/outputs/point_file.hpp"
#include "meanfree/run/outputs/where.hpp"
#include "meanfree/sph/outputs/outputs.hpp"

namespace meanfree::sph {

Words Source::species_names() const {
  const Settings& settings = problem.settings;
  Words names = {"liquid"};
  for (const Liquid& liquid : settings.liquids) {
    if (std::ranges::count(names, liquid.region.name) == 0) names.push_back(liquid.region.name);
  }
  return names;
}

std::vector<LiquidRow> Source::rows(std::span<const std::size_t> species, const std::vector<Index>& wanted) const {
  const Settings& settings = problem.settings;
  const State& state = engine().state;
  const Words names = species_names();
  std::vector<bool> is_shown;
  for (const Liquid& liquid : settings.liquids) {
    is_shown.push_back(
        std::ranges::any_of(species, [&](std::size_t i) { return i == 0 || names[i] == liquid.region.name; }));
  }
  std::vector<LiquidRow> rows;
  state.liquid.for_each_range_of(wanted, [&](Range range) {
    const std::vector<Index> ids = state.liquid.id.read(range);
    const std::vector<Point> positions = state.liquid.position.read(range);
    const std::vector<Point> velocities = state.velocity.read(range);
    const std::vector<float> excesses = state.excess.read(range);
    for (std::size_t i = 0; const std::int32_t liquid : state.source.read(range)) {
      if (is_shown[liquid])
        rows.push_back({{ids[i], settings.space.wrapped(positions[i]), velocities[i]},
                        static_cast<float>(excesses[i] * pressure_unit())});
      ++i;
    }
  });
  return rows;
}

namespace {

class Snapshot : public Output {
 public:
  Snapshot(const Source& source, const Value& table)
      : source_(source),
        species_{0},
        where_(table, source.problem.settings.space.dimensions,
               {"velocity_x", "velocity_y", "velocity_z", "id", "pressure"}) {
    if (const auto names = table.find("species")) species_ = pick_species(source.species_names(), *names, "liquid");
    // It always has these.
    if (table.find("fields")) pick_fields({{"velocity"}, {"pressure"}}, table);
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    std::vector<LiquidRow> rows = source_.rows(species_);
    where_.keep(rows, frame.time, [](const LiquidRow& row, int n) { return n < 7 ? row.quantity(n) : row.pressure; });
    PointFile<LiquidRow> file(source_.engine().state.domain, rows);
    file.add<Vec<float>>("velocity", [](const LiquidRow& row) { return Vec<float>(row.motion); });
    file.add<float>("pressure", &LiquidRow::pressure);
    file.write(frame.add_file("vtkhdf"), frame.time);
  }

 private:
  Source source_;
  std::vector<std::size_t> species_;
  Where where_;
};

}  // namespace

OutputKind track_output(const Source& source) {
  const Census& census = source.problem.census;
  std::vector<Trackable> kinds;
  for (const std::string& name : source.species_names()) {
    const auto rows = [source, species = kinds.size()](const std::vector<Index>& ids) {
      const std::vector<LiquidRow> all = source.rows({&species, 1}, ids);
      return std::vector<ParticleRow>(all.begin(), all.end());
    };
    kinds.push_back({name, {0, census.is_exact ? std::llround(census.liquid) : Index{1} << 53}, kinds.empty(), rows});
  }
  const int dimensions = source.problem.settings.space.dimensions;
  return meanfree::track_output(kinds, "liquid", dimensions, component_names("velocity", {0, dimensions}));
}

OutputKind snapshot_output(const Source& source) {
  return {"snapshot", {"fields", "species", "where"}, [source](const Value& table) {
            return std::make_unique<Snapshot>(source, table);
          }};
}

}  // namespace meanfree::sph
