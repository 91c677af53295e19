#include <fmt/format.h>

#include <numbers>

#include "meanfree/device/back_ends.hpp"
#include "meanfree/md/kernels.hpp"
#include "meanfree/md/outputs/outputs.hpp"
#include "meanfree/pairs/neighbourhood.hpp"

namespace meanfree::md {
namespace {

/// The radial distribution of one moment.
class Rdf : public Output {
 public:
  Rdf(const Source& source, const Value& table) : source_(source), bins_(table["bins"].count(1, most_distance_bins)) {
    const Value range = table["range"];
    const std::vector<Value> given = range.one_or_many();
    const std::vector<Value> ends = given.size() == 1 ? given[0].one_or_many() : range.list(2);
    if (ends.empty() || ends.size() > 2) range.fail("give the largest distance, or the least and the largest");
    lower_ = ends.size() == 2 ? ends[0].number() : 0;
    upper_ = ends.back().positive();
    if (lower_ < 0 || lower_ >= upper_) range.fail("is empty; give distances that rise from 0 on");
    const Problem& problem = source.problem;
    if (const double held = problem.held_atoms(upper_);
        held > std::max(1e7, 30 * problem.held_atoms(0)) || held > 1e5 * problem.held_atoms(0)) {
      range.fail(fmt::format("reaches {:.3g} atoms and their images; give about half the box at most", held));
    }
  }

  Words columns() const override { return {"r", "g"}; }

  void write(const Frame& frame) override {
    const Problem& problem = source_.problem;
    const std::vector<Index> counts = count();
    const auto atoms = static_cast<double>(problem.system.count);
    const auto volume_within = [&](double bin) {
      const double r = radius(bin);
      return std::numbers::pi * r * r * (problem.system.box.dimensions == 3 ? 4 * r / 3 : 1);
    };
    std::vector<double> rows;
    for (double bin = 0; const Index count : counts) {
      const double ideal =
          atoms * std::max(atoms - 1, 1.0) / problem.system.box.volume * (volume_within(bin + 1) - volume_within(bin));
      rows.insert(rows.end(), {radius(bin++ + 0.5), static_cast<double>(count) / ideal});
    }
    frame.append(rows);
  }

 private:
  double radius(double bin) const { return std::lerp(lower_, upper_, bin / static_cast<double>(bins_)); }

  /// Among a copy of the atoms, whose ghosts reach as far as the range.
  std::vector<Index> count() const {
    Atoms& atoms = source_.engine().atoms;
    Device& device = atoms.domain.device();
    Particles<double> copy(atoms.domain, "copy of the atoms");
    copy.assign(atoms.set);
    copy.get_ghosts(upper_);
    pairs::Reach reach = source_.problem.reach;
    reach.cutoff *= std::max(1.001 * upper_ / reach.listed(), 1.0);
    pairs::Cloud<double> cloud(device, {atoms.domain.space(), reach});
    cloud.sort(pairs::points_of<double>(copy));
    Buffer<Index> bins(device, "bins", std::vector<Index>(bins_));
    visit_back_end(device, [&](auto& on) { count_pairs(on, cloud, lower_, upper_, bins); });
    std::vector<Index> counts = bins.read(bins.all());
    source_.problem.ranks.sum_each(counts);
    return counts;
  }

  Source source_;
  Index bins_;
  double lower_;
  double upper_;
};

}  // namespace

OutputKind rdf_output(const Source& source) {
  return {"rdf", {"range", "bins"}, [source](const Value& table) { return std::make_unique<Rdf>(source, table); }};
}

}  // namespace meanfree::md
