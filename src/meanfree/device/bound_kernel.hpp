#pragma once

#include <functional>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// A kernel with its device, its buffers and its constants, to be launched with a count and an argument. It is valid
/// while those buffers are neither resized nor destroyed.
///
/// An argument is a struct of scalars. Its `map(f)` returns the like struct of `f("name", member)`, in a fixed order.
template <class Argument>
using BoundKernel = std::function<void(Index count, const Argument& argument)>;

struct NoArgument {
  template <class F>
  NoArgument map(const F& /*f*/) const {
    return {};
  }
};

}  // namespace meanfree
