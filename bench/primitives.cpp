// Times the device layer on the device that its argument names. The first row is a plain copy, which sets the limit.
#include <cstdio>

#include "meanfree/base/hash.hpp"
#include "meanfree/base/stopwatch.hpp"
#include "meanfree/device/algorithms.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/kernel.hpp"

namespace meanfree {

template <class On>
struct Triad {
  View<On, const float> a;
  View<On, float> b;

  MEANFREE_KERNEL void operator()(Index i) const { b[i] += 0.5F * a[i]; }
};

template <class On>
struct Stencil {
  Extent<3> size;
  View<On, const float> from;
  View<On, float> to;

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const {
    const Index i = size.linear({x + 1, y + 1, z + 1});
    const Index layer = size[0] * size[1];
    to[i] = (from[i - 1] + from[i + 1] + from[i - size[0]] + from[i + size[0]] + from[i - layer] + from[i + layer]) / 8;
  }
};

template <class On>
struct Scatter {
  View<On, std::uint32_t> keys;

  MEANFREE_KERNEL void operator()(Index i) const { keys[i] = scramble<std::uint64_t>(i); }
};

/// The median of five, after one to warm up.
template <class Work>
double seconds_of(Device& device, const Work& work) {
  std::array<double, 6> seconds{};
  for (double& taken : seconds) {
    device.wait();
    const Stopwatch stopwatch;
    work();
    device.wait();
    taken = stopwatch.seconds();
  }
  std::sort(seconds.begin() + 1, seconds.end());
  return seconds[3];
}

inline void print_row(const char* work, double figure, const char* unit) {
  std::printf("| %s | %.4g %s |\n", work, figure, unit);
}

template <class On>
void time_kernels(On& on, Buffer<float>& a, Buffer<float>& b) {
  const double billions = 1e-9 * static_cast<double>(a.size());
  print_row("b += a / 2", 12 * billions / seconds_of(on, [&] { launch(on, "triad", a.size(), Triad<On>{a, b}); }),
            "GB/s");
  const Extent size{512, 512, a.size() / (512 * 512)};
  const Extent inner{size[0] - 2, size[1] - 2, size[2] - 2};
  const double stencil = seconds_of(on, [&] { launch(on, "stencil", inner, Stencil<On>{size, a, b}); });
  print_row("six-point stencil", 8e-9 * static_cast<double>(inner.count()) / stencil, "GB/s");
  print_row("reduce", 4 * billions / seconds_of(on, [&] { reduce(a, a.size(), Reduction::sum); }), "GB/s");

  Buffer<std::uint32_t> keys(on, "keys", a.size() / 8);
  Buffer<std::int32_t> values(on, "values", keys.size());
  values.fill(0);
  print_row("scan", billions / seconds_of(on, [&] { exclusive_scan(values, values.size()); }), "GB/s");
  const double sort = seconds_of(on, [&] {
    launch(on, "scatter", keys.size(), Scatter<On>{keys});
    sort_by_key(keys, values, keys.size());
  });
  print_row("sort by 32-bit keys", 1e-6 * static_cast<double>(keys.size()) / sort, "million pairs/s");
  const double thousand = seconds_of(on, [&] {
    for (int i = 0; i < 1000; ++i) launch(on, "triad", 1, Triad<On>{a, b});
  });
  print_row("a launch", 1e3 * thousand, "us");
}

MEANFREE_INSTANTIATE(time_kernels);

}  // namespace meanfree

#ifndef __CUDACC__
int main(int argc, char** argv) try {
  using namespace meanfree;
  const std::unique_ptr<Device> device = open_device(find_device(argc > 1 ? argv[1] : "cpu"));
  const DeviceInfo& info = device->info();
  const Index count = Index{1} << (info.memory > 2e10 && info.has_own_memory ? 29 : 26);
  Buffer<float> a(*device, "a", count);
  Buffer<float> b(*device, "b", count);
  a.fill(0.731F);
  std::printf("| work on %s (%s) | speed |\n| --- | --- |\n", info.name().c_str(), info.description.c_str());
  print_row("copy", 8e-9 * static_cast<double>(count) / seconds_of(*device, [&] { b.copy(0, a, a.all()); }), "GB/s");
  if (info.kind != DeviceKind::opencl) visit_back_end(*device, [&](auto& on) { time_kernels(on, a, b); });
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
#endif
