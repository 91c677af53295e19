#include "meanfree/base/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <bit>
#include <cctype>
#include <map>

#include "meanfree/base/error.hpp"
#include "meanfree/base/formula_batch.hpp"
#include "meanfree/base/text.hpp"

namespace meanfree {
namespace {

constexpr std::array<std::string_view, 4> variable_names = {"x", "y", "z", "t"};
constexpr std::size_t longest_formula = 10000;

const Operation* find_operation(std::string_view name) {
  const auto all = formula_operations();
  const auto found = std::ranges::find(all, name, &Operation::name);
  return found == all.end() ? nullptr : &*found;
}

bool is_function(const Operation& operation) { return std::isalpha(operation.name[0]) != 0; }

/// Collects nodes. It folds constants, and gives a repeated expression the node that it had before.
class Builder {
 public:
  int leaf(const Formula::Node& node) { return add(node); }

  int call(const Operation& operation, const std::array<int, 3>& operands) {
    Formula::Node node{.operation = &operation, .operands = operands};
    std::array<Values, 3> values;
    for (int i = 0; i < operation.arity; ++i) {
      node.uses |= nodes_[operands[i]].uses;
      values[i] = {&nodes_[operands[i]].number};
    }
    if (node.uses == 0) {
      operation.apply(values, &node.number, 1);
      return add({.number = node.number});
    }
    const bool squares = operation.name == "pow" && nodes_[operands[1]].uses == 0 && values[1][0] == 2;
    return add(squares ? Formula::Node{find_operation("*"), {operands[0], operands[0]}, node.uses} : node);
  }

  int include(const Formula& formula) {
    std::vector<int> moved;
    for (Formula::Node node : formula.nodes()) {
      for (int i = 0; node.operation != nullptr && i < node.operation->arity; ++i) {
        node.operands[i] = moved[node.operands[i]];
      }
      moved.push_back(add(node));
    }
    return moved.back();
  }

  /// The program that ends in `result`.
  std::vector<Formula::Node> finish(int result) const {
    if (nodes_[result].uses == 0) return {nodes_[result]};
    return {nodes_.begin(), nodes_.begin() + result + 1};
  }

 private:
  int add(const Formula::Node& node) {
    const Key key{node.operation, node.operands, node.uses, std::bit_cast<std::uint64_t>(node.number)};
    const auto [entry, is_new] = known_.try_emplace(key, static_cast<int>(nodes_.size()));
    if (is_new) nodes_.push_back(node);
    return entry->second;
  }

  using Key = std::tuple<const Operation*, std::array<int, 3>, Variables, std::uint64_t>;
  std::vector<Formula::Node> nodes_;
  std::map<Key, int> known_;
};

/// Turns muparser's reverse Polish code into nodes.
class Translator {
 public:
  Translator(const std::string& text, const Formula::Lookup& lookup) : lookup_(lookup) {
    parser_.EnableOptimizer(false);
    parser_.ClearFun();
    parser_.ClearConst();
    parser_.ClearInfixOprt();
    parser_.DefineInfixOprt("-", negate);
    parser_.DefineInfixOprt("+", keep);
    // The functions only mark calls in the code: the user data tells which operation is meant.
    for (const Operation& operation : formula_operations()) {
      if (!is_function(operation)) continue;
      parser_.DefineFunUserData(
          std::string(operation.name), +[](void*, const double*, int) { return 0.0; },
          const_cast<Operation*>(&operation));
    }
    parser_.SetVarFactory([](const char* name, void* names) { return &(*static_cast<decltype(names_)*>(names))[name]; },
                          &names_);
    parser_.SetExpr(text);
  }

  std::vector<Formula::Node> translate() {
    try {
      parser_.Eval();
    } catch (const mu::ParserError& error) {
      throw InputError(explain(error));
    }
    if (parser_.GetNumResults() != 1) throw InputError("a comma stands outside a function; write decimals as 1.5");
    for (const mu::SToken* token = parser_.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) read(*token);
    return builder_.finish(stack_.back().node);
  }

 private:
  struct Operand {
    int node;
    bool is_ordering = false;
  };

  static double negate(double a) { return -a; }
  static double keep(double a) { return a; }

