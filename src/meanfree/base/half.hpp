#pragma once

#include <type_traits>

namespace meanfree {

/// IEEE 754 binary16. For storage only.
using Half = _Float16;

/// The type in which values that are stored as `Stored` are computed.
template <class Stored>
using ComputedAs = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;

}  // namespace meanfree
