#include "meanfree/plasma/cpu/sweeper.hpp"

namespace meanfree::plasma::cpu {

template std::unique_ptr<Sweeper<double>> make_sweeper<3, double>(int, const VaryingFields&);

}  // namespace meanfree::plasma::cpu
