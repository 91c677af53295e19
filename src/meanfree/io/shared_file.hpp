#pragma once

#include <optional>

#include "meanfree/domain/column.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/io/hdf5.hpp"

namespace meanfree {

inline hdf5::Type type_in(const Column& column) {
  return std::visit([]<class T>(const Buffer<T>&) { return hdf5::type_of<T>; }, column.numbers);
}

/// One HDF5 file that all ranks write. The first lays it out, and each puts its own values straight into their places.
/// So a write involves no other rank, and one that fails cannot leave the others waiting inside the library.
class SharedFile {
 public:
  /// A dataset, with its values counted in storage order.
  struct Array {
    const OutputFile& file;
    Index offset;
    Index element_bytes;

    void write(Range range, const void* values) const {
      const auto bytes = static_cast<std::size_t>(range.size() * element_bytes);
      file.write_at(offset + range.begin * element_bytes, {static_cast<const char*>(values), bytes});
    }
  };

  /// Collective, as is all below. See `hdf5::Object::create_file`.
  SharedFile(const Ranks& ranks, const Path& path, bool checks_itself = false);

  const Ranks& ranks() const { return ranks_; }

  /// Calls `describe(file)` on the first rank, for groups and attributes.
  void describe(const std::function<void(const hdf5::Object&)>& describe) const;

  Array add(const std::string& name, hdf5::Type type, const hdf5::Shape& shape) const;

  /// With the first rank's values.
  template <class T>
  void add(const std::string& name, const std::vector<T>& values) const {
    const Array array = add(name, hdf5::type_of<T>, {std::ssize(values)});
    if (ranks_.is_first()) array.write({0, std::ssize(values)}, values.data());
  }

  /// The file is whole on return, and if `syncs` also on the disk.
  void close(bool syncs = false);

 private:
  Ranks ranks_;
  std::optional<hdf5::Object> layout_;
  std::unique_ptr<OutputFile> file_;
};

}  // namespace meanfree
