#include <fmt/format.h>

#include "meanfree/fluid/self_test.hpp"

namespace meanfree::fluid {
namespace {

/// Cells are 1 m wide, and the case lasts two rounds and a few steps.
SelfTestCase make_case(const char* name, const char* cells, const char* fluid, Words more) {
  more.insert(more.begin(), {fmt::format("domain={{size={0}, cells={0}}}", cells), "time={steps=53, step=0.05}",
                             fmt::format("fluid={{density=1, {}}}", fluid)});
  return {name, std::move(more), std::string_view(fluid).find("float64") != std::string_view::npos};
}

}  // namespace

std::vector<SelfTestCase> self_test_cases() {
  return {
      make_case("cavity: D3Q19, bgk", "[37, 7, 6]", "viscosity=0.5, lattice='D3Q19', collision='bgk'",
                {"boundary={all='wall', y_max={kind='wall', velocity=[1, 0, 0.3]}}"}),
      make_case("cylinder in a pulsing inflow: D2Q9, trt", "[70, 21]", "viscosity=0.4, collision='trt'",
                {"boundary={y='wall', x_min={kind='inlet', velocity=['y * (21 - y) / 110 * (1 + sin(t) / 3)', 0]}}",
                 "boundary.x_max={kind='outlet', absorb=true}", "initial.velocity=['y * (21 - y) / 110', 0]",
                 "body.0={shape='sphere', center=[31.3, 9.6], radius=4.2}"}),
      make_case("sphere at slip faces: D3Q27, cumulant, smagorinsky", "[34, 8, 7]",
                "viscosity=1e-3, lattice='D3Q27', collision='cumulant', turbulence='smagorinsky'",
                {"boundary={all='slip', x_min={kind='inlet', velocity=[1, 0, 0]}, x_max='outlet'}",
                 "initial.velocity=[1, 0, 0]", "body.0={shape='sphere', center=[12.2, 1.4, 3.1], radius=2.6}"}),
      make_case(
          "periodic pores, a force in t: D3Q19, trt, float64", "[13, 10, 9]",
          "viscosity=2, lattice='D3Q19', collision='trt', precision='float64', acceleration=['0.3 + t / 9', 0.1, 0]",
          {"boundary.all='periodic'",
           "body.0={shape='formula', inside='cos(2*pi*x/13) + cos(pi*y/5) + cos(2*pi*z/9) + 0.6'}"}),
      make_case(
          "vortices, a force in x, y, t: D2Q9, cumulant", "[33, 18]",
          "viscosity=0.02, collision='cumulant', acceleration=['sin(x / 3 + y * t) / 5', 'x < y ? 0.1 : cos(y) / 9']",
          {"boundary={x='periodic', y='slip'}",
           "initial={velocity=['sin(2*pi*x/33) * cos(pi*y/18)', '-cos(2*pi*x/33) * sin(pi*y/18)'], pressure='cos(y) / "
           "4'}"}),
      make_case("bent pipe between pressures: D3Q19, float16", "[66, 10, 6]",
                "viscosity=0.3, lattice='D3Q19', collision='cumulant', precision='float16', speed=1",
                {"boundary={all='wall', x_min={kind='outlet', pressure='4 + sin(t)'}, x_max='outlet'}",
                 "body.0={shape='formula', invert=true, inside='hypot(y - 5 - 2 * sin(x / 11), z - 3) - 2.4'}"}),
      make_case("sheet and block at a lid: D2Q9, bgk, smagorinsky", "[40, 20]",
                "viscosity=0.05, collision='bgk', turbulence='smagorinsky', acceleration=[0.05, 0]",
                {"boundary={x='periodic', y_min='wall', y_max={kind='wall', velocity=['cos(x / 9)', 0]}}",
                 "body.0={shape='formula', inside='abs(y - 7.2 - sin(pi * x / 20)) - 0.01'}",
                 "body.1={shape='box', lower=[17.2, 15.4], size=[5.3, 9]}", "initial.pressure='x * (40 - x) / 400'"}),
      make_case("one inlet and three outlets, in short rows: D3Q27", "[5, 12, 9]",
                "viscosity=0.3, lattice='D3Q27', collision='trt'",
                {"boundary={x='outlet', y_min={kind='inlet', velocity=[0.1, 'min(t, 1)', 0]}, y_max='outlet', "
                 "z='periodic'}"}),
  };
}

}  // namespace meanfree::fluid
