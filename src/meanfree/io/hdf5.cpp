#include "meanfree/io/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <cerrno>
#include <exception>

#include "meanfree/base/error.hpp"

namespace meanfree::hdf5 {

Object::Object(std::int64_t id, std::string file_name) : file_name_(std::move(file_name)) {
  check(id);
  id_ = {new std::int64_t(id), [](const std::int64_t* held) {
           // Closing a file after a failed write can crash the library.
           if (std::uncaught_exceptions() == 0) H5Idec_ref(*held);
           delete held;
         }};
}

void Object::check(std::int64_t status) const {
  if (status >= 0) return;
  throw RunError(fmt::format("{}: cannot be written: {}", file_name_, std::generic_category().message(errno)));
}

Object Object::create_file(const Path& path) {
  // The library would close at exit what a failed write has left open.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT), path.string()};
}

Object Object::create_group(const std::string& name) const {
  return child(H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Object Object::create_dataset(const std::string& name, Type type, const Shape& shape) const {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  const Object space = child(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  const std::array stored = {H5T_STD_I32LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE};
  const Object properties = child(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(properties.id(), false));
  return child(H5Dcreate2(id(), name.c_str(), stored[static_cast<int>(type)], space.id(), H5P_DEFAULT, properties.id(),
                          H5P_DEFAULT));
}

void Object::set_attribute(const std::string& name, std::int64_t type, const Object& space, const void* data) const {
  const Object attribute = child(H5Acreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, data));
}

void Object::set_attribute(const std::string& name, const std::string& text) const {
  const Object type = child(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), text.size()));
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  set_attribute(name, type.id(), child(H5Screate(H5S_SCALAR)), text.data());
}

void Object::set_attribute(const std::string& name, std::span<const double> values) const {
  const hsize_t size = values.size();
  set_attribute(name, H5T_NATIVE_DOUBLE, child(H5Screate_simple(1, &size, nullptr)), values.data());
}

void Object::set_attribute(const std::string& name, std::span<const std::int64_t> values) const {
  const hsize_t size = values.size();
  set_attribute(name, H5T_NATIVE_INT64, child(H5Screate_simple(1, &size, nullptr)), values.data());
}

template <class T>
void Object::write(std::uint64_t first, std::uint64_t count, std::span<const T> values) const {
  const Object whole = child(H5Dget_space(id()));
  const int rank = H5Sget_simple_extent_ndims(whole.id());
  std::vector<hsize_t> start(rank);
  std::vector<hsize_t> size(rank);
  check(H5Sget_simple_extent_dims(whole.id(), size.data(), nullptr));
  start[0] = first;
  size[0] = count;
  check(H5Sselect_hyperslab(whole.id(), H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  const Object part = child(H5Screate_simple(rank, size.data(), nullptr));
  const hid_t type = std::is_same_v<T, double>  ? H5T_NATIVE_DOUBLE
                     : std::is_same_v<T, float> ? H5T_NATIVE_FLOAT
                                                : H5T_NATIVE_INT32;
  check(H5Dwrite(id(), type, part.id(), whole.id(), H5P_DEFAULT, values.data()));
  // Else a small write would fail only on closing, where nothing can report it.
  check(H5Dflush(id()));
}

template void Object::write(std::uint64_t, std::uint64_t, std::span<const double>) const;
template void Object::write(std::uint64_t, std::uint64_t, std::span<const float>) const;
template void Object::write(std::uint64_t, std::uint64_t, std::span<const std::int32_t>) const;

void Object::flush() const { check(H5Fflush(id(), H5F_SCOPE_LOCAL)); }

}  // namespace meanfree::hdf5
