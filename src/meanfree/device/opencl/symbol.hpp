// `Symbol<T>`: a value type that computes nothing, and records each operation as OpenCL C.
#pragma once

#include "meanfree/device/opencl/recorder.hpp"
#include "meanfree/device/recordable.hpp"

namespace meanfree::opencl {

template <class T>
constexpr const char* type_name() {
  if constexpr (std::is_same_v<T, Half>) return "half";
  if constexpr (std::is_same_v<T, bool>) return "bool";
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
  if constexpr (std::is_signed_v<T>) return sizeof(T) == 4 ? "int" : "long";
  return sizeof(T) == 4 ? "uint" : "ulong";
}

/// A kernel has thousands of operations, and inlining them would only slow the build.
template <class T>
class Symbol {
 public:
  Symbol() = default;
  Symbol(const Symbol&) = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): that records nothing.
  Symbol& operator=(const Symbol& other) {
    line = record_assignment(line, other.line);
    return *this;
  }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  // NOLINTNEXTLINE(google-explicit-constructor): literals mix with symbols as they do with scalars.
  [[gnu::noinline]] Symbol(Number number)
      : line(record_literal(type_name<T>(), std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>(
                                                static_cast<T>(number)))) {}

  static Symbol of(int line) {
    Symbol symbol;
    symbol.line = line;
    return symbol;
  }

  static Symbol value(const char* text, std::initializer_list<int> operands, Binding binding = Binding::whole) {
    return of(record_value(type_name<T>(), text, operands, binding));
  }

#define MEANFREE_OPERATOR(Result, sign, binding)                                         \
  [[gnu::noinline]] friend Symbol<Result> operator sign(Symbol a, Symbol b) {            \
    return Symbol<Result>::value("$0 " #sign " $1", {a.line, b.line}, Binding::binding); \
  }
  MEANFREE_OPERATOR(T, +, sum)
  MEANFREE_OPERATOR(T, -, sum)
  MEANFREE_OPERATOR(T, *, product)
  MEANFREE_OPERATOR(T, /, product)
  MEANFREE_OPERATOR(T, %, product)
  MEANFREE_OPERATOR(T, &, loose)
  MEANFREE_OPERATOR(T, |, loose)
  MEANFREE_OPERATOR(T, ^, loose)
  MEANFREE_OPERATOR(T, <<, loose)
  MEANFREE_OPERATOR(T, >>, loose)
  MEANFREE_OPERATOR(bool, <, loose)
  MEANFREE_OPERATOR(bool, <=, loose)
  MEANFREE_OPERATOR(bool, >, loose)
  MEANFREE_OPERATOR(bool, >=, loose)
  MEANFREE_OPERATOR(bool, ==, loose)
  MEANFREE_OPERATOR(bool, !=, loose)
  MEANFREE_OPERATOR(bool, &&, loose)
  MEANFREE_OPERATOR(bool, ||, loose)
#undef MEANFREE_OPERATOR

  [[gnu::noinline]] friend Symbol operator-(Symbol a) { return value("-$0", {a.line}, Binding::unary); }
  [[gnu::noinline]] friend Symbol fma(Symbol a, Symbol b, Symbol c) {
    return value("fma($0, $1, $2)", {a.line, b.line, c.line});
  }
  [[gnu::noinline]] friend Symbol sqrt(Symbol a) { return value("sqrt($0)", {a.line}); }
  [[gnu::noinline]] friend Symbol max(Symbol a, Symbol b) { return select(a > b, a, b); }
  [[gnu::noinline]] friend Symbol<bool> is_nan(Symbol a) { return Symbol<bool>::value("isnan($0)", {a.line}); }
  [[gnu::noinline]] friend Symbol count_ones(Symbol a) { return value("popcount($0)", {a.line}); }

  [[gnu::noinline]] friend Symbol select(const Symbol<bool>& condition, Symbol if_true, Symbol if_false) {
    return value("$0 ? $1 : $2", {condition.line, if_true.line, if_false.line}, Binding::loose);
  }

  [[gnu::noinline]] friend Symbol<std::uint64_t> bits_of(Symbol a) {
    return Symbol<std::uint64_t>::value(sizeof(T) == 4 ? "convert_ulong(as_uint($0))" : "as_ulong($0)", {a.line});
  }

  int line = -1;
};

template <class Function, class T, class... Second>
Symbol<T> call_library(const char* name, const Function& /*function*/, Symbol<T> first, Second... second) {
  return Symbol<T>::value((name + std::string(sizeof...(Second) == 0 ? "($0)" : "($0, $1)")).c_str(),
                          {first.line, second.line...});
}

template <class To, class From>
Symbol<To> convert(Symbol<From> value) {
  if constexpr (std::is_same_v<To, From>) return Symbol<To>::of(value.line);
  return Symbol<To>::value(std::string("(").append(type_name<To>()).append(")$0").c_str(), {value.line},
                           Binding::unary);
}

template <class Stored, class Real>
Symbol<Real> rounded_to(Symbol<Real> value) {
  return std::is_same_v<Stored, Half> ? Symbol<Real>::value("rounded_to_half($0)", {value.line}) : value;
}

template <class T>
[[gnu::noinline]] Symbol<T> named(const char* name, const Symbol<T>& value) {
  Recorder::current().name(value.line, name);
  return value;
}

template <class T, std::size_t N>
[[gnu::noinline]] std::array<Symbol<T>, N> named(const char* name, const std::array<Symbol<T>, N>& values) {
  for (std::size_t i = 0; i < N; ++i) Recorder::current().name(values[i].line, name_in_array(name, i));
  return values;
}

}  // namespace meanfree::opencl
