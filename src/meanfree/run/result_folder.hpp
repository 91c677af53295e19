#pragma once

#include <memory>

#include "meanfree/base/text.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

inline constexpr const char* checkpoint_file = "checkpoint.h5";

/// The folder of one run. It keeps a list of the files that the run writes, so that a later run with `overwrite`
/// removes those and no others. Only the first rank touches the folder.
class ResultFolder {
 public:
  /// Changes nothing. Throws an InputError if the folder holds results and `overwrite` is not set.
  /// `names` are the files and folders that the run will make in it.
  ResultFolder(const Ranks& ranks, Path path, const Words& names, bool overwrite);
  ~ResultFolder();
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;

  /// Creates and locks the folder, and clears it of an earlier run unless this one `goes_on` from that.
  /// Throws an InputError if it cannot.
  void open(bool goes_on);

  /// Records a file that is about to be written, makes its folder, and returns its path.
  Path add(const Path& relative);

  /// Those that runs have written, from the folder on.
  Words listed_files() const;

  const Ranks& ranks() const { return ranks_; }
  const Path& path() const { return path_; }

 private:
  void refuse_results() const;
  void refuse_files_of_others(bool goes_on) const;
  void remove_earlier_run() const;

  Ranks ranks_;
  Path path_;
  Words names_;
  bool overwrite_;
  int lock_ = -1;
  std::unique_ptr<OutputFile> list_;
};

}  // namespace meanfree
