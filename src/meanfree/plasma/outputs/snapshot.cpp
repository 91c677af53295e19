#include <numeric>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/io/openpmd.hpp"
#include "meanfree/plasma/outputs/outputs.hpp"

namespace meanfree::plasma {
namespace {

/// Of E, B, J, the charge and a density.
constexpr std::array<openpmd::Dimension, 5> field_dimensions = {
    {{1, 1, -3, -1}, {0, 1, -2, -1}, {-2, 0, 0, 1}, {-3, 0, 1, 1}, {-3, 0, 0, 0}}};

void write_reals(const SharedFile::Array& array, Index first, std::span<const double> values) {
  const Range range{first, first + std::ssize(values)};
  if (array.element_bytes == sizeof(double)) return array.write(range, values.data());
  array.write(range, std::vector<float>(values.begin(), values.end()).data());
}

class Snapshot : public Output {
 public:
  Snapshot(const Source& source, const Value& table)
      : source_(source),
        real_(source.problem.settings.is_double ? hdf5::Type::float64 : hdf5::Type::float32),
        where_(read_where(table, source.problem.settings.space.dimensions)) {
    if (const auto names = table.find("species"))
      species_ = pick_species(source.species_names(), *names, species_table);
    if (const auto given = table.find("centered")) is_centered_ = given->boolean();
    if (const auto given = table.find("plane")) {
      if (source.problem.settings.space.dimensions == 3) given->fail("names the axes of a 2D case; remove it");
      if (given->choice({"xy", "xz"}) == 1) {
        axes_ = {"x", "z", "y"};
        signs_[2] = -1;
      }
    }
    Where::require_species(table, !species_.empty());
    if (species_.empty() || table.find("fields")) fields_ = pick_fields(source.fields(), table);
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    openpmd::File file(frame.folder.ranks(), frame.add_file("h5"), frame.step, frame.time, source_.problem.clock.step);
    for (const FieldPick& field : fields_) {
      for (Index c = 0; c < field.components(); ++c) write_mesh(file, field.field, first_quantity(field) + c);
    }
    for (const std::size_t kind : species_) write_species(file, static_cast<Index>(kind));
    file.close();
  }

 private:
  void write_mesh(openpmd::File& file, std::size_t field, Index quantity) const {
    const Readings& readings = source_.readings();
    const Space space = readings.layout.present();
    const bool is_current = quantity >= first_of_j && quantity < charge_density;
    const SharedFile::Array array =
        file.add_mesh(source_.fields()[field].name, quantity < charge_density ? axes_[quantity % 3] : "",
                      field_dimensions[std::min<std::size_t>(field, 4)], space, axes_,
                      is_centered_ ? Point::all(0.5) : stagger_of(readings.layout, quantity),
                      is_current ? -0.5 * source_.problem.clock.step : 0, real_);
    const CellBox all = box_up_to(space.cells);
    std::vector<double> turned;
    readings.fields->read(quantity, is_centered_, [&](const CellBox& box, std::span<const double> values) {
      if (quantity < charge_density && signs_[quantity % 3] < 0) {
        turned.resize(values.size());
        std::ranges::transform(values, turned.begin(), std::negate());
        values = turned;
      }
      for_each_stretch(box, all, [&](const Cell& start, Index length) {
        write_reals(array, place_in(all, start), values.subspan(place_in(box, start), length));
      });
    });
  }

  void write_species(openpmd::File& file, Index kind) const {
    const Species& species = source_.problem.settings.species[kind];
    const int dimensions = source_.problem.settings.space.dimensions;
    ParticleReadings& particles = *source_.readings().particles;
    Index own_count = where_.takes_all() ? particles.tally(kind, false).own_count : 0;
    if (!where_.takes_all())
      particles.read(kind, where_, [&](std::span<const ParticleRow> rows) { own_count += std::ssize(rows); });
    const Index count = source_.problem.ranks.sum(own_count);
    const std::string& name = species.name;

    using Pick = std::function<double(const ParticleRow&)>;
    std::vector<std::pair<SharedFile::Array, Pick>> columns;
    for (int a = 0; a < dimensions; ++a) {
      columns.emplace_back(file.add_values({name, "position", {1}}, axes_[a], count, hdf5::Type::float64),
                           [a](const ParticleRow& row) { return row.position[a]; });
      file.add_constant({name, "positionOffset", {1}}, axes_[a], count, 0);
    }
    for (int a = 0; a < 3; ++a) {
      columns.emplace_back(
          file.add_values({name, "momentum", {1, 1, -1}, 1}, axes_[a], count, real_, species.mass * si::light_speed),
          [a, sign = signs_[a]](const ParticleRow& row) { return sign * row.motion[a]; });
    }
    columns.emplace_back(file.add_values({name, "weighting", {}, 1}, "", count, hdf5::Type::float64),
                         &ParticleRow::weight);
    file.add_constant({name, "charge", {0, 0, 1, 1}, 1}, "", count, species.charge);
    file.add_constant({name, "mass", {0, 1}, 1}, "", count, species.mass);
    const SharedFile::Array id_array = file.add_values({name, "id"}, "", count, hdf5::Type::uint64);

    Index next = source_.problem.ranks.place(own_count).begin;
    std::vector<double> values;
    particles.read(kind, where_, [&](std::span<const ParticleRow> rows) {
      values.resize(rows.size());
      for (const auto& [array, pick] : columns) {
        std::ranges::transform(rows, values.begin(), pick);
        write_reals(array, next, values);
      }
      std::vector<Index> ids(rows.size());
      std::ranges::transform(rows, ids.begin(), &ParticleRow::id);
      id_array.write({next, next + std::ssize(rows)}, ids.data());
      next += std::ssize(rows);
    });
  }

  Source source_;
  hdf5::Type real_;
  Where where_;
  bool is_centered_ = false;
  Words axes_ = {"x", "y", "z"};
  Point signs_ = Point::all(1);  ///< They keep the renamed axes right-handed.
  std::vector<FieldPick> fields_;
  std::vector<std::size_t> species_;
};

}  // namespace

OutputKind snapshot_output(const Source& source) {
  return {"snapshot", {"fields", "species", "where", "centered", "plane"}, [source](const Value& table) {
            return std::make_unique<Snapshot>(source, table);
          }};
}

}  // namespace meanfree::plasma
