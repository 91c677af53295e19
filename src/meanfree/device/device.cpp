#include "meanfree/device/device.hpp"

#include <fmt/format.h>

#include "meanfree/base/text.hpp"

namespace meanfree {

void Device::fail_to_allocate(const std::string& name, double bytes, double room) const {
  throw RunError(fmt::format(
      "out of memory on {} ({}): the buffer '{}' needs {}, and there is room for {}; make the case smaller, or close "
      "other programs that use the device",
      info_.name(), info_.description, name, format_bytes(bytes), format_bytes(room)));
}

}  // namespace meanfree
