// The `snapshot` output.
#include "meanfree/run/outputs/grid_fields.hpp"
#include "meanfree/run/outputs/point_file.hpp"
#include "meanfree/run/outputs/where.hpp"

namespace meanfree {
namespace {

class Snapshot : public Output {
 public:
  Snapshot(const GridFields& source, const Value& table)
      : source_(source), where_(table, source.map.grid().dimensions, {"velocity_x", "velocity_y", "velocity_z", "id"}) {
    if (const auto names = table.find("species")) species_ = choose_species(source.species, *names);
    Where::require_species(table, !species_.empty());
    if (species_.empty() || table.find("fields")) fields_ = choose_fields(source, table);
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    if (!fields_.empty()) write_fields(frame);
    for (const Species& species : species_) {
      std::vector<ParticleRow> rows = species.rows();
      where_.keep(rows, frame.time, std::mem_fn(&ParticleRow::quantity));
      PointFile<ParticleRow> file(species.now().particles.domain(), rows);
      file.add<Point>("velocity", &ParticleRow::motion);
      file.write(frame.add_file("vtkhdf", species.name), frame.time);
    }
  }

 private:
  void write_fields(const Frame& frame) const {
    const hdf5::Type real = source_.double_precision ? hdf5::Type::float64 : hdf5::Type::float32;
    std::vector<ImageArray> arrays;
    for (const auto& [field, is_material] : fields_) {
      arrays.push_back({field.name, field.components(), is_material ? hdf5::Type::int32 : real,
                        [&field = field](const CellBox& box) {
                          // Solids hold 0, since NaN would spread through a viewer's interpolation and streamlines.
                          std::vector<double> values = field.read(box);
                          for (double& value : values) value = std::isnan(value) ? 0 : value;
                          return values;
                        }});
    }
    const Partition& partition = source_.map.partition();
    source_.reach(margin_of(fields_));
    write_vtk(frame.add_file("vtkhdf"), frame.time, partition.ranks(), partition.grid().space(), partition.own_cells(),
              arrays);
  }

  GridFields source_;
  Where where_;
  std::vector<FieldChoice> fields_;
  std::vector<Species> species_;
};

}  // namespace

OutputKind snapshot_output(const GridFields& source) {
  return {"snapshot", {"fields", "species", "where"}, [source](const Value& table) {
            return std::make_unique<Snapshot>(source, table);
          }};
}

}  // namespace meanfree
