"""Evaluate the text of a claim at a point, sharing no code with the checker or with sympy.

Numbers are exact fractions for as long as they can be, and have 100 digits after that.
"""

import ast
import math
import operator
from fractions import Fraction
from typing import Any

import mpmath

mp = mpmath.MPContext()
mp.dps = 100
Scope = dict[str, Any]

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
SIGNS = {
    ast.Lt: {-1},
    ast.LtE: {-1, 0},
    ast.Eq: {0},
    ast.NotEq: {-1, 1},
    ast.GtE: {0, 1},
    ast.Gt: {1},
}
NAMED = {"clip": ("z", "Piecewise((z, z >= 1), (0, True))"), "entropy": ("z", "-z*log(z)")}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """The numbers are too large, or too close, to tell."""


def holds(text: str, point: Scope) -> bool | None:
    """Is the relation defined and true at `point`? None if we cannot tell."""
    try:
        return bool(value_of(text, point))
    except Undefined:
        return False
    except Unsure:
        return None


def value_of(text: str, point: Scope) -> Any:
    is_rough = any(word in text for word in ("Integral", "oo", "Derivative"))
    return Oracle(mp.mpf(10) ** (-6 if is_rough else -60)).value(_tree(text), point)


def _tree(text: str) -> Any:
    return ast.parse(text, mode="eval").body


def _real(x: Any) -> Any:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


