#pragma once

#include <stdexcept>

namespace meanfree {

/// Something the user gave is wrong. The message names the file, the place and the mend. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run that had started cannot go on. Exit status 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace meanfree
