#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The time spent under each label. Where labels nest, the inner one alone counts.
class Profile {
 public:
  void measure(std::string_view label, const std::function<void()>& work);

  /// These two have the longest time first.
  std::vector<std::pair<std::string, double>> seconds() const;
  std::string table() const;

 private:
  struct Entry {
    double seconds = 0;
    Index calls = 0;
  };

  std::map<std::string, Entry, std::less<>> entries_;
  double seconds_ = 0;  ///< Of all entries.
};

}  // namespace meanfree
