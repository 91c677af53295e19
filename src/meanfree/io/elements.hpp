#pragma once

#include <string_view>

#include "meanfree/base/vec.hpp"

namespace meanfree {

struct Element {
  std::string_view symbol;
  double mass;  ///< In daltons: the standard atomic weight, or that of the longest-lived isotope.
};

/// By its symbol in any letter case, or by its atomic number. Null if there is none.
const Element* find_element(std::string_view name);

}  // namespace meanfree
