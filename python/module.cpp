// The module meanfree._core: what turns Python's objects into the program's, and back.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "commands.hpp"
#include "run.hpp"

namespace meanfree::python {
namespace {

namespace nb = nanobind;

using Given = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using Shown = nb::ndarray<nb::numpy, double>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// Of dicts, lists, text, booleans and floats.
Setting setting_of(nb::handle value, const std::string& name, const std::string& place) {
  Setting setting{.name = name, .place = place};
  if (nb::isinstance<nb::dict>(value)) {
    for (const auto [key, entry] : nb::borrow<nb::dict>(value))
      setting.children.push_back(setting_of(entry, nb::cast<std::string>(key), place));
  } else if (nb::isinstance<nb::list>(value)) {
    setting.kind = Setting::Kind::list;
    for (const nb::handle entry : value)
      setting.children.push_back(setting_of(entry, std::to_string(setting.children.size()), place));
  } else if (nb::isinstance<nb::str>(value)) {
    setting.kind = Setting::Kind::text;
    setting.text = nb::cast<std::string>(value);
  } else {
    setting.kind = nb::isinstance<nb::bool_>(value) ? Setting::Kind::boolean : Setting::Kind::number;
    setting.number = nb::cast<double>(value);
  }
  return setting;
}

Array array_of(const Given& given) {
  return {{given.shape_ptr(), given.shape_ptr() + given.ndim()}, {given.data(), given.data() + given.size()}};
}

Shown shown(Array array) {
  auto* held = new std::vector<double>(std::move(array.values));
  const nb::capsule owner(held, [](void* values) noexcept { delete static_cast<std::vector<double>*>(values); });
  const std::vector<std::size_t> shape(array.shape.begin(), array.shape.end());
  return {held->data(), shape.size(), shape.data(), owner};
}

/// `should_stop` is asked 20 times a second at most, since it must wait for the GIL.
void make_run(Run* run, nb::handle given, const Words& overrides, const std::string& folder,
              std::optional<std::string> device, int threads, bool overwrites, bool resumes,
              const std::optional<std::function<void(const std::string&)>>& write, int columns,
              const std::function<bool()>& should_stop) {
  const bool is_file = nb::isinstance<nb::str>(given);
  const Setting root = setting_of(given, "", "case");
  const auto now_and_then = [should_stop, since = Stopwatch()]() mutable {
    if (since.seconds() < 0.05) return false;
    since = {};
    return should_stop();
  };
  const Run::Options options{std::move(device),
                             threads,
                             resumes,
                             {.folder = folder,
                              .overwrite = overwrites || resumes,
                              .console = {write.value_or(nullptr), columns},
                              .should_stop = now_and_then}};
  const nb::gil_scoped_release release;
  new (run) Run(
      [&] {
        return is_file ? std::make_unique<Case>(root.text, overrides) : std::make_unique<Case>(root, "", overrides);
      },
      options);
}

/// Returns what `look(simulation)` does.
template <class Look>
auto from(Run& run, const Look& look) {
  std::invoke_result_t<Look, Simulation&> result;
  run.with([&](Simulation& simulation) { result = look(simulation); });
  return result;
}

template <class Look>
auto from_state(Run& run, const std::string& name, const Look& look) {
  const nb::gil_scoped_release release;
  std::invoke_result_t<Look, Access&, const Value&> result;
  run.with_state(name, [&](Access& access, const Value& value) { result = look(access, value); });
  return result;
}

void bind_run(nb::module_& module) {
  nb::class_<Run>(module, "Run")
      .def("__init__", make_run, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg())
      .def(
          "advance",
          [](Run& run, std::optional<Index> steps) {
            return from(run, [&](Simulation& s) { return s.advance(steps); });
          },
          nb::arg().none(), WithoutGil())
      .def(
          "finish", [](Run& run) { return from(run, [](Simulation& s) { return to_json(s.finish()); }); }, WithoutGil())
      .def(
          "totals", [](Run& run) { return from(run, std::mem_fn(&Simulation::totals)); }, WithoutGil())
      .def(
          "state_hash", [](Run& run) { return from(run, std::mem_fn(&Simulation::state_hash)); }, WithoutGil())
      .def(
          "clock",
          [](Run& run) {
            return from(run, [](const Simulation& s) {
              const Clock& clock = s.solver().clock();
              return std::pair(std::pair(s.solver().step(), clock.steps),
                               std::pair(clock.time(s.solver().step()), clock.step));
            });
          },
          WithoutGil())
      .def(
          "facts",
          [](Run& run) {
            std::vector<std::pair<std::string, std::string>> facts;
            for (const Fact& fact : from(run, std::mem_fn(&Simulation::facts)))
              facts.emplace_back(fact.label, fact.text);
            return facts;
          },
          WithoutGil())
      .def("field",
           [](Run& run, const std::string& name) { return shown(from_state(run, name, std::mem_fn(&Access::field))); })
      .def(
          "set_field",
          [](Run& run, const std::string& name, const Given& given) {
            run.with_state(name, [&](Access& access, const Value& value) { access.set_field(value, array_of(given)); });
          },
          WithoutGil())
      .def("particles",
           [](Run& run, const std::string& name) {
             std::map<std::string, Shown> arrays;
             for (auto& [key, array] : from_state(run, name, std::mem_fn(&Access::particles)))
               arrays[key] = shown(std::move(array));
             return arrays;
           })
      .def(
          "set_particles",
          [](Run& run, const std::string& name, const std::map<std::string, Given>& given) {
            Arrays arrays;
            for (const auto& [key, array] : given) arrays[key] = array_of(array);
            run.with_state(name, [&](Access& access, const Value& value) { access.set_particles(value, arrays); });
          },
          WithoutGil())
      .def("close", &Run::close, WithoutGil());
}

void bind(nb::module_& module) {
  // Simulations may live until the interpreter ends.
  nb::set_leak_warnings(false);
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);
  module.attr("version") = MEANFREE_VERSION;
  module.def("rank", [] { return std::pair(ranks().rank(), ranks().count()); });
  module.def("from_first", [](const std::string& text) {
    const std::vector<char> all =
        ranks().gather_to_all(ranks().is_first() ? std::vector(text.begin(), text.end()) : std::vector<char>());
    return std::string(all.begin(), all.end());
  });
  module.def("leave", leave);
  module.def("to_toml", [](nb::handle given) { return to_toml(setting_of(given, "", "case")); });
  module.def("time_step", [](nb::handle given) {
    return Simulation(Case(setting_of(given, "", "case"), "", {}), all_solvers(), {.ranks = ranks()})
        .solver()
        .clock()
        .step;
  });
  module.def(
      "main",
      [](Words words) {
        std::vector<char*> arguments;
        for (std::string& word : words) arguments.push_back(word.data());
        return run_command_line(static_cast<int>(arguments.size()), arguments.data());
      },
      WithoutGil());
  bind_run(module);
}

}  // namespace
}  // namespace meanfree::python

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param)
NB_MODULE(_core, module) { meanfree::python::bind(module); }
