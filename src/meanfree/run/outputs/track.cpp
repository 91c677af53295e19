// The `track` output.
#include <fmt/format.h>

#include "meanfree/run/outputs/species.hpp"

namespace meanfree {
namespace {

/// The first rank gets so many ids at a time.
constexpr Index ids_at_once = 1 << 16;

class Track : public Output {
 public:
  Track(const std::vector<Species>& all, int dimensions, const Value& table) : axes_{0, dimensions} {
    const std::optional<Value> names = table.find("species");
    const std::optional<Value> ids = table.find("ids");
    if (all.empty()) table.fail("the case has no particles; add a [[tracer]], or remove this output");
    if (!names && !ids) table.fail("give the 'species' to track, or a list of 'ids'");
    species_ = names ? choose_species(all, *names) : all;
    std::ranges::sort(species_, {}, [](const Species& species) { return species.ids.begin; });
    if (!ids) return;
    for (const Value& id : ids->list()) {
      ids_.push_back(id.count(0));
      if (std::ranges::any_of(species_, [&](const Species& species) { return species.ids.contains(ids_.back()); }))
        continue;
      Words ranges;
      for (const Species& s : species_)
        ranges.push_back(fmt::format("{} to {} ({})", s.ids.begin, s.ids.end - 1, s.name));
      id.fail(fmt::format("no particle has the id {}; give {}", ids_.back(), alternatives(ranges)));
    }
    if (ids_.empty()) ids->fail("is empty; give an id");
  }

  Words columns() const override {
    Words names = {"id"};
    names.insert(names.end(), axis_names.begin(), axis_names.begin() + axes_.end);
    std::ranges::copy(component_names("velocity", axes_), std::back_inserter(names));
    return names;
  }

  void write(const Frame& frame) override {
    for (const Species& species : species_) {
      const std::vector<Row> own = own_rows(species.now());
      const Index at_once = ids_.empty() ? ids_at_once : species.ids.size();
      for (Index first = species.ids.begin; first < species.ids.end; first += at_once) {
        const auto from = [&](Index id) { return std::ranges::lower_bound(own, id, {}, &Row::id); };
        std::vector<Row> rows = frame.folder.ranks().gather_to_first(std::vector(from(first), from(first + at_once)));
        std::ranges::sort(rows, {}, &Row::id);
        std::vector<double> values;
        for (const Row& row : rows) {
          values.push_back(static_cast<double>(row.id));
          values.insert(values.end(), row.position.begin(), row.position.begin() + axes_.end);
          values.insert(values.end(), row.velocity.begin(), row.velocity.begin() + axes_.end);
        }
        frame.append(values);
      }
    }
  }

 private:
  struct Row {
    Index id;
    Point position;
    Point velocity;
  };

  /// By rising id.
  std::vector<Row> own_rows(const Species::State& state) const {
    std::vector<Row> rows;
    const auto add = [&](Range range) {
      const std::vector<Index> ids = state.particles.id.read(range);
      const std::vector<Point> positions = state.particles.position.read(range);
      const std::vector<Point> velocities = state.velocity.read(range);
      for (std::size_t i = 0; i < ids.size(); ++i) rows.push_back({ids[i], positions[i], velocities[i]});
    };
    if (ids_.empty()) {
      add({0, state.particles.owned()});
    } else {
      const Selection selection = state.particles.select(ids_);
      for (const Index i : selection.indices.read({0, selection.count})) add({i, i + 1});
    }
    std::ranges::sort(rows, {}, &Row::id);
    return rows;
  }

  Range axes_;
  std::vector<Species> species_;
  std::vector<Index> ids_;
};

}  // namespace

OutputKind track_output(const std::vector<Species>& all, int dimensions) {
  return {"track", {"species", "ids"}, [all, dimensions](const Value& table) {
            return std::make_unique<Track>(all, dimensions, table);
          }};
}

}  // namespace meanfree
