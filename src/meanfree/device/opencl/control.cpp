#include "meanfree/device/opencl/control.hpp"

namespace meanfree::opencl {
namespace {

using Kind = Line::Kind;

/// A line that starts as another, and has its type and its name.
int add_like(Kind kind, int line) {
  Recorder& recorder = Recorder::current();
  const Line model = line >= 0 ? recorder.recording().lines[recorder.resolved(line)] : Line{};
  const int added = recorder.add(kind, model.type.c_str(), "$0", {line});
  recorder.name(added, model.name);
  return added;
}

std::vector<int> declare_variables(const Changed& changed) {
  std::vector<int> variables;
  for (const int* line : changed) variables.push_back(add_like(Kind::variable, *line));
  return variables;
}

/// Runs a scope's body, and ends the scope. Each symbol that it assigned then stands for its variable.
void run_body(Callback<> body, const Changed& changed, const std::vector<int>& variables) {
  Recorder& recorder = Recorder::current();
  std::vector<int> before;
  for (const int* line : changed) before.push_back(*line);
  body();
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (*changed[i] == before[i]) continue;
    recorder.add(Kind::assignment, "", "$0 = $1", {variables[i], *changed[i]});
    *changed[i] = variables[i];
  }
  recorder.add(Kind::close, "", "");
}

}  // namespace

void record_when(int condition, Callback<> body, const Changed& changed) {
  const std::vector<int> variables = declare_variables(changed);
  Recorder::current().add(Kind::open, "", "if ($0)", {condition});
  run_body(body, changed, variables);
}

void record_repeat(int first, int end, int stride, Callback<Symbol<Index>> body, const Changed& changed) {
  Recorder& recorder = Recorder::current();
  const std::vector<int> variables = declare_variables(changed);
  const int counter = recorder.add(Kind::variable, "long", "$0", {first});
  recorder.name(counter, "i");
  recorder.add(Kind::open, "", "for (; $0 < #1; $0 += $2)", {counter, end, stride});
  // The body works on copies, so that the order of the assignments at its end does not matter.
  for (std::size_t i = 0; i < changed.size(); ++i) *changed[i] = add_like(Kind::load, variables[i]);
  run_body([&] { body(Symbol<Index>::of(counter)); }, changed, variables);
  for (std::size_t i = 0; i < changed.size(); ++i) *changed[i] = variables[i];
}

}  // namespace meanfree::opencl
