// The few HDF5 calls that the file formats need, with handles that close and errors that name the file.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "meanfree/base/text.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree::hdf5 {

enum class Type : std::uint8_t { byte, int32, int64, float16, float32, float64, uint32, uint64 };

constexpr Index bytes_of(Type type) { return std::array{1, 4, 8, 2, 4, 8, 4, 8}[static_cast<int>(type)]; }

template <class T>
  requires std::is_arithmetic_v<T> && (sizeof(T) != 2)
inline constexpr Type type_of = std::is_floating_point_v<T> ? (sizeof(T) == 4 ? Type::float32 : Type::float64)
                                : sizeof(T) == 1            ? Type::byte
                                                            : (sizeof(T) == 4 ? Type::int32 : Type::int64);

using Shape = std::vector<Index>;

/// A file, a group or a dataset. A failure is a RunError if it is open for writing, and else an InputError.
class Object {
 public:
  /// `checks_itself` takes the layout of HDF5 1.10, in which all but the datasets' values has a checksum.
  static Object create_file(const Path& path, bool checks_itself);
  Object create_group(const std::string& name) const;

  /// Makes room for a dataset, and returns where in the file its values go.
  Index create_dataset(const std::string& name, Type type, const Shape& shape) const;

  /// A fixed-length ASCII string with no trailing NUL.
  void set_attribute(const std::string& name, const std::string& text) const;
  void set_attribute(const std::string& name, std::span<const double> values) const;
  void set_attribute(const std::string& name, std::span<const std::int64_t> values) const;

  /// A list of such strings, and numbers of any type: one alone for an empty shape.
  void set_attribute(const std::string& name, const Words& texts) const;
  void set_attribute(const std::string& name, Type type, const Shape& shape, const void* values) const;

  /// A group or a dataset that was made in it.
  Object member(const std::string& name) const;
  void flush() const;

  /// `if_damaged` ends the message of a failure.
  static Object open_file(const Path& path, const std::string& if_damaged);
  Words members() const;
  Index integer_attribute(const std::string& name) const;

  /// These are for datasets with one axis. The values come as they are stored.
  Object open_dataset(const std::string& name) const;
  Index size() const;
  Index element_bytes() const;
  void read(Range range, void* to) const;

 private:
  struct Origin {
    std::string file_name;
    std::string if_damaged;  ///< Empty for writing.
  };

  Object(std::int64_t id, Origin origin);
  Object child(std::int64_t id) const { return {id, origin_}; }
  Object stored_type(Type type) const;
  Object space_of(const Shape& shape) const;
  Object text_type(std::size_t length) const;
  void check(std::int64_t status) const;
  void set_attribute(const std::string& name, std::int64_t type, const Object& space, const void* data) const;
  std::int64_t id() const { return *id_; }

  std::shared_ptr<const std::int64_t> id_;
  Origin origin_;
};

}  // namespace meanfree::hdf5
