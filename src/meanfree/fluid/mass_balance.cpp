#include "meanfree/fluid/mass_balance.hpp"

namespace meanfree::fluid {

MassBalance::MassBalance(const Problem& problem)
    : ranks_(problem.ranks()),
      links_(problem.drainage.compartments().count()),
      settled_(links_.size()),
      own_(links_.size()) {
  for (const WallLinks::Patch& patch : problem.walls.patches.all()) {
    const bool counts =
        problem.drainage.is_balanced(patch.compartment) && problem.partition().owns(problem.layout.run(patch.run).row);
    links_[patch.compartment] += counts ? patch.links.size() : 0;
  }
  ranks_.sum_each(links_);
  // A compartment owes what two rounds take, and a link of a sound run takes far less than 1/64 in a step.
  const auto most_links = static_cast<double>(std::ranges::max(links_));
  if (most_links > 0) scale_ = fixed_point_scale(2 * round_steps * most_links / 64);
}

void MassBalance::end_round() {
  ranks_.sum_each(own_);
  for (std::size_t i = 0; i < own_.size(); ++i) settled_[i] += std::exchange(own_[i], 0);
}

void MassBalance::save(CheckpointWriter& writer) const {
  std::vector<std::uint64_t> pending = own_;
  ranks_.sum_each(pending);
  writer.put("fluid.settled_gains", settled_);
  writer.put("fluid.pending_gains", pending);
}

void MassBalance::restore(const CheckpointReader& reader) {
  settled_ = reader.get<std::uint64_t>("fluid.settled_gains", std::ssize(links_));
  if (ranks_.is_first()) own_ = reader.get<std::uint64_t>("fluid.pending_gains", std::ssize(links_));
}

}  // namespace meanfree::fluid
