#include "meanfree/device/bind.hpp"
#include "meanfree/fluid/gpu/force_field.hpp"
#include "meanfree/grid/formula_view.hpp"

namespace meanfree::fluid::gpu {
namespace {

template <class On, class Real, class Wide>
struct ComputeForce {
  using Int = Scalar<On, Index>;

  FormulaView<On, Wide> formula;
  View<On, const segment::Record> segments;
  View<On, const Place> places;
  View<On, Real> values;
  Index first;
  Index threads;
  int lane_bits;
  Wide factor;

  MEANFREE_KERNEL void operator()(Int thread, NoArgument /*none*/) const {
    repeat(thread, Int(places.size() << lane_bits), Int(threads), [&](Int item) {
      const auto record = segments.get(item >> lane_bits);
      const auto place = named("place", places.get(item >> lane_bits));
      const Int lane = named("lane", item & ((1 << lane_bits) - 1));
      when(((record[segment::shape] >> lane) & 1) != 0, [&] {
        const auto value =
            formula.at({convert<Index>(place[0]) + lane, convert<Index>(place[1]), convert<Index>(place[2])}, thread);
        values.set(record[segment::address] + lane + first, convert<Real>(factor * value));
      });
    });
  }
};

template <class Wide, class On, class Real>
std::function<void(double)> bind_in(On& on, const ForceField<Real>& field) {
  const Index threads = std::min<Index>(field.places.size() << field.lane_bits, force_threads);
  const auto formula = std::make_shared<DeviceFormula<Wide>>(on, field.formula, field.grid, threads);
  const ComputeForce<On, Real, Wide> kernel{FormulaView<On, Wide>(*formula),
                                            field.segments,
                                            field.places,
                                            field.values,
                                            field.first,
                                            threads,

                                            field.lane_bits,
                                            static_cast<Wide>(field.factor)};
  return [formula, compute = bind_kernel<NoArgument>(on, field.label, 128, kernel)](double time) {
    formula->set_time(time);
    compute(formula->threads, {});
  };
}

}  // namespace

template <class On, class Real>
std::function<void(double time)> bind_force_field(On& on, const ForceField<Real>& field) {
  if constexpr (On::kind == DeviceKind::opencl) {
    if (!on.info().has_float64) return bind_in<Real>(on, field);
  }
  return bind_in<double>(on, field);
}

MEANFREE_INSTANTIATE_FOR_GPUS(bind_force_field, float);
MEANFREE_INSTANTIATE_FOR_GPUS(bind_force_field, double);

}  // namespace meanfree::fluid::gpu
