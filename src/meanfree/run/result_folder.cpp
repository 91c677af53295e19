#include "meanfree/run/result_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".meanfree-files";

}  // namespace

ResultFolder::ResultFolder(const Ranks& ranks, Path path, const Words& names, bool overwrite)
    : ranks_(ranks), path_(std::move(path)), names_(names), overwrite_(overwrite) {
  names_.emplace_back(list_name);
  if (ranks.is_first()) refuse_results();
}

ResultFolder::~ResultFolder() {
  if (lock_ >= 0) close(lock_);
}

void ResultFolder::refuse_results() const {
  std::error_code ignored;
  const auto taken = [&](const std::string& name) { return fs::exists(fs::symlink_status(path_ / name, ignored)); };
  if (const auto found = std::ranges::find_if(names_, taken); !overwrite_ && found != names_.end()) {
    throw InputError(fmt::format(
        "{}: already holds results ({}); choose another folder with --out, {}or replace them with --overwrite",
        path_.string(), *found, taken(checkpoint_file) ? "go on with --resume, " : ""));
  }
}

void ResultFolder::refuse_files_of_others(bool goes_on) const {
  // The results were copied without their hidden files. The checkpoint vouches for the tables.
  if (goes_on && !fs::exists(path_ / list_name)) return;
  const Words listed = listed_files();
  for (const std::string& name : names_) {
    if (name == list_name || name.starts_with(checkpoint_file) || !fs::is_regular_file(path_ / name)) continue;
    if (std::ranges::count(listed, name) > 0) continue;
    throw InputError(
        fmt::format("{}: would be replaced, and no run has written it; move it, or choose another folder with --out",
                    (path_ / name).string()));
  }
}

void ResultFolder::open(bool goes_on) {
  if (!ranks_.is_first()) return;
  try {
    fs::create_directories(path_);
    lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // Some cluster file systems have no locks. Only a lock that is held counts.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError(
          fmt::format("{}: another run is writing here; choose another folder with --out", path_.string()));
    }
    refuse_results();
    refuse_files_of_others(goes_on);
    if (!goes_on) remove_earlier_run();
    list_ = std::make_unique<OutputFile>(path_ / list_name, goes_on ? -1 : 0);
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot be written: {}; choose another folder with --out", error.path1().string(),
                                 error.code().message()));
  } catch (const RunError& error) {
    throw InputError(fmt::format("{}; choose another folder with --out", error.what()));
  }
}

Words ResultFolder::listed_files() const {
  Words lines;
  std::ifstream list(path_ / list_name);
  for (std::string line; std::getline(list, line);) lines.push_back(line);
  return lines;
}

void ResultFolder::remove_earlier_run() const {
  // One that was copied here would pass for the new run's.
  fs::remove(path_ / checkpoint_file);
  for (const std::string& line : listed_files()) {
    const Path relative = Path(line).lexically_normal();
    if (line.empty() || relative.is_absolute() || *relative.begin() == "..") continue;
    if (fs::is_regular_file(path_ / relative)) fs::remove(path_ / relative);
    const Path folder = path_ / relative.parent_path();
    if (relative.has_parent_path() && fs::is_directory(fs::symlink_status(folder)) && fs::is_empty(folder)) {
      fs::remove(folder);
    }
  }
}

Path ResultFolder::add(const Path& relative) {
  if (!ranks_.is_first()) return path_ / relative;
  list_->write(relative.string() + "\n");
  // If this fails, so does writing the file, which says why.
  std::error_code ignored;
  fs::create_directories((path_ / relative).parent_path(), ignored);
  return path_ / relative;
}

}  // namespace meanfree
