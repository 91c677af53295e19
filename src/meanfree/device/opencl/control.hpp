// `when` and `repeat` for symbols.
#pragma once

#include "meanfree/device/opencl/symbol.hpp"

namespace meanfree::opencl {

/// Refers to a lambda. A kernel has hundreds, and a `std::function` for each would double the time to compile it.
template <class... Arguments>
class Callback {
 public:
  template <class Body>
  Callback(const Body& body)  // NOLINT(google-explicit-constructor)
      : body_(&body),
        call_([](const void* erased, Arguments... given) { (*static_cast<const Body*>(erased))(given...); }) {}

  void operator()(Arguments... given) const { call_(body_, given...); }

 private:
  const void* body_;
  void (*call_)(const void*, Arguments...);
};

/// The lines of the symbols that a body may assign.
using Changed = std::vector<int*>;

template <class T>
void gather(Changed& changed, Symbol<T>& symbol) {
  changed.push_back(&symbol.line);
}

template <class T, std::size_t N>
[[gnu::noinline]] void gather(Changed& changed, std::array<T, N>& symbols) {
  for (T& symbol : symbols) gather(changed, symbol);
}

void record_when(int condition, Callback<> body, const Changed& changed);
void record_repeat(int first, int end, int stride, Callback<Symbol<Index>> body, const Changed& changed);

template <class... State>
void when(Symbol<bool> condition, Callback<> body, State&... state) {
  Changed changed;
  (gather(changed, state), ...);
  record_when(condition.line, body, changed);
}

template <class... State>
void repeat(Symbol<Index> first, Symbol<Index> end, Symbol<Index> stride, Callback<Symbol<Index>> body,
            State&... state) {
  Changed changed;
  (gather(changed, state), ...);
  record_repeat(first.line, end.line, stride.line, body, changed);
}

}  // namespace meanfree::opencl
