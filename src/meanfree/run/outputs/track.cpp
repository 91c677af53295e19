#include "meanfree/run/outputs/track.hpp"

#include <fmt/format.h>

namespace meanfree {
namespace {

std::string has_no_particles(std::string_view table, std::string_view what) {
  return fmt::format("the case has no particles; add a [[{}]], or remove {}", table, what);
}

class Track : public Output {
 public:
  Track(const std::vector<Trackable>& all, std::string_view source, int dimensions, Words motion, const Value& table)
      : dimensions_(dimensions), motion_(std::move(motion)) {
    const std::optional<Value> names = table.find("species");
    const std::optional<Value> ids = table.find("ids");
    if (all.empty()) table.fail(has_no_particles(source, "this output"));
    if (!names && !ids) table.fail("give the 'species' to track, or a list of 'ids'");
    if (names) {
      Words known;
      for (const Trackable& species : all) known.push_back(species.name);
      for (const std::size_t i : pick_species(known, *names, source)) species_.push_back(all[i]);
    } else {
      std::ranges::copy_if(all, std::back_inserter(species_), &Trackable::is_default);
    }
    std::ranges::stable_sort(species_, {}, [](const Trackable& species) { return species.ids.begin; });
    shares_ids_ = species_.size() > 1 && species_[1].ids.begin < species_[0].ids.end;
    if (ids) read_ids(*ids);
  }

  Words columns() const override {
    Words names = {"id"};
    names.insert(names.end(), axis_names.begin(), axis_names.begin() + dimensions_);
    names.insert(names.end(), motion_.begin(), motion_.end());
    if (shares_ids_) names.emplace_back("species");
    return names;
  }

  void write(const Frame& frame) override {
    for (std::size_t number = 0; number < species_.size(); ++number) {
      for_each_in_id_order(frame.folder.ranks(), species_[number].rows(ids_),
                           [&](const std::vector<ParticleRow>& rows) { append(frame, rows, number); });
    }
  }

 private:
  void read_ids(const Value& ids) {
    for (const Value& id : ids.list()) {
      ids_.push_back(id.count(0));
      if (std::ranges::any_of(species_, [&](const Trackable& species) { return species.ids.contains(ids_.back()); }))
        continue;
      Words ranges;
      for (const Trackable& s : species_)
        ranges.push_back(fmt::format("{} to {} ({})", s.ids.begin, s.ids.end - 1, s.name));
      id.fail(fmt::format("no particle has the id {}; give {}", ids_.back(), alternatives(ranges)));
    }
    if (ids_.empty()) ids.fail("is empty; give an id");
    std::ranges::sort(ids_);
  }

  void append(const Frame& frame, const std::vector<ParticleRow>& rows, std::size_t species) const {
    std::vector<double> values;
    for (const ParticleRow& row : rows) {
      values.push_back(static_cast<double>(row.id));
      values.insert(values.end(), row.position.begin(), row.position.begin() + dimensions_);
      values.insert(values.end(), row.motion.begin(), row.motion.begin() + std::ssize(motion_));
      if (shares_ids_) values.push_back(static_cast<double>(species));
    }
    frame.append(values);
  }

  int dimensions_;
  Words motion_;
  std::vector<Trackable> species_;
  bool shares_ids_ = false;
  std::vector<Index> ids_;
};

}  // namespace

OutputKind track_output(const std::vector<Trackable>& all, std::string_view table, int dimensions,
                        const Words& motion) {
  return {"track", {"species", "ids"}, [=](const Value& output) {
            return std::make_unique<Track>(all, table, dimensions, motion, output);
          }};
}

std::vector<std::size_t> pick_species(const Words& known, const Value& names, std::string_view table) {
  if (known.empty()) names.fail(has_no_particles(table, "this"));
  std::vector<std::size_t> picks;
  for (const Value& name : names.one_or_many()) {
    const std::size_t pick = name.choice(known);
    if (std::ranges::count(picks, pick) > 0) name.fail("repeats an earlier species; remove it");
    picks.push_back(pick);
  }
  if (picks.empty()) names.fail("is empty; name a species");
  return picks;
}

}  // namespace meanfree
