// The few HDF5 calls that the file formats need, with handles that close and errors that name the file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "meanfree/io/files.hpp"

namespace meanfree::hdf5 {

enum class Type : std::uint8_t { int32, float32, float64 };

using Shape = std::vector<std::uint64_t>;

/// A file, a group or a dataset, open for writing. A failure is a RunError.
class Object {
 public:
  static Object create_file(const Path& path);

  Object create_group(const std::string& name) const;
  Object create_dataset(const std::string& name, Type type, const Shape& shape) const;

  /// A fixed-length ASCII string with no trailing NUL.
  void set_attribute(const std::string& name, const std::string& text) const;
  void set_attribute(const std::string& name, std::span<const double> values) const;
  void set_attribute(const std::string& name, std::span<const std::int64_t> values) const;

  /// Fills `count` entries of a dataset's first axis, from entry `first` on.
  template <class T>
  void write(std::uint64_t first, std::uint64_t count, std::span<const T> values) const;

  void flush() const;

 private:
  Object(std::int64_t id, std::string file_name);
  Object child(std::int64_t id) const { return {id, file_name_}; }
  void check(std::int64_t status) const;
  void set_attribute(const std::string& name, std::int64_t type, const Object& space, const void* data) const;
  std::int64_t id() const { return *id_; }

  std::shared_ptr<const std::int64_t> id_;
  std::string file_name_;
};

}  // namespace meanfree::hdf5