  static std::string explain(const mu::ParserError& error) {
    const std::string& text = error.GetExpr();
    if (text.find("**") != std::string::npos) return "write a power as a^b";
    if (error.GetCode() == mu::ecUNEXPECTED_PARENS && error.GetToken() == "(") {
      Words functions;
      for (const Operation& operation : formula_operations()) {
        if (is_function(operation)) functions.emplace_back(operation.name);
      }
      return fmt::format("a '(' follows something that is no function; write a product with *, or call one of {}",
                         alternatives(functions));
    }
    if (error.GetCode() == mu::ecUNEXPECTED_VAR) {
      return fmt::format("an operator is missing before '{}'; write a product with *, as in 5 * mm", error.GetToken());
    }
    return error.GetMsg();
  }

  void read(const mu::SToken& token) {
    static const std::map<mu::ECmdCode, std::string_view> operators = {
        {mu::cmLE, "<="},   {mu::cmGE, ">="},   {mu::cmNEQ, "!="}, {mu::cmEQ, "=="},   {mu::cmLT, "<"},
        {mu::cmGT, ">"},    {mu::cmADD, "+"},   {mu::cmSUB, "-"},  {mu::cmMUL, "*"},   {mu::cmDIV, "/"},
        {mu::cmPOW, "pow"}, {mu::cmLAND, "&&"}, {mu::cmLOR, "||"}, {mu::cmENDIF, "?:"}};
    switch (token.Cmd) {
      case mu::cmVAL:
        stack_.push_back({builder_.leaf({.number = token.Val.data2})});
        break;
      case mu::cmVAR:
        push_name(std::ranges::find(names_, token.Val.ptr, [](auto& entry) { return &entry.second; })->first);
        break;
      case mu::cmFUNC:
        call_function(token);
        break;
      case mu::cmIF:
      case mu::cmELSE:
        break;
      case mu::cmASSIGN:
        throw InputError("'=' would assign; compare with ==");
      default:
        call(*find_operation(operators.at(token.Cmd)));
    }
  }

  void push_name(const std::string& name) {
    const auto variable = std::ranges::find(variable_names, name) - variable_names.begin();
    const bool is_variable = variable < std::ssize(variable_names);
    stack_.push_back({is_variable ? builder_.leaf({.uses = 1U << variable}) : builder_.include(lookup_(name))});
  }

  void call_function(const mu::SToken& token) {
    const auto* operation = static_cast<const Operation*>(token.Fun.cb._pUserData);
    if (operation == nullptr) {
      if (token.Fun.cb.call_fun<1>(1.0) < 0) call(*find_operation("(-)"));
      return;
    }
    const int given = std::abs(token.Fun.argc);
    const bool takes_any = operation->name == "min" || operation->name == "max";
    if (!takes_any && given != operation->arity) {
      throw InputError(fmt::format("{} takes {} argument(s), not {}", operation->name, operation->arity, given));
    }
    for (int i = 0; i < (takes_any ? given - 1 : 1); ++i) call(*operation);
  }

  void call(const Operation& operation) {
    const bool is_ordering = operation.name[0] == '<' || operation.name[0] == '>';
    std::array<int, 3> operands{};
    for (int i = operation.arity - 1; i >= 0; --i) {
      if (is_ordering && stack_.back().is_ordering) {
        throw InputError("comparisons do not chain; write 0 < x && x < 2 for 0 < x < 2");
      }
      operands[i] = stack_.back().node;
      stack_.pop_back();
    }
    stack_.push_back({builder_.call(operation, operands), is_ordering});
  }

  const Formula::Lookup& lookup_;
  mu::Parser parser_;
  std::map<std::string, double> names_;
  Builder builder_;
  std::vector<Operand> stack_;
};

}  // namespace

Formula Formula::parse(const std::string& text, const Lookup& lookup) {
  if (text.size() > longest_formula) {
    throw InputError(fmt::format("it is over {} characters long; move parts into [constants]", longest_formula));
  }
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) throw InputError("it is empty; give a number");
  if (text.find_first_of(std::string_view("\0\"", 2)) != std::string::npos) {
    throw InputError("it holds a quotation mark or a NUL; remove that");
  }
  Formula formula;
  formula.nodes_ = Translator(text, lookup).translate();
  return formula;
}

Formula Formula::variable(int number) {
  Formula formula;
  formula.nodes_[0].uses = 1U << number;
  return formula;
}

bool Formula::reserves(std::string_view name) {
  return std::ranges::count(variable_names, name) > 0 || find_operation(name) != nullptr;
}

double Formula::operator()(const Point& position, double time) const {
  FormulaBatch batch(*this);
  for (int axis = 0; axis < 3; ++axis) batch.set(axis, position[axis]);
  batch.set(time_variable, time);
  return batch.values()[0];
}

}  // namespace meanfree
