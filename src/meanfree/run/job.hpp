#pragma once

#include <map>

#include "meanfree/base/text.hpp"
#include "meanfree/device/device.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

/// What the command line gives a program of your own. See docs/library.md.
class Job {
 public:
  Job(const Ranks& ranks, Path folder, const Words& assignments);

  const Ranks& ranks() const { return ranks_; }

  /// The number that `--set NAME=VALUE` gives, or else the fallback. An integer type takes only whole numbers.
  template <class T>
  T setting(const std::string& name, T fallback) const {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(
        number(name, static_cast<double>(fallback), Limits::is_integer,
               std::min(static_cast<double>(Limits::max()), Limits::is_integer ? 0x1p53 : Box::infinity)));
  }

  /// DIR/NAME_STEP.vtkhdf, which ParaView takes for one of a series. It makes the folder. Ask for all
  /// settings before the first.
  Path snapshot_path(const std::string& name, Index step) const;

  /// As `printf`, on the first rank alone.
  [[gnu::format(printf, 2, 3)]] void print(const char* format, ...) const;

  /// Throws an InputError for a setting that was given and never asked for, which is a misspelling.
  void check_settings_used() const;

 private:
  double number(const std::string& name, double fallback, bool is_whole, double largest) const;

  Ranks ranks_;
  Path folder_;
  std::map<std::string, std::string> given_;
  mutable Words asked_;
};

/// The body of MEANFREE_MAIN.
int run_job(int argc, char** argv, const std::function<void(Device&, const Job&)>& work);

}  // namespace meanfree
