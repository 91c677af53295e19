// A checkpoint's container: named arrays in an HDF5 file, with a format version and a checksum. See
// docs/checkpoints.md.
#pragma once

#include <map>

#include "meanfree/io/shared_file.hpp"

namespace meanfree {

inline constexpr Index checkpoint_format = 1;

/// All is collective but `Array::write`.
class CheckpointWriter {
 public:
  class Array {
   public:
    /// Some rank writes each value, once.
    void write(Range range, const void* values) const;

   private:
    friend CheckpointWriter;
    Array(CheckpointWriter& writer, const std::string& name, hdf5::Type type, Index size);

    SharedFile::Array array_;
    std::uint64_t key_;
    std::uint64_t& checksum_;
  };

  /// It writes to `draft`, which `finish` puts in the place of the last good one. Otherwise the draft is removed.
  CheckpointWriter(const Ranks& ranks, Path draft);
  ~CheckpointWriter();
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;

  const Ranks& ranks() const { return file_.ranks(); }

  Array add(const std::string& name, hdf5::Type type, Index size) { return {*this, name, type, size}; }

  /// The first rank's numbers, or its text.
  template <class Values>
  void put(const std::string& name, const Values& values) {
    const Index size = ranks().broadcast(Index{std::ssize(values)});
    const Array array = add(name, hdf5::type_of<typename Values::value_type>, size);
    if (ranks().is_first()) array.write({0, size}, values.data());
  }

  void finish(const Path& path);

 private:
  Path draft_;
  SharedFile file_;
  std::uint64_t checksum_ = 0;
};

/// Every failure is an InputError that names the file.
class CheckpointReader {
 public:
  /// Collective: the ranks check all of it between them.
  CheckpointReader(const Ranks& ranks, const Path& path);

  const Path& path() const { return path_; }
  bool has(const std::string& name) const { return arrays_.contains(name); }
  Index size(const std::string& name) const { return array(name).size(); }
  void read(const std::string& name, hdf5::Type type, Range range, void* to) const;

  /// A whole array. If a size is given, it must have that.
  template <class T>
  std::vector<T> get(const std::string& name, Index wanted_size = -1) const {
    require(wanted_size < 0 || size(name) == wanted_size, name);
    std::vector<T> values(size(name));
    read(name, hdf5::type_of<T>, {0, std::ssize(values)}, values.data());
    return values;
  }

  template <class T>
  T one(const std::string& name) const {
    return get<T>(name, 1)[0];
  }

  std::string text(const std::string& name) const;

  /// Throws unless an array fits the case.
  void require(bool fits, const std::string& name) const;

 private:
  const hdf5::Object& array(const std::string& name) const;

  Path path_;
  hdf5::Object file_;
  std::map<std::string, hdf5::Object> arrays_;
};

}  // namespace meanfree