class Oracle:
    def __init__(self, tolerance: Any):
        self.tolerance = tolerance

    def value(self, node: Any, scope: Scope) -> Any:
        match node:
            case ast.Constant(value=bool(truth)):
                return truth
            case ast.Constant(value=int(whole)):
                return Fraction(whole)
            case ast.Name(id=name):
                return {"E": +mp.e, "pi": +mp.pi, "oo": mp.inf, **scope}[name]
            case ast.UnaryOp(op=ast.USub()):
                return -self.value(node.operand, scope)
            case ast.Call(
                func=ast.Name(id="Sum" | "Integral" | "Derivative" | "Piecewise" as name)
            ):
                return getattr(self, name.lower())(scope, *node.args)
            case ast.Call(func=ast.Name(id=name)):
                return self.call(name, *(self.value(arg, scope) for arg in node.args))
            case ast.Compare(ops=[op], comparators=[right]):
                sides = self.value(node.left, scope), self.value(right, scope)
                return self.sign(*sides) in SIGNS[type(op)]
        x, y = self.value(node.left, scope), self.value(node.right, scope)
        if isinstance(node.op, ast.Pow):
            return self.power(x, y)
        if isinstance(node.op, ast.Div):
            return self.apply(operator.mul, x, self.power(y, Fraction(-1)))
        return self.apply(OPERATORS[type(node.op)], x, y)

    def apply(self, function: Any, x: Any, y: Any) -> Any:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            if max(abs(x.numerator), x.denominator, abs(y.numerator), y.denominator) < 10**500:
                return function(x, y)
        elif function is operator.mul and any(isinstance(z, Fraction) and z == 0 for z in (x, y)):
            return Fraction(0)
        result = function(_real(x), _real(y))
        if (
            abs(result) > 1e40
            or function is not operator.mul
            and abs(result) < 1e-40 * abs(_real(x))
        ):
            raise Unsure
        return result

    def sign(self, x: Any, y: Any = Fraction(0)) -> int:
        if not (isinstance(x, Fraction) and isinstance(y, Fraction)):
            x, y = _real(x), _real(y)
            if abs(x - y) <= self.tolerance * (abs(x) + abs(y) + (self.tolerance > 1e-9)):
                raise Unsure
        return (x > y) - (x < y)

    def power(self, x: Any, y: Any) -> Any:
        if x == 0:
            if not isinstance(x, Fraction):
                raise Unsure
            if self.sign(y) < 0:
                raise Undefined
            return Fraction(y == 0)
        if isinstance(y, Fraction) and y.denominator == 1 and abs(y) <= 200:
            return x ** int(y)
        if x < 0:
            if self.sign(self.call("floor", y), y) != 0:
                raise Undefined
            return (-1) ** (int(y) % 2) * self.power(-x, y)
        return self.call("exp", self.apply(operator.mul, y, self.call("log", x)))

    def call(self, name: str, x: Any, *more: Any) -> Any:
        if name in NAMED:
            return self.value(_tree(NAMED[name][1]), {NAMED[name][0]: x})
        if name == "log":
            if x <= 0:
                raise Undefined
            result = Fraction(0) if isinstance(x, Fraction) and x == 1 else mp.log(_real(x))
            inverse = self.power(self.call("log", *more), Fraction(-1)) if more else Fraction(1)
            return self.apply(operator.mul, result, inverse)
        if name == "exp":
            if x > 10**4:
                raise Unsure
            return Fraction(1) if isinstance(x, Fraction) and x == 0 else mp.exp(_real(x))
        if name in ("floor", "ceiling"):
            if isinstance(x, Fraction):
                return Fraction(math.floor(x) if name == "floor" else math.ceil(x))
            self.sign(x, mp.nint(x))
            return Fraction(int(mp.floor(x)) + (name == "ceiling"))
        if name == "factorial":
            if self.sign(x, self.call("floor", x)) != 0 or x < 0:
                raise Undefined
            if x > 1000:
                raise Unsure
            return Fraction(math.factorial(int(x)))
        if name in ("Max", "Min"):
            return (max if name == "Max" else min)(x, *more, key=_real)
        if name in ("Eq", "Ne"):
            return (self.sign(x, *more) == 0) == (name == "Eq")
        if name in ("And", "Or", "Not"):
            return not x if name == "Not" else (all if name == "And" else any)([x, *more])
        return {"Abs": abs, "sqrt": lambda z: self.power(z, Fraction(1, 2))}[name](x)

    def piecewise(self, scope: Scope, *cases: Any) -> Any:
        for value, condition in (case.elts for case in cases):
            if self.value(condition, scope):
                return self.value(value, scope)
        raise Undefined

    def derivative(self, scope: Scope, body: Any, variable: Any) -> Any:
        x, h = scope[variable.id], Fraction(1, 10**15)
        self.value(body, scope)
        try:
            low, high = (_real(self.value(body, scope | {variable.id: x + d})) for d in (-h, h))
        except Undefined:
            raise Unsure from None
        return (high - low) / _real(2 * h)

    def sum(self, scope: Scope, body: Any, limits: Any) -> Any:
        index, (first, last) = limits.elts[0].id, (self.value(e, scope) for e in limits.elts[1:])
        if any(self.sign(e, self.call("floor", e)) for e in (first, last) if e != mp.inf):
            raise Undefined
        count = 400 if last == mp.inf else last - first + 1
        if not 0 <= count <= 400:
            raise Undefined if count < 0 else Unsure
        terms = [self.value(body, scope | {index: first + j}) for j in range(int(count))]
        if last != mp.inf and all(isinstance(term, Fraction) for term in terms):
            return sum(terms, Fraction(0))
        sums = [mp.fsum(map(_real, terms[:n])) for n in (25, 50, 100, 200, 400)]
        if last != mp.inf:
            return mp.fsum(map(_real, terms))
        if abs(sums[-1] - sums[-2]) <= 1e-12 * abs(sums[-1]):
            return sums[-1]
        for order in (1, 2, 3):  # Richardson's extrapolation, for tails in powers of 1/n
            sums = [
                (2**order * b - a) / (2**order - 1) for a, b in zip(sums, sums[1:], strict=False)
            ]
        if abs(sums[1] - sums[0]) > 1e-7 * abs(sums[1]):
            raise Unsure
        return sums[1]

    def integral(self, scope: Scope, body: Any, limits: Any) -> Any:
        name, (a, b) = limits.elts[0].id, (_real(self.value(e, scope)) for e in limits.elts[1:])
        inside = [Fraction(k, 4) for k in range(-12, 13) if min(a, b) < k / 4 < max(a, b)]
        for x in inside:
            self.value(body, scope | {name: x})
        cuts = sorted([a, b, *(mp.mpf(int(x)) for x in inside if x.denominator == 1)])

        def f(x: Any) -> Any:
            try:
                return _real(Oracle(0).value(body, scope | {name: x}))
            except Undefined:  # A node may have been rounded past an end.
                raise Unsure from None

        with mp.workdps(25):
            result, error = mp.quad(f, cuts, error=True, maxdegree=4)
        if error > 1e-9 * abs(result):
            raise Unsure
        return result if a < b else -result
