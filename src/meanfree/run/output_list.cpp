#include "meanfree/run/output_list.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace meanfree {

OutputList::OutputList(const Value& root, const std::vector<OutputKind>& kinds, const Clock& clock, const Words& taken)
    : clock_(clock) {
  for (const Value& table : root.tables("output")) {
    const OutputKind& kind =
        table.variant("kind", kinds, {"name", "every", "interval"}, {"flux", "histogram", "average_from"});
    const std::string name = table["name"].file_name();
    const auto clashes = [&](const std::string& other) {
      return lower_case(other) == lower_case(name) || other + ".csv" == name || name + ".csv" == other;
    };
    if (std::ranges::any_of(taken, clashes) || std::ranges::any_of(entries_, clashes, &Entry::name)) {
      table["name"].fail(fmt::format("'{}' is taken; choose another name", name));
    }
    entries_.push_back({name, table.origin(), Schedule(table, clock), kind.make(table)});
  }
}

Words OutputList::names() const {
  Words names;
  for (const Entry& entry : entries_) names.insert(names.end(), {entry.name, entry.name + ".csv"});
  return names;
}

void OutputList::save(CheckpointWriter& writer) const {
  // An output that this run lacks may be back in the next.
  std::map<std::string, Progress> all = restored_;
  for (const Entry& entry : entries_) {
    if (entry.table) entry.table->file().sync();
    all[entry.name] = {entry.written, entry.table ? entry.table->file().size() : 0};
  }
  std::string lines;
  for (const auto& [name, progress] : all)
    lines += fmt::format("{} {} {}\n", progress.written, progress.table_bytes, name);
  writer.put("outputs", lines);
}

void OutputList::restore(const CheckpointReader& checkpoint, Index step, const ResultFolder& folder) {
  std::istringstream lines(checkpoint.text("outputs"));
  std::string name;
  for (Progress progress; lines >> progress.written >> progress.table_bytes && std::getline(lines.ignore(), name);) {
    restored_[name] = progress;
  }
  for (Entry& entry : entries_) {
    Progress& progress = restored_[entry.name];
    entry.written = progress.written == step ? step : step - 1;
    const Words columns = entry.output->columns();
    const Path path = folder.path() / (entry.name + ".csv");
    if (!folder.ranks().is_first() || columns.empty() || !std::filesystem::exists(path)) progress.table_bytes = 0;
    if (progress.table_bytes == 0) continue;
    std::string header;
    std::getline(std::ifstream(path), header);
    if (header + "\n" != CsvTable::header(columns)) {
      throw InputError(fmt::format("{}: {} has other columns, so it cannot go on; give the output a new name",
                                   entry.origin, path.string()));
    }
    if (std::cmp_less(std::filesystem::file_size(path), progress.table_bytes)) {
      throw InputError(
          fmt::format("{}: has lost rows since {} was written; put them back, or move it away to start a new table",
                      path.string(), checkpoint.path().string()));
    }
  }
}

void OutputList::open(ResultFolder& folder, Device& device) {
  folder_ = &folder;
  device_ = &device;
  for (Entry& entry : entries_) {
    const Words columns = entry.output->columns();
    if (columns.empty() || !folder.ranks().is_first()) continue;
    entry.table =
        std::make_unique<CsvTable>(folder.add(entry.name + ".csv"), columns, restored_[entry.name].table_bytes);
  }
}

Index OutputList::plan_pause(Index now, Index latest) {
  Index pause = latest;
  for (Entry& entry : entries_) {
    const Index next = entry.schedule.next_after(now);
    if (next < pause && !entry.output->defer(next)) pause = next;
  }
  for (Entry& entry : entries_) {
    for (Index due = entry.schedule.next_after(now); due < pause; due = entry.schedule.next_after(due)) {
      entry.output->defer(due);
    }
    if (entry.schedule.next_after(now) == pause) entry.output->expect(pause);
    // A signal can make any pause the last step.
    entry.output->defer(pause);
  }
  return pause;
}

void OutputList::write(Entry& entry, Index step) const {
  device_->labelled("output " + entry.name,
                    [&] { entry.output->write({*folder_, entry.name, step, clock_.time(step), entry.table.get()}); });
  entry.written = step;
}

void OutputList::write_due(Index through) {
  for (Entry& entry : entries_) {
    while (entry.schedule.next_after(entry.written) <= through) write(entry, entry.schedule.next_after(entry.written));
  }
}

void OutputList::write_last(Index step) {
  for (Entry& entry : entries_) {
    if (entry.written < step) write(entry, step);
  }
}

void OutputList::write_failure(Index step) {
  write_due(step - 1);
  for (Entry& entry : entries_) {
    if (entry.output->shows_failure()) write(entry, step);
  }
}

}  // namespace meanfree
