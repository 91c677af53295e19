// Holds the engine of the GPUs to that of the CPU.
#include "support/devices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "meanfree/fluid/engine.hpp"
#include "meanfree/fluid/gpu/state.hpp"
#include "meanfree/fluid/gpu/tables.hpp"
#include "meanfree/fluid/self_test.hpp"
#include "support/property.hpp"

namespace meanfree::fluid {
namespace {

using FluidOn = OnEachKind;

TEST_P(FluidOn, GivesTheCpusResultInTheSelfTest) {
  for (const SelfTestCase& test : self_test_cases()) {
    const Agreement agreement = compare_with_cpu(test.settings, *device);
    EXPECT_TRUE(agreement.holds()) << test.name << ": " << agreement.difference;
  }
}

std::string any_of(const Words& words) { return words[any_int(0, static_cast<int>(words.size()) - 1)]; }

Words any_case() {
  const int dimensions = any_int(2, 3);
  std::vector<int> cells = {any_int(1, any_int(0, 1) == 0 ? 20 : 140), any_int(6, 14), any_int(1, 6)};
  cells.resize(dimensions);
  const auto vector = [&](Words components) {
    return fmt::format("['{}']", fmt::join(std::span(components).first(dimensions), "','"));
  };
  const std::string force = any_of({"0", "0.02", "0.02 * sin(t)", "0.01 * cos(x + y)", "0.02 * sin(x * t + y)"});
  Words settings = {
      fmt::format("domain={{size=[{0}], cells=[{0}]}}", fmt::join(cells, ",")),
      fmt::format("time={{steps={}, step=0.05}}", any_int(0, 52)),
      fmt::format(
          "fluid={{viscosity=0.4, density=1, speed=1, lattice='{}', collision='{}', turbulence='{}', precision='{}'}}",
          dimensions == 2 ? "D2Q9" : any_of({"D3Q19", "D3Q27"}), any_of(collision_names),
          any_of({"none", "smagorinsky"}), any_of(precision_names)),
      "fluid.acceleration=" + vector({force, any_of({"0", force}), "0"}),
      "initial={pressure='sin(x + 2 * y) / 4', velocity=" + vector({"0.2 * cos(y)", "0.1 * sin(x)", "0.1"}) + "}"};
  for (int a = 0; a < dimensions; ++a) {
    Words sliding(3, any_of({"0.3", "0.3 * sin(t + x)"}));
    sliding[a] = "0";
    Words entering(3, "0.05");
    entering[a] = any_of({"0.3", "0.2 + 0.1 * cos(y - t)"});
    const Words kinds = {"wall", "slip", "outlet", "{kind='outlet', pressure='0.1 * sin(t + y)', absorb=true}",
                         "{kind='wall', velocity=" + vector(sliding) + "}"};
    Words ends = {any_of(kinds), any_of(kinds)};
    if (any_int(0, 3) == 0) ends = {"periodic", "periodic"};
    if (any_int(0, 4) == 0) ends = {"{kind='inlet', velocity=" + vector(entering) + "}", "outlet"};
    settings.push_back(fmt::format("boundary.{}_min={}", axis_names[a], ends[0]));
    settings.push_back(fmt::format("boundary.{}_max={}", axis_names[a], ends[1]));
  }
  // A floor with hills that part the rows into runs, and a sheet.
  const int bodies = any_int(0, 2);
  if (bodies > 0) {
    settings.push_back(fmt::format("body.0={{shape='formula', inside='y - 0.6 - {} * sin(x / {})^2'}}",
                                   any_real(0, cells[1] - 4), any_real(2, 25)));
  }
  if (bodies > 1)
    settings.push_back(fmt::format("body.1={{shape='formula', inside='abs(y - {} * x - {}) - 0.01'}}",
                                   any_real(-0.1, 0), cells[1] - 1.2));
  return settings;
}

TEST_P(FluidOn, GivesTheCpusResultInAnyCase) {
  // OpenCL compiles each case anew.
  check_property(GetParam() == DeviceKind::opencl ? 8 : 300, [&] {
    const Words settings = any_case();
    RC_LOG() << fmt::format("{}\n", fmt::join(settings, "\n"));
    const Case given({}, {}, settings);
    RC_PRE(refusal([&] { Problem(given.root(), {device->info()}); }) == "accepted");
    const Agreement agreement = compare_with_cpu(settings, *device);
    RC_ASSERT(agreement.difference <= agreement.tolerance);
  });
}

INSTANTIATE_TEST_SUITE_P(, FluidOn, testing::Values(DeviceKind::checked, DeviceKind::cuda, DeviceKind::opencl),
                         OnEachKind::name_of);

class LesserOpenCl : public OnDevice {
 protected:
  void SetUp() override { open(DeviceKind::opencl); }
};

TEST_F(LesserOpenCl, NeedsNoLargeAllocationAndNoFloat64) {
  DeviceInfo info = device->info();
  info.largest_allocation = 40'000;
  info.has_float64 = false;
  for (const SelfTestCase& test : self_test_cases()) {
    const std::unique_ptr<Device> lesser = open_device(info);
    if (test.needs_float64) {
      EXPECT_TRUE(
          says(refusal([&] { compare_with_cpu(test.settings, *lesser); }), {"has no float64", "fluid.precision"}));
    } else if (test.name.find("D3Q27") == std::string::npos) {
      EXPECT_TRUE(compare_with_cpu(test.settings, *lesser).holds()) << test.name;
      EXPECT_TRUE(says(lesser->generated_source(), {"populations_1"}));
      EXPECT_EQ(lesser->generated_source().find("double"), std::string::npos);
    }
  }
}

class Scales final : public Device {
 public:
  Scales() : Device({.kind = DeviceKind::cuda, .memory = 1e12}) {}

