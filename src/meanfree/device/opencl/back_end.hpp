#pragma once

#include <cstring>

#include "meanfree/device/opencl/control.hpp"
#include "meanfree/device/opencl/view.hpp"
#include "meanfree/device/per_thread.hpp"
#include "meanfree/device/work_division.hpp"

namespace meanfree {
namespace opencl {

/// Throws an InputError that says why, if there is none.
std::vector<DeviceInfo> find_devices();

struct Runtime;

/// The bytes of each scalar parameter of a launch.
using Parameters = std::vector<std::pair<std::uint64_t, std::size_t>>;

/// Launches a compiled kernel with at least this many threads.
using Program = std::function<void(Index threads, const Parameters& parameters)>;

class Block {
 public:
  explicit Block(Index threads) : threads_(threads) {}

  Symbol<Index> index() const {
    return named("block", Symbol<Index>::value("get_global_id(0) / get_local_size(0)", {}, Binding::product));
  }
  Index threads() const { return threads_; }

  void barrier() const {
    Recorder::current().add(Line::Kind::statement, "", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
  }

  template <class Body>
  void for_each_thread(const Body& body) const {
    body(named("thread", Symbol<Index>::value("get_local_id(0)", {})));
  }

  template <class T>
  View<T> shared(const char* name, Index count) const {
    return {name, count};
  }

 private:
  Index threads_;
};

}  // namespace opencl

/// Runs kernels that are written over `Scalar`, by recording them as OpenCL C. It has `bind`, but no `launch`.
class OpenCl final : public Device {
 public:
  static constexpr DeviceKind kind = DeviceKind::opencl;
  static constexpr bool is_built = MEANFREE_HAS_OPENCL;
  using Block = opencl::Block;
  template <class T>
  using Scalar = opencl::Symbol<T>;
  template <class T>
  using View = opencl::View<T>;
  template <class T>
  using PerThread = OwnValue<T>;

  /// It keeps to the limits in `info`, even where the device would allow more.
  explicit OpenCl(DeviceInfo info);
  ~OpenCl() override;

  std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) override;
  void wait() override;
  std::string generated_source() const override { return source_; }

  static void comment(const char* text) { opencl::Recorder::current().add(opencl::Line::Kind::comment, "", text); }

  /// See `bind` and `bind_blocks`. The count is of indices, or of blocks if the kernel takes a `Block`.
  template <class Argument, bool HasBlocks, class Kernel>
  std::function<void(Index, const Argument&)> compile(const std::string& label, Index threads, const Kernel& kernel) {
    using namespace opencl;
    Recorder recorder(label);
    const auto declare = [&]<class T>(const char* name, T) {
      return Symbol<T>::of(recorder.parameter(type_name<T>(), name));
    };
    const Symbol<Index> count = declare("count", Index{});
    const auto argument = Argument{}.map(declare);
    if constexpr (HasBlocks) {
      Block block(threads);
      kernel(block, argument);
    } else {
      const auto index = named("index", Symbol<Index>::value("get_global_id(0)", {}));
      recorder.add(Line::Kind::statement, "", "if ($0 >= $1) return", {index.line, count.line});
      kernel(index, argument);
    }
    return [program = build(recorder.recording(), threads, HasBlocks), threads](Index count, const Argument& argument) {
      Parameters parameters;
      const auto append = [&]<class T>(const char* /*name*/, T value) {
        std::memcpy(&parameters.emplace_back(0, sizeof value).first, &value, sizeof value);
        return value;
      };
      append("count", count);
      argument.map(append);
      program(HasBlocks ? count * threads : count, parameters);
    };
  }

 private:
  /// Unless the kernel has blocks of its own, they are made smaller if the device needs that.
  opencl::Program build(const opencl::Recording& recording, Index threads, bool has_blocks);

  std::unique_ptr<opencl::Runtime> runtime_;
  std::string source_;
};

}  // namespace meanfree
