#include "meanfree/run/checkpoints.hpp"

#include "meanfree/run/physics_record.hpp"
#include "meanfree/run/summary.hpp"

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
  if (!ranks.any(std::filesystem::symlink_status(path, ignored).type() != std::filesystem::file_type::not_found)) {
    if (const Path record = folder / finished_case_file; ranks.is_first() && std::filesystem::exists(record, ignored)) {
      require_same_physics(root, read_file(record, std::numeric_limits<std::size_t>::max()), folder / summary_file);
    }
    return {};
  }
  auto checkpoint = std::make_unique<CheckpointReader>(ranks, path);
  ranks.together([&] {
    if (ranks.is_first()) require_same_physics(root, checkpoint->text("case"), path);
  });
  return checkpoint;
}

void Checkpoints::finish(ResultFolder& folder, Solver& solver, const OutputList& outputs, Index first_step) {
  if (first_step > 0 && solver.step() == first_step) return;
  if (has_table_ || first_step > 0 || written_ >= 0) return write(folder, solver, outputs);
  if (folder.ranks().is_first()) write_file(folder.add(finished_case_file), physics_);
}

void Checkpoints::write(ResultFolder& folder, Solver& solver, const OutputList& outputs) {
  if (written_ == solver.step()) return;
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
