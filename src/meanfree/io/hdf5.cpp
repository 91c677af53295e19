#include "meanfree/io/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>
#include <unistd.h>

#include <cerrno>
#include <exception>

#include "meanfree/base/error.hpp"

namespace meanfree::hdf5 {

namespace {

/// Also prepares the library.
hid_t make_file_access() {
  // It would close at exit what a failed write has left open.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  // The results folder has a lock of its own, and some cluster file systems have none to give.
  H5Pset_file_locking(access, false, true);
  return access;
}

}  // namespace

Object::Object(std::int64_t id, Origin origin) : origin_(std::move(origin)) {
  check(id);
  id_ = {new std::int64_t(id), [](const std::int64_t* held) {
           // Closing a file after a failed write can crash the library.
           if (std::uncaught_exceptions() == 0) H5Idec_ref(*held);
           delete held;
         }};
}

void Object::check(std::int64_t status) const {
  if (status >= 0) return;
  const auto& [file_name, if_damaged] = origin_;
  if (!if_damaged.empty()) throw InputError(fmt::format("{}: {}", file_name, if_damaged));
  throw RunError(fmt::format("{}: cannot be written: {}", file_name, std::generic_category().message(errno)));
}

Object Object::create_file(const Path& path, bool checks_itself) {
  const Object access(make_file_access(), {path.string()});
  if (checks_itself) access.check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V110, H5F_LIBVER_V110));
  return access.child(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()));
}

Object Object::create_group(const std::string& name) const {
  return child(H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Object Object::stored_type(Type type) const {
  const std::array native = {H5T_NATIVE_UINT8, H5T_NATIVE_INT32,  H5T_NATIVE_INT64,  H5T_NATIVE_FLOAT,
                             H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64};
  Object stored = child(H5Tcopy(native[static_cast<int>(type)]));
  if (type == Type::float16) {
    check(H5Tset_fields(stored.id(), 15, 10, 5, 0, 10));
    check(H5Tset_size(stored.id(), 2));
    check(H5Tset_ebias(stored.id(), 15));
  }
  return stored;
}

Object Object::space_of(const Shape& shape) const {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return child(shape.empty() ? H5Screate(H5S_SCALAR)
                             : H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

Object Object::text_type(std::size_t length) const {
  Object type = child(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), length));
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  return type;
}

Object Object::member(const std::string& name) const { return child(H5Oopen(id(), name.c_str(), H5P_DEFAULT)); }

Index Object::create_dataset(const std::string& name, Type type, const Shape& shape) const {
  const Object space = space_of(shape);
  const Object properties = child(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(properties.id(), false));
  check(H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY));
  check(H5Pset_fill_time(properties.id(), H5D_FILL_TIME_NEVER));
  const Object dataset = child(
      H5Dcreate2(id(), name.c_str(), stored_type(type).id(), space.id(), H5P_DEFAULT, properties.id(), H5P_DEFAULT));
  if (std::ranges::count(shape, 0) > 0) return 0;
  const auto offset = static_cast<Index>(H5Dget_offset(dataset.id()));
  check(offset);
  return offset;
}

void Object::set_attribute(const std::string& name, std::int64_t type, const Object& space, const void* data) const {
  const Object attribute = child(H5Acreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, data));
}

void Object::set_attribute(const std::string& name, const std::string& text) const {
  set_attribute(name, text_type(text.size()).id(), space_of({}), text.data());
}

void Object::set_attribute(const std::string& name, const Words& texts) const {
  const std::size_t longest = std::ranges::max(texts, {}, &std::string::size).size();
  std::string all;
  for (const std::string& text : texts) all += text + std::string(longest - text.size(), '\0');
  set_attribute(name, text_type(longest).id(), space_of({std::ssize(texts)}), all.data());
}

void Object::set_attribute(const std::string& name, Type type, const Shape& shape, const void* values) const {
  set_attribute(name, stored_type(type).id(), space_of(shape), values);
}

void Object::set_attribute(const std::string& name, std::span<const double> values) const {
  set_attribute(name, Type::float64, {std::ssize(values)}, values.data());
}

void Object::set_attribute(const std::string& name, std::span<const std::int64_t> values) const {
  set_attribute(name, Type::int64, {std::ssize(values)}, values.data());
}

void Object::flush() const { check(H5Fflush(id(), H5F_SCOPE_LOCAL)); }

Object Object::open_file(const Path& path, const std::string& if_damaged) {
  if (access(path.c_str(), R_OK) != 0) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), std::generic_category().message(errno)));
  }
  const Object properties(make_file_access(), {path.string(), if_damaged});
  return properties.child(H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties.id()));
}

Words Object::members() const {
  Words names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* to) {
    static_cast<Words*>(to)->emplace_back(name);
    return herr_t{0};
  };
  // For any other order, HDF5 1.10 builds a table, and frees its unset entries if the file is damaged.
  check(H5Literate(id(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names));
  return names;
}

Index Object::integer_attribute(const std::string& name) const {
  const Object attribute = child(H5Aopen(id(), name.c_str(), H5P_DEFAULT));
  check(H5Sget_simple_extent_npoints(child(H5Aget_space(attribute.id())).id()) == 1 ? 0 : -1);
  Index value = 0;
  check(H5Aread(attribute.id(), H5T_NATIVE_INT64, &value));
  return value;
}

Object Object::open_dataset(const std::string& name) const {
  Object dataset = child(H5Dopen2(id(), name.c_str(), H5P_DEFAULT));
  check(H5Sget_simple_extent_ndims(child(H5Dget_space(dataset.id())).id()) == 1 ? 0 : -1);
  return dataset;
}

Index Object::size() const { return H5Sget_simple_extent_npoints(child(H5Dget_space(id())).id()); }

Index Object::element_bytes() const { return static_cast<Index>(H5Tget_size(child(H5Dget_type(id())).id())); }

void Object::read(Range range, void* to) const {
  if (range.empty()) return;
  const Object whole = child(H5Dget_space(id()));
  const hsize_t start = range.begin;
  const hsize_t count = range.size();
  check(H5Sselect_hyperslab(whole.id(), H5S_SELECT_SET, &start, nullptr, &count, nullptr));
  const Object part = child(H5Screate_simple(1, &count, nullptr));
  check(H5Dread(id(), child(H5Dget_type(id())).id(), part.id(), whole.id(), H5P_DEFAULT, to));
}

}  // namespace meanfree::hdf5
