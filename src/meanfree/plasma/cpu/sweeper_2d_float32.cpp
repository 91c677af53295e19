#include "meanfree/plasma/cpu/sweeper.hpp"

namespace meanfree::plasma::cpu {

template std::unique_ptr<Sweeper<float>> make_sweeper<2, float>(int, const VaryingFields&);

}  // namespace meanfree::plasma::cpu
