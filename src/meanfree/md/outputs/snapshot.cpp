#include <fmt/format.h>
#include <fmt/ranges.h>

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/io/elements.hpp"
#include "meanfree/md/outputs/outputs.hpp"
#include "meanfree/run/outputs/field_names.hpp"
#include "meanfree/run/outputs/track.hpp"
#include "meanfree/run/outputs/where.hpp"

namespace meanfree::md {
namespace {

/// A frame of extended XYZ, with numbers that read back exactly.
class Snapshot : public Output {
 public:
  Snapshot(const Source& source, const Value& table)
      : source_(source),
        species_(source.pick(table)),
        where_(table, source.problem.system.box.dimensions, {"velocity_x", "velocity_y", "velocity_z", "id", "type"}) {
    // It always has these.
    if (table.find("fields")) pick_fields({{"velocity"}, {"position"}, {"type"}, {"id"}}, table);
    for (const std::string& name : source.problem.system.elements) {
      const Element* element = find_element(name);
      symbols_.emplace_back(element != nullptr ? element->symbol : "X");
    }
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    const Ranks& ranks = frame.folder.ranks();
    std::vector<AtomRow> own = source_.rows(species_);
    where_.keep(own, frame.time, [](const AtomRow& row, int n) {
      return n < 7 ? ParticleRow{row.id, row.position, row.velocity}.quantity(n) : row.type + 1;
    });
    const Index count = ranks.sum(std::ssize(own));
    std::optional<OutputFile> file;
    if (ranks.is_first()) file.emplace(frame.add_file("xyz")).write(header(frame, count));
    for_each_in_id_order(ranks, std::move(own), [&](const std::vector<AtomRow>& rows) {
      const std::vector<char> text =
          cpu::parallel_collect<char>(std::ssize(rows), 1 << 12, [&](Range some, std::vector<char>& lines) {
            fmt::memory_buffer buffer;
            for (const auto& [id, type, x, v] : std::span(rows).subspan(some.begin, some.size())) {
              const double mass = source_.problem.system.masses[type];
              // ASE takes its velocities from these alone.
              const Vec<float> p(mass / source_.problem.units.speed_from_ase * v);
              fmt::format_to(std::back_inserter(buffer), "{} {} {} {} {} {} {} {} {} {} {} {} {}\n", symbols_[type],
                             x[0], x[1], x[2], v[0], v[1], v[2], p[0], p[1], p[2], mass, type + 1, id);
            }
            lines.assign(buffer.begin(), buffer.end());
          });
      if (file) file->write({text.data(), text.size()});
    });
  }

 private:
  std::string header(const Frame& frame, Index count) const {
    const SimulationBox& box = source_.problem.system.box;
    const auto flag = [&](int a) { return box.periodic[a] ? 'T' : 'F'; };
    return fmt::format(
        "{}\nLattice=\"{} {} {}\" Origin=\"{}\" "
        "Properties=species:S:1:pos:R:3:velocity:R:3:momenta:R:3:masses:R:1:type:I:1:id:I:1 "
        "pbc=\"{} {} {}\" step={} time={} units={} dimensions={}\n",
        count, fmt::join(box.edges[0], " "), fmt::join(box.edges[1], " "), fmt::join(box.edges[2], " "),
        fmt::join(box.origin, " "), flag(0), flag(1), flag(2), frame.step, frame.time, source_.problem.units.name,
        box.dimensions);
  }

  Source source_;
  std::vector<std::size_t> species_;
  Where where_;
  Words symbols_;
};

}  // namespace

OutputKind snapshot_output(const Source& source) {
  return {"snapshot", {"fields", "species", "where"}, [source](const Value& table) {
            return std::make_unique<Snapshot>(source, table);
          }};
}

}  // namespace meanfree::md
