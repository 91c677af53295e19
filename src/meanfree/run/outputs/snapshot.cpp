// The `snapshot` output.
#include "meanfree/io/vtkhdf.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree {
namespace {

class Snapshot : public Output {
 public:
  Snapshot(const GridFields& source, const Value& table)
      : grid_(source.map.grid()),
        fields_(choose_fields(source, table)),
        real_(source.double_precision ? hdf5::Type::float64 : hdf5::Type::float32) {}

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    VtkImage image(frame.add_file("vtkhdf"), grid_, frame.time);
    for (const FieldChoice& choice : fields_) {
      const GridField& field = choice.field;
      const hdf5::Type type = choice.is_material ? hdf5::Type::int32 : real_;
      image.add(field.name, static_cast<int>(field.components()), type, [&](const CellBox& box) {
        // Solids hold 0, since NaN would spread through a viewer's interpolation and streamlines.
        std::vector<double> values = field.read(box);
        for (double& value : values) value = std::isnan(value) ? 0 : value;
        return values;
      });
    }
  }

 private:
  Grid grid_;
  std::vector<FieldChoice> fields_;
  hdf5::Type real_;
};

}  // namespace

OutputKind snapshot_output(const GridFields& source) {
  return {"snapshot", {"fields"}, [source](const Value& table) { return std::make_unique<Snapshot>(source, table); }};
}

}  // namespace meanfree
