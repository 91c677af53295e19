#include "meanfree/run/summary.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "meanfree/device/cpu/machine.hpp"

namespace meanfree {

std::string to_json(const Summary& summary) {
  nlohmann::ordered_json json = {{"status", summary.status},
                                 {"steps", summary.steps},
                                 {"first_step", summary.first_step},
                                 {"time", summary.time},
                                 {"time_step", summary.time_step},
                                 {"cells", summary.cells},
                                 {"particles", summary.particles},
                                 {"device", summary.device.kind_name()},
                                 {"device_description", summary.device.description},
                                 {"ranks", summary.ranks},
                                 {"threads", cpu::threads()},
                                 {"loop_seconds", summary.loop_seconds},
                                 {"rate", summary.rate()},
                                 {"state_hash", fmt::format("{:016x}", summary.state_hash)},
                                 {"version", MEANFREE_VERSION}};
  if (summary.is_steady) json["steady"] = *summary.is_steady;
  if (!summary.error.empty()) json["error"] = summary.error;
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace meanfree
