#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Numbers of any type in memory, along up to three axes.
struct NumberArray {
  template <class T>
  static double number_at(const char* bytes, bool is_big_endian) {
    std::array<char, sizeof(T)> own;
    std::memcpy(own.data(), bytes, sizeof(T));
    if (is_big_endian) std::ranges::reverse(own);
    return static_cast<double>(std::bit_cast<T>(own));
  }

  double operator[](const Cell& index) const { return number(first + dot(strides, index), is_big_endian); }

  const char* first;
  std::vector<Index> shape;
  Cell strides;  ///< In bytes.
  double (*number)(const char*, bool);
  bool is_big_endian = false;
};

/// A view of the bytes of a NumPy file. Throws an InputError that names the path.
NumberArray parse_npy(const Path& path, const std::string& bytes);

}  // namespace meanfree
