#pragma once

#include <span>
#include <vector>

#include "meanfree/device/device.hpp"

namespace meanfree {

/// The part of a `Buffer` that does not depend on its type. Each range is checked.
class BufferBase {
 public:
  Device& device() const { return *device_; }
  const std::string& name() const { return name_; }
  Index size() const { return size_; }
  Range all() const { return {0, size_}; }

  /// For a back end's views and algorithms. Throws a KernelError unless the buffer is on a device of this kind.
  Memory& memory(DeviceKind kind) const;

  void check(Range range) const;

 protected:
  BufferBase(Device& device, std::string name, Index size, Index element_bytes);

  void write(Range range, const void* from);
  void read(Range range, void* to) const;
  void copy(Index to, const BufferBase& from, Range range);
  void fill(Range range, const void* value);
  void resize(Index size);
  void* host(bool is_for_filling);
  void* to_host();
  void to_device();

 private:
  std::unique_ptr<Memory> allocate(Index size) const;
  bool has_one_side() const { return device_->info().kind == DeviceKind::cpu; }
  void* host_side();

  Device* device_;
  std::string name_;
  Index size_;
  Index element_bytes_;
  std::unique_ptr<Memory> memory_;
  std::vector<std::byte> host_;
};

/// An array with a side on a device, where it starts unset, and a side on the host, which takes no memory until it
/// is used. Nothing passes between them but by the calls here. On `cpu` the two are one, and those calls cost nothing.
template <class T>
class Buffer : public BufferBase {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);

 public:
  /// The name stands in messages and in generated source.
  Buffer(Device& device, std::string name, Index size) : BufferBase(device, std::move(name), size, sizeof(T)) {}

  Buffer(Device& device, std::string name, const std::vector<T>& values)
      : Buffer(device, std::move(name), std::ssize(values)) {
    write(0, values);
  }

  /// The host side, while it is up to date: once the device side has changed, it means nothing.
  std::span<T> host() { return span_at(BufferBase::host(false)); }

  /// The host side, to be set anew and then copied with `to_device`.
  std::span<T> host_to_fill() { return span_at(BufferBase::host(true)); }

  /// Waits for the device, copies its side to the host's, and returns that.
  std::span<T> to_host() { return span_at(BufferBase::to_host()); }

  using BufferBase::to_device;

  /// These work on the device side, and copy no more than they are given.
  void write(Index first, std::span<const T> values) {
    BufferBase::write({first, first + std::ssize(values)}, values.data());
  }
  void read(Index first, std::span<T> values) const {
    BufferBase::read({first, first + std::ssize(values)}, values.data());
  }
  std::vector<T> read(Range range) const {
    check(range);
    std::vector<T> values(range.size());
    read(range.begin, values);
    return values;
  }
  void copy(Index to, const Buffer& from, Range range) { BufferBase::copy(to, from, range); }
  void fill(Range range, const T& value) { BufferBase::fill(range, &value); }
  void fill(const T& value) { fill(all(), value); }

  /// Keeps the device side as far as it fits. Views and spans that were taken before are no longer valid.
  using BufferBase::resize;

 private:
  std::span<T> span_at(void* first) const { return {static_cast<T*>(first), static_cast<std::size_t>(size())}; }
};

}  // namespace meanfree
