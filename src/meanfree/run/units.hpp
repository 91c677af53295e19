#pragma once

#include <map>
#include <string>

namespace meanfree {

/// The units of the columns of tables, by the names of scalars and of whole vectors. `energy` serves all energies.
using ColumnUnits = std::map<std::string, std::string>;

/// In 2D, totals are per metre of depth.
inline ColumnUnits si_units(int dimensions) {
  ColumnUnits units = {{"time", "s"},
                       {"x", "m"},
                       {"y", "m"},
                       {"z", "m"},
                       {"extent", "m"},
                       {"height", "m"},
                       {"velocity", "m/s"},
                       {"mean_velocity", "m/s"},
                       {"max_speed", "m/s"},
                       {"pressure", "Pa"},
                       {"mean_pressure", "Pa"},
                       {"vorticity", "1/s"},
                       {"E", "V/m"},
                       {"B", "T"},
                       {"J", "A/m²"},
                       {"rho", "C/m³"},
                       {"density", "1/m³"},
                       {"u", "γv/c"},
                       {"flow_rate", dimensions == 2 ? "m²/s" : "m³/s"}};
  for (const auto& [name, unit] : ColumnUnits{{"mass", "kg"}, {"energy", "J"}, {"force", "N"}, {"torque", "N m"}}) {
    units[name] = dimensions == 2 ? unit + "/m" : unit;
  }
  return units;
}

}  // namespace meanfree
