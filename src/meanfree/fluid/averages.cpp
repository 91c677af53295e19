#include "meanfree/fluid/averages.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/run/physics_record.hpp"

namespace meanfree::fluid {

Averages::Mean Averages::read_mean(const Value& output, Index interval) const {
  const Value given = output["average_from"];
  if (given.number() < 0) given.fail("is negative; give a time from 0 on");
  const auto first = static_cast<Index>(std::min(std::round(given.number() / problem_.model.clock.step), 1e18));
  return {fmt::format("fluid.mean_{}", first), given.origin(), first, interval};
}

Averages::Row Averages::of_row(const Value& output, Row row, bool of_loads) {
  if (!output.find("average_from")) return row;
  const Mean wanted = read_mean(output, of_loads ? 1 : round_steps);
  MeanRow& mean = rows_.emplace_back(MeanRow{wanted, std::move(row)});
  mean.key += fmt::format("_{:016x}", hash_meaning(output, {"every", "interval"}));
  return [&mean](Index step) {
    if (mean.count(step) == 0) return mean.row(step);
    std::vector<double> values = std::prev(mean.sums.upper_bound(step))->second;
    for (double& value : values) value /= static_cast<double>(mean.count(step));
    return values;
  };
}

FlowSource Averages::of_flow(const Value& output, FlowSource present) {
  if (!output.find("average_from")) return present;
  const Mean wanted = read_mean(output, round_steps);
  const auto found = std::ranges::find(fields_, wanted.first, &Mean::first);
  MeanField& mean = found != fields_.end() ? *found : fields_.emplace_back(MeanField{wanted});
  return {[this, &mean, present](std::span<const RowRequest> requests) {
            mean.sums ? mean.sums->read(requests, mean.count(step_)) : present.read(requests);
          },
          [&mean, present](Index depth) { mean.sums ? mean.sums->reach() : present.reach(depth); }};
}

bool Averages::want_loads(Index step) const {
  return std::ranges::any_of(rows_, [&](const Mean& mean) { return mean.interval == 1 && step > mean.first; });
}

void Averages::include(Range steps, Engine& engine) {
  step_ = steps.end - 1;
  for (MeanRow& mean : rows_) {
    for (Index step = round_up(std::max(steps.begin, mean.first + 1), mean.interval); step <= step_;
         step += mean.interval) {
      std::vector<double> sums = mean.row(step);
      if (!mean.sums.empty()) std::ranges::transform(sums, mean.sums.rbegin()->second, sums.begin(), std::plus());
      mean.sums[step] = std::move(sums);
    }
  }
  for (MeanField& mean : fields_) {
    if (step_ <= mean.first || step_ % mean.interval != 0) continue;
    (mean.sums ? *mean.sums : mean.sums.emplace(problem_)).add(engine);
  }
}

void Averages::forget_before(Index step) {
  for (MeanRow& mean : rows_) {
    if (mean.count(step) > 0) mean.sums.erase(mean.sums.begin(), std::prev(mean.sums.upper_bound(step)));
  }
}

void Averages::save(CheckpointWriter& writer) const {
  for (const MeanRow& mean : rows_) {
    if (!mean.sums.empty()) writer.put(mean.key, mean.sums.rbegin()->second);
  }
  for (const MeanField& mean : fields_) {
    if (mean.sums) mean.sums->save(writer, mean.key);
  }
}

void Averages::restore(const CheckpointReader& reader, Index step) {
  step_ = step;
  const auto has_begun = [&](const Mean& mean) {
    if (mean.count(step) == 0 || reader.has(mean.key)) return mean.count(step) > 0;
    throw InputError(fmt::format("{}: {} is already at {}, and holds no such mean; give that time or a later one",
                                 mean.origin, reader.path().string(), problem_.model.clock.label(step, 12)));
  };
  for (MeanRow& mean : rows_) {
    if (has_begun(mean)) mean.sums[step] = reader.get<double>(mean.key);
  }
  for (MeanField& mean : fields_) {
    if (has_begun(mean)) mean.sums.emplace(problem_).restore(reader, mean.key);
  }
}

}  // namespace meanfree::fluid
