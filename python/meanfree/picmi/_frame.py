"""PICMI's axes and expressions as those of a case. Its 2D plane is x-z, which becomes x-y, with y as minus z."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from meanfree._core import InputError
from meanfree.picmi import constants

NAMED = {"pi": math.pi, "clight": constants.c, "epsilon0": constants.ep0} | {
    name: getattr(constants, name) for name in ("mu0", "q_e", "m_e", "m_p", "kb")
}
OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "-", ast.UAdd: "+"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.And: "&&", ast.Or: "||"},
}
SPECIAL = {"if_": "({} ? {} : {})", "heaviside": "({0} == 0 ? {1} : {0} > 0)"}


class Frame:
    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.variables = {"x": "x", "y": "y", "z": "z"} if dimensions == 3 else {"x": "x", "y": "0", "z": "y"}

    def place(self, point: Sequence[Any]) -> list[Any]:
        return list(point) if self.dimensions == 3 else [point[0], point[2]]

    def vector(self, given: Sequence[Any]) -> list[Any]:
        """Of numbers, arrays or formulas."""
        x, y, z = given
        return [x, y, z] if self.dimensions == 3 else [x, z, f"-({y})" if isinstance(y, str) else -y]

    def within(self, formula: str, lower: Sequence[float | None], upper: Sequence[float | None]) -> str:
        """The formula inside these bounds, and else 0."""
        tests = [
            f"{axis} {sign} {bound!r}"
            for sign, bounds in [(">=", lower), ("<", upper)]
            for axis, bound in zip("xyz", self.place(bounds), strict=False)
            if bound is not None
        ]
        return f"({' && '.join(tests)} ? {formula} : 0)" if tests else formula

    def formula(self, expression: str | float, named: Mapping[str, Any]) -> str:
        """Expressions are in Python's syntax, with ^ for a power too, and `if(a, b, c)`."""
        text = re.sub(r"\b(if|lambda)\b", r"\1_", str(expression)).replace("^", "**")
        try:
            return self._translate(ast.parse(text.strip(), mode="eval").body, named)
        except (SyntaxError, KeyError, IndexError) as error:
            problem = f"{error} is not defined; give it as a keyword" if isinstance(error, KeyError) else error
            raise InputError(f"in the expression {expression!r}: {problem}") from None

    def _translate(self, node: ast.expr, named: Mapping[str, Any]) -> str:
        def each(*nodes: ast.expr) -> list[str]:
            return [self._translate(one, named) for one in nodes]

        match node:
            case ast.Constant(int() | float() as number):
                return repr(float(number))
            case ast.Name(name) if name in self.variables or name == "t":
                return self.variables.get(name, name)
            case ast.Name(name):
                value = {**NAMED, **named}["lambda" if name == "lambda_" else name]
                others = {key: other for key, other in named.items() if key != name}
                return self.formula(value, others) if isinstance(value, str) else f"({float(value)!r})"
            case ast.UnaryOp(operator, operand) if type(operator) in OPERATORS:
                return f"({OPERATORS[type(operator)]}{each(operand)[0]})"
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
                type(operator) in OPERATORS
            ):
                return "(" + f" {OPERATORS[type(operator)]} ".join(each(left, right)) + ")"
            case ast.BoolOp(operator, values):
                return "(" + f" {OPERATORS[type(operator)]} ".join(each(*values)) + ")"
            case ast.Call(ast.Name(name), arguments, []):
                parts = each(*arguments)
                return SPECIAL[name].format(*parts) if name in SPECIAL else f"{name}({', '.join(parts)})"
        raise SyntaxError(f"meanfree does not support {ast.unparse(node)!r}")
