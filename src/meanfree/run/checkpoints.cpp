#include "meanfree/run/checkpoints.hpp"

#include "meanfree/run/physics_record.hpp"

namespace meanfree {

Checkpoints::Checkpoints(const Value& root, const Ranks& ranks)
    : physics_(ranks.is_first() ? record_physics(root) : "") {
  const std::optional<Value> table = root.find("checkpoint");
  if (!table) return;
  has_table_ = true;
  table->allow({"every", "minutes"});
  if (const auto every = table->find("every")) {
    every_ = every->count(1);
    minutes_ = Box::infinity;
  }
  if (const auto minutes = table->find("minutes")) minutes_ = minutes->positive();
}

std::unique_ptr<CheckpointReader> Checkpoints::find(const Value& root, const Ranks& ranks, const Path& folder) {
  const Path path = folder / checkpoint_file;
  // Only a file that is surely absent lets a run start again, since that clears the folder.
  std::error_code ignored;
  if (!ranks.any(std::filesystem::symlink_status(path, ignored).type() != std::filesystem::file_type::not_found))
    return {};
  auto checkpoint = std::make_unique<CheckpointReader>(ranks, path);
  ranks.together([&] {
    if (ranks.is_first()) require_same_physics(root, checkpoint->text("case"), path);
  });
  return checkpoint;
}

void Checkpoints::write(ResultFolder& folder, Solver& solver, const OutputList& outputs) {
  if (written_ == solver.step()) return;
  solver.verify();
  // The folder's list needs them once.
  const auto path_of = [&](const char* name) { return written_ < 0 ? folder.add(name) : folder.path() / name; };
  CheckpointWriter writer(folder.ranks(), path_of(checkpoint_draft));
  writer.put("case", physics_);
  writer.put("step", std::array{solver.step()});
  writer.put("time", std::array{solver.clock().time(solver.step())});
  outputs.save(writer);
  solver.save(writer);
  writer.finish(path_of(checkpoint_file));
  written_ = solver.step();
  since_last_ = {};
}

}  // namespace meanfree
