#pragma once

#include <memory>
#include <string_view>

#include "meanfree/base/error.hpp"
#include "meanfree/device/device_info.hpp"
#include "meanfree/device/profile.hpp"

namespace meanfree {

/// A kernel or its caller broke a rule of docs/kernels.md.
class KernelError : public RunError {
 public:
  using RunError::RunError;
};

/// An array on a device, as `Buffer` uses it. Ranges count elements, are not empty, and lie within it.
class Memory {
 public:
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  virtual void write(Range range, const void* from) = 0;
  virtual void read(Range range, void* to) const = 0;

  /// From memory of the same device and type, which may be another part of this.
  virtual void copy(Range range, const Memory& from, Index first) = 0;

  /// Sets all bytes to zero, unless the device has no quicker way to that than copies.
  virtual bool try_to_clear(Range /*range*/) { return false; }

  /// For kernels that hold plain pointers.
  virtual void* address() const { return nullptr; }

  /// These copy all between this and the host side, which stays where it is for as long as this exists.
  virtual void mirror_to(Range all, void* host) { read(all, host); }
  virtual void mirror_from(Range all, void* host) { write(all, host); }

  /// Told that the host side is about to be used. If `is_for_filling`, what both sides hold no longer matters.
  virtual void note_host_use(bool /*is_for_filling*/) {}

 protected:
  explicit Memory(Index element_bytes) : element_bytes(element_bytes) {}

  const Index element_bytes;
};

/// An open device. Its work runs in the order in which it was given, maybe after the call has returned.
/// It must outlive its buffers, and one host thread at a time may use it.
class Device {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const DeviceInfo& info() const { return info_; }

  /// Throws a RunError that names the buffer if there is no room.
  virtual std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) = 0;

  /// Returns when all work is done, and throws a RunError if any failed.
  virtual void wait() {}

  /// The source of the kernels that were generated at run time.
  virtual std::string generated_source() const { return {}; }

  /// From now on, `labelled` waits for the device and adds to this profile.
  void record_in(Profile& profile) { profile_ = &profile; }

  template <class Work>
  void labelled(std::string_view label, const Work& work) {
    if (profile_ == nullptr) return work();
    profile_->measure(label, [&] {
      work();
      wait();
    });
  }

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}

  [[noreturn]] void fail_to_allocate(const std::string& name, double bytes, double room) const;

 private:
  DeviceInfo info_;
  Profile* profile_ = nullptr;
};

}  // namespace meanfree
