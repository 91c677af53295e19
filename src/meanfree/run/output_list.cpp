#include "meanfree/run/output_list.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "meanfree/base/error.hpp"
#include "meanfree/run/physics_record.hpp"

namespace meanfree {
namespace {

/// Of what stands just before a place in a file. It shows whether anything was put in or taken out before that place.
std::uint64_t hash_before(const Path& path, Index place) {
  std::string bytes(std::min<Index>(place, 4096), '\0');
  std::ifstream(path, std::ios::binary).seekg(place - std::ssize(bytes)).read(bytes.data(), std::ssize(bytes));
  return hash_text(bytes);
}

}  // namespace

OutputList::OutputList(const Value& root, const std::vector<OutputKind>& kinds, const Clock& clock, const Words& taken)
    : clock_(clock) {
  for (const Value& table : root.tables("output")) {
    const OutputKind& kind = table.variant("kind", kinds, {"name", "every", "interval"});
    const std::string name = table["name"].file_name();
    const auto clashes = [&](const std::string& other) {
      return lower_case(other) == lower_case(name) || other + ".csv" == name || name + ".csv" == other;
    };
    if (std::ranges::any_of(taken, clashes) || std::ranges::any_of(entries_, clashes, &Entry::name)) {
      table["name"].fail(fmt::format("'{}' is taken; choose another name", name));
    }
    const Schedule schedule(table, clock);
    std::unique_ptr<Output> output = kind.make(table);
    entries_.push_back(
        {{name, kind.name}, table.origin(), hash_meaning(table, {"every", "interval"}), schedule, std::move(output)});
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
    all[entry.name] = {entry.written};
    if (!entry.table) continue;
    entry.table->file().sync();
    const Index size = entry.table->file().size();
    all[entry.name] = {entry.written, size, entry.meaning, hash_before(folder_->path() / (entry.name + ".csv"), size)};
  }
  std::string lines;
  for (const auto& [name, progress] : all) {
    lines += fmt::format("{} {} {} {} {}\n", progress.written, progress.table_bytes, progress.meaning,
                         progress.table_end, name);
  }
  writer.put("outputs", lines);
}

void OutputList::restore(const CheckpointReader& checkpoint, Index step, const ResultFolder& folder) {
  std::istringstream lines(checkpoint.text("outputs"));
  std::string name;
  for (Progress progress; lines >> progress.written >> progress.table_bytes >> progress.meaning >> progress.table_end &&
                          std::getline(lines.ignore(), name);) {
    restored_[name] = progress;
  }
  for (Entry& entry : entries_) {
    Progress& progress = restored_[entry.name];
    entry.written = progress.written == step ? step : step - 1;
    const Words columns = entry.output->columns();
    const Path path = folder.path() / (entry.name + ".csv");
    if (!folder.ranks().is_first() || columns.empty() || !std::filesystem::exists(path)) {
      progress.table_bytes = 0;
      continue;
    }
    if (progress.table_bytes == 0) {
      if (std::ranges::count(folder.listed_files(), path.filename().string()) > 0) continue;
      throw InputError(fmt::format("{}: would replace {}, which no run has written; rename one of them", entry.origin,
                                   path.string()));
    }
    if (progress.meaning != entry.meaning) {
      throw InputError(
          fmt::format("{}: has changed, so its rows would not fit those in {}; change it back, or give it a new name",
                      entry.origin, path.string()));
    }
    if (hash_before(path, progress.table_bytes) != progress.table_end) {
      throw InputError(
          fmt::format("{}: has been edited or has lost rows since {} was written; put it back as it was, or move it "
                      "away to start a new table",
                      path.string(), checkpoint.path().string()));
    }
  }
}

void OutputList::open(ResultFolder& folder, Device& device, Profile& spent) {
  spent_ = &spent;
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
  const std::string label = "output " + entry.name;
  const double time = clock_.time(step);
  const auto append = [&](std::span<const double> rows) {
    if (entry.table) entry.table->append(step, time, rows);
    if (entry.kind == "totals") entry.last_row.assign(rows.begin(), rows.end());
  };
  spent_->measure(label, [&] {
    device_->labelled(label,
                      [&] { entry.output->write({*folder_, entry.name, step, time, clock_.label(step), append}); });
  });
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
  for (const Entry& entry : entries_) {
    const Words columns = entry.output->columns();
    for (std::size_t i = 0; i < entry.last_row.size(); ++i) {
      if (!columns[i].ends_with("energy") || std::isfinite(entry.last_row[i])) continue;
      throw RunError(
          fmt::format("{}: {} has overflowed by step {}; check the units of the case", entry.origin, columns[i], step));
    }
  }
}

void OutputList::write_failure(Index step) {
  write_due(step - 1);
  for (Entry& entry : entries_) {
    if (entry.output->shows_failure() && entry.written < step) write(entry, step);
  }
}

}  // namespace meanfree
