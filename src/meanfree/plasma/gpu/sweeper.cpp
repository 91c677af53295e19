#include "meanfree/device/block_loops.hpp"
#include "meanfree/domain/column.hpp"
#include "meanfree/plasma/gpu/kernels.hpp"

namespace meanfree::plasma::gpu {
namespace {

template <class Real>
class BlockSweeper final : public Sweeper<Real> {
 public:
  BlockSweeper(Device& device, VaryingFields fields)
      : fields_(std::move(fields)),
        tiles_at_once_(device.info().kind == DeviceKind::checked ? 4 : 1024),
        varying_(device, "external fields", 0) {
    for (const VaryingField& field : fields_) {
      formulas_.emplace_back(device, field.formula, tiles_at_once_ * loop_threads(device.info().kind));
    }
  }

 private:
  void run(const Sweep<Real>& sweep) override {
    visit_among<Checked, Cuda>(varying_.device(), [&](auto& on) {
      std::array<Index, field_components> starts;
      starts.fill(-1);
      const Index particles = sweep.store.pool.ids.size();
      reserve(varying_, std::ssize(fields_) * particles);
      for (Index f = 0; f < std::ssize(fields_) && sweep.rules.pushes(); ++f) {
        const Index start = starts[fields_[f].component] = f * particles;
        formulas_[f].set_time(sweep.rules.time);
        for (Index first = 0; first < sweep.tiles; first += tiles_at_once_) {
          evaluate(on, sweep, {first, std::min(first + tiles_at_once_, sweep.tiles)}, formulas_[f], fields_[f].unit,
                   varying_, start);
        }
      }
      gpu::sweep(on, sweep, varying_, starts);
    });
  }

  bool parts_leavers() const override { return false; }

  VaryingFields fields_;
  Index tiles_at_once_;
  std::vector<DeviceFormula<double>> formulas_;
  Buffer<Real> varying_;
};

}  // namespace

Index shared_bytes(const Cell& patch, Index real_bytes) {
  const Index bytes = volume(box_up_to(patch)) * real_bytes;
  return shared_bytes_of<char>(field_components * bytes) + shared_bytes_of<char>(3 * bytes);
}

template <class Real>
std::unique_ptr<Sweeper<Real>> make_sweeper(Device& device, const VaryingFields& varying) {
  return std::make_unique<BlockSweeper<Real>>(device, varying);
}

template std::unique_ptr<Sweeper<float>> make_sweeper(Device&, const VaryingFields&);
template std::unique_ptr<Sweeper<double>> make_sweeper(Device&, const VaryingFields&);

}  // namespace meanfree::plasma::gpu