  std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) override {
    bytes += static_cast<double>(count * element_bytes);
    return cpu_.allocate(name, count, element_bytes);
  }

  double bytes = 0;

 private:
  Cpu cpu_;
};

TEST(GpuEngine, TakesTheMemoryThatItForetellsOrALittleLess) {
  const auto check = [](const Words& settings, double most_spare) {
    const Case given({}, {}, settings);
    Scales scales;
    const Problem problem(given.root(), {scales.info()});
    const gpu::Tables tables(problem, gpu::Segments(problem));
    const gpu::State<float> state(scales, problem, tables, 0);
    EXPECT_GE(problem.memory_bytes(scales.info()), scales.bytes) << settings[0];
    EXPECT_LE(problem.memory_bytes(scales.info()), scales.bytes * (1 + most_spare)) << settings[0];
  };
  for (SelfTestCase test : self_test_cases()) {
    test.settings.emplace_back("fluid.precision=float32");
    // These are so small that what does not grow with the grid counts.
    check(test.settings, 2);
  }
  for (const char* inside : {"cos(x / 5) + 0.9", "sin(x) * sin(y) + 0.3", "cos(y / 30) + 0.5"}) {
    check({fmt::format("body=[{{shape='formula', inside='{}'}}]", inside), "domain={size=[640,200], cells=[640,200]}",
           "time.steps=1", "boundary.all=periodic", "fluid={viscosity=1, density=1}"},
          0.1);
  }
}

/// A warp's access is coalesced if its threads touch few more 32-byte sectors than their values fill.
TEST(GpuEngine, CoalescesItsLoadsAndStores) {
  const Case settings(
      {}, {},
      {"domain={size=[128,6,6], cells=[128,6,6]}", "time.steps=2", "fluid={viscosity=1, density=1, lattice='D3Q19'}",
       "boundary={all='wall', y_max={kind='wall', velocity=[1, 0, 0]}}"});
  Checked device;
  const Problem problem(settings.root(), {device.info()});
  const std::unique_ptr<Engine> engine = make_engine(problem, device);
  for (const Index step : {1, 2}) {
    std::map<std::pair<std::string, Index>, int> turns;
    std::set<std::tuple<std::string, Index, int, Index>> sectors;
    device.tracker().observer = [&](const std::string& buffer, Index element, checked::Access /*access*/) {
      if (buffer != "populations") return;
      const std::string& label = device.tracker().label();
      const Index thread = device.tracker().block();
      sectors.emplace(label, thread / 32, turns[{label, thread}]++, element / 8);
    };
    Engine::Loads none;
    engine->advance_to(step, none, false);
    const double fewest = 2 * 19 * 128 * 6 * 6 / 8.0;
    EXPECT_GE(sectors.size(), fewest);
    // In odd steps, 10 of the 19 velocities are a cell out of line, and touch 5 sectors for 4.
    EXPECT_LE(sectors.size(), step == 2 ? fewest : fewest * (9 + 10 * 1.25) / 19);
  }
}

}  // namespace
}  // namespace meanfree::fluid
