#pragma once

#include <new>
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

/// What to tell the user of any error.
inline const char* message_of(const std::exception& error) {
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return is_memory ? "out of memory; use fewer cells or particles, or close other programs" : error.what();
}

}  // namespace meanfree
