"""Typeset formulas as they were written: terms in their order, one bar to a fraction."""

import re
from decimal import Decimal
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from ..language.averages import Average
from ..language.expressions import Elsewhere, Named, operands

TEX_RELATIONS = {"=": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "=", "!=": r"\ne"}
EXPECTATION = r"\mathbb{E}#0"


def _restriction(expr: Basic) -> tuple[Expr, Basic] | None:
    """Return the value and the condition of a formula that is 0 where that condition fails."""
    cases, *others = [factor for factor in operands(expr, sympy.Mul) if factor != 1] or [expr]
    if isinstance(cases, sympy.Piecewise) and len(cases.args) == 2 and not others:
        (value, condition), (otherwise, last) = (case.args for case in cases.args)
        if otherwise == 0 and last is sympy.true:
            return value, condition
    return None


def _is_open_ended(factor: Expr) -> bool:
    """Whether what follows it could be taken for more of its body, as in 𝔼 X Y."""
    if isinstance(factor, Average):
        body, _, law = factor.args
        return getattr(law, "tex", "").endswith("#0") and isinstance(body, AppliedUndef | Named)
    return isinstance(factor, sympy.Sum | sympy.Derivative)


def _quantified(expr: Basic) -> tuple[str, Basic, list[Basic]] | None:
    """A count of at least 1 says "for some", and one below 1 says "for all" of the opposite."""
    body, ranges = expr.lhs, list[Basic]()
    while isinstance(body, sympy.Sum):
        body, ranges = body.function, [*ranges, *body.limits[::-1]]
    if ranges and expr.rhs == 1 and (counted := _restriction(body)) and counted[0] == 1:
        if expr.rel_op == ">=":
            return "some", counted[1], ranges
        if expr.rel_op == "<" and counted[1].is_Relational:
            return "all", counted[1].negated, ranges
    return None


def _coefficient_and_rest(product: Expr) -> tuple[Expr, list[Expr]] | None:
    """In x/4 · exp(y), what follows the last division stays out of the fraction, if it is large."""
    factors = operands(product, sympy.Mul)
    last = max((i for i, x in enumerate(factors) if x.is_Pow and x.exp == -1), default=len(factors))
    rest = factors[last + 1 :]
    if any(isinstance(x, sympy.exp | sympy.Add | sympy.Sum) for x in rest):
        return sympy.Mul(*factors[: last + 1], evaluate=False), rest
    return None


def _bracket(inside: str) -> str:
    return rf"\left({inside}\right)"


class Printer(LatexPrinter):
    def __init__(self, *, as_written: bool):
        super().__init__({"order": "none"})
        self.as_written = as_written
        self.in_exponent = False

    def _print(self, expr: Any, **options: Any) -> Any:
        """sympy goes by a class's name, and would take a formula called beta for its function."""
        if isinstance(expr, Named):
            return self._print_Function(expr)
        return super()._print(expr, **options)

    def _print_Symbol(self, expr: Symbol, style: str = "plain") -> str:
        if marked := re.fullmatch(r"([A-Za-z]+)_(hat|bar|tilde|star)(_\w+)?", expr.name):
            letter, mark, rest = marked.groups("")
            expr = Symbol(f"{letter}^*{rest}" if mark == "star" else letter + mark + rest)
        return str(super()._print_Symbol(expr, style)).replace(r"\epsilon", r"\varepsilon")

    def _print_And(self, expr: Basic) -> str:
        """0 ≤ x and x ≤ 1 are one run."""
        text, end = "", None
        for part in expr.args:
            piece = _bracket(self._print(part)) if isinstance(part, sympy.Or) else self._print(part)
            rises = isinstance(part, sympy.Le | sympy.Lt)
            if rises and part.lhs == end:
                text += piece.removeprefix(self._print(end))
            else:
                text += r" \text{ and } " * bool(text) + piece
            end = part.rhs if rises else None
        return text

    def _print_Or(self, expr: Basic) -> str:
        parts = ((self._print(x), isinstance(x, sympy.And)) for x in expr.args)
        return r" \text{ or } ".join(_bracket(x) if is_both else x for x, is_both in parts)

    def _print_Not(self, expr: Basic) -> str:
        return r"\text{not } " + _bracket(self._print(expr.args[0]))

    def _in_words(self, kept: Elsewhere) -> str:
        """Say of which draws a quantity is a function. Each bound is a sum with a spare term."""
        quantity, _, forgetful = kept.args
        what, ends = self._print(quantity), [x.args[0] for x in forgetful.args if x.is_Add]
        if forgetful.name == "past":
            when = "after" if "path" in map(str, quantity.free_symbols) else "before"
            return rf"{what} \text{{ is known {when} step }} {self._print(ends[0])}"
        first, last = map(self._print, ends)
        if first == last and ends[0] in quantity.free_symbols:
            return rf"\text{{the }} {what} \text{{ are independent}}"
        which = rf"part }} {first}" if first == last else rf"parts }} {first}, \dots, {last}"
        return rf"{what} \text{{ depends only on {which}"

    def _print_Relational(self, expr: Basic) -> str:
        if isinstance(expr.rhs, Elsewhere):
            return self._in_words(expr.rhs)
        if quantified := _quantified(expr):
            word, condition, ranges = quantified
            written = (map(self._print, each) for each in ranges)
            where = (rf"{low} \le " * (low != "1") + rf"{i} \le {top}" for i, low, top in written)
            return rf"{self._print(condition)} \text{{ for {word} }} " + r",\, ".join(where)
        if getattr(expr.lhs, "event", False) and expr.rhs == 1 and expr.rel_op in ("==", "!="):
            subject, word, rest = self._print(expr.lhs).rpartition(r"\text{ ")
            denied = f"{subject}{word}not {rest}" if word else rf"\text{{not }} {rest}"
            return str(subject + word + rest if expr.rel_op == "==" else denied)
        return f"{self._print(expr.lhs)} {TEX_RELATIONS[expr.rel_op]} {self._print(expr.rhs)}"

    def _print_Add(self, expr: Expr, order: Any = None) -> str:
        terms = operands(expr, sympy.Add) if self.as_written else expr.as_ordered_terms()
        first, *rest = map(self._print, terms)
        return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest)

    def _print_Rational(self, expr: Expr) -> str:
        if self._is_decimal(expr):
            return f"{Decimal(expr.p) / expr.q:f}"
        return str(expr.p) if expr.q == 1 else self._print_Mul(expr)

    def _is_decimal(self, number: Expr) -> bool:
        """111/100 reads better as 1.11, but 1/10 and 3/4 do not."""
        is_short = number.q % 5 == 0 and 10**6 % number.q == 0 and 5 < abs(number.p) < 10**9
        return bool(self.as_written and is_short)

    def _print_Mul(self, expr: Expr) -> str:
        if self.as_written and not self.in_exponent and (split := _coefficient_and_rest(expr)):
            return f"{self._print_Mul(split[0])} {self._product(split[1], bare=False)}"
        negative, above, below = False, [], []
        for factor in operands(expr, sympy.Mul):
            if factor.is_Rational and self._is_decimal(factor):
                negative ^= factor.p < 0
                above.append(abs(factor))
            elif factor.is_Rational:
                negative ^= factor.p < 0
                above.append(sympy.Integer(abs(factor.p)))
                below.append(sympy.Integer(factor.q))
            elif factor.is_Pow and factor.exp == -1:
                below.append(factor.base)
            elif (
                factor.is_Pow and not self.as_written and factor.exp.is_Rational and factor.exp < 0
            ):
                below.append(factor.base**-factor.exp)
            else:
                above.append(factor)
        if not self.as_written:
            above, below = _gather_roots(above, below)
        above, below = [f for f in above if f != 1], [f for f in below if f != 1]
        sign = "-" if negative else ""
        if not below:
            return sign + self._product(above, bare=not negative)
        if self.in_exponent:
            bottom = self._product(below, bare=False)
            bottom = _bracket(bottom) if len(below) > 1 or below[0].is_Mul else bottom
            return f"{sign}{self._product(above, bare=False)}/{bottom}"
        return rf"{sign}\frac{{{self._product(above)}}}{{{self._product(below)}}}"

    def _product(self, factors: list[Expr], *, bare: bool = True) -> str:
        """`bare` says that a lone sum needs no brackets here."""
        result = ""
        for i, factor in enumerate(factors):
            piece, last = self._print(factor), i == len(factors) - 1
            open_ended = _is_open_ended(factor) and not last
            if (
                (factor.is_Add or piece[0] == "-")
                and not (bare and len(factors) == 1)
                or open_ended
            ):
                piece = _bracket(piece)
            elif isinstance(factor, sympy.log) and not last and not piece.endswith(")"):
                piece = rf"\ln{_bracket(self._print(factor.args[0]))}"
            result += (r" \cdot " if re.match(r"\d|\\frac", piece) else " ") * bool(i) + piece
        return result or "1"

    def _script(self, exponent: Expr) -> str:
        outer, self.in_exponent = self.in_exponent, True
        script = self._print(exponent)
        self.in_exponent = outer
        return str(script)

    def _print_Pow(self, expr: Expr) -> str:
        if expr.exp == sympy.S.Half:
            return rf"\sqrt{{{self._print(expr.base)}}}"
        if expr.exp == -1 or (not self.as_written and expr.exp.is_Rational and expr.exp < 0):
            return self._print_Mul(expr)
        base = self._print(expr.base)
        is_name = isinstance(expr.base, Symbol | AppliedUndef | Named) and "^" not in base
        if not re.fullmatch(r"\d+|e|\\pi", base) and not is_name:
            base = _bracket(base)
        return f"{base}^{{{self._script(expr.exp)}}}"

    def _print_Sum(self, expr: Expr) -> str:
        function, where = expr.function, ""
        if (restriction := _restriction(function)) and restriction[0] != 1:
            function, where = restriction[0], self._print(restriction[1])
        body, signs = self._print(function), ""
        for index, first, last in (map(self._print, limit) for limit in expr.limits):
            start = rf"\substack{{{index}={first} \\ {where}}}" if where else f"{index}={first}"
            signs, where = rf"\sum_{{{start}}}^{{{last}}} {signs}", ""
        factors = [factor for factor in operands(function, sympy.Mul) if factor != 1]
        is_loose = body[0] == "-" or (len(factors) == 1 and factors[0].is_Add)
        return signs + (_bracket(body) if is_loose else body)

    def _print_Piecewise(self, expr: Expr) -> str:
        if (restriction := _restriction(expr)) and restriction[0] == 1:
            return rf"\mathbb{{1}}\{{{self._print(restriction[1])}\}}"
        return str(super()._print_Piecewise(expr))

    def _print_ITE(self, expr: Basic) -> str:
        test, then, otherwise = map(self._print, expr.args)
        return _bracket(rf"{then} \text{{ if }} {test} \text{{, else }} {otherwise}")

    def _print_Average(self, expr: Average) -> str:
        body, drawn, law = expr.args
        template, restriction = getattr(law, "tex", None), _restriction(body)
        if template == EXPECTATION and restriction and restriction[0] == 1:
            return r"\mathbb{P}" + _bracket(self._print(restriction[1]))
        inside = self._print(body)
        if template is None:
            name, where = self._print(Symbol(law.name)), ", ".join(map(self._print, law.args))
            return (f"{{{name}}}_{{{where}}}" if where else name) + rf"\left[{inside}\right]"
        if all(drawn in entry.free_symbols for entry in body.atoms(AppliedUndef)) or not law.args:
            inside = inside.replace(f"({self._print(drawn)})", "")  # P V, as the papers write it
        runs_on = inside.endswith(")") and not template.endswith("#0")
        is_one_name = isinstance(body, AppliedUndef | Named) and not runs_on
        inside = rf"\, {inside}" if is_one_name else rf"\left[{inside}\right]"
        return self._filled(template, law.args).replace("#0", inside)

    def _filled(self, template: str, args: tuple[Basic, ...]) -> str:
        if any(int(slot) > len(args) for slot in re.findall(r"#([1-9])", template)):
            raise ValueError(f"the TeX {template} needs more than {len(args)} arguments")
        return re.sub(r"#([1-9])", lambda slot: self._print(args[int(slot[1]) - 1]), template)

    def _print_ExpBase(self, expr: Expr, exp: Any = None) -> str:
        if expr.args[0].count_ops() <= 4:
            return f"e^{{{self._script(expr.args[0])}}}"
        return rf"\exp{_bracket(self._print(expr.args[0]))}"

    def _print_log(self, expr: Expr, exp: Any = None) -> str:
        name = r"\ln" if len(expr.args) == 1 else rf"\log_{{{self._print(expr.args[1])}}}"
        inside = self._print(expr.args[0])
        return f"{name} {inside}" if expr.args[0].is_Atom else name + _bracket(inside)

    def _print_Function(self, expr: Expr, exp: Any = None) -> str:
        if isinstance(expr, Named) and "#" not in expr.tex:
            return expr.tex + _bracket(", ".join(map(self._print, expr.args)))
        if isinstance(expr, Named | AppliedUndef) and hasattr(expr, "tex"):
            return self._filled(expr.tex.replace("#0", ""), expr.args)
        if isinstance(expr, AppliedUndef):
            return f"{self._print(Symbol(expr.name))}({', '.join(map(self._print, expr.args))})"
        return str(super()._print_Function(expr, exp))


def _gather_roots(above: list[Expr], below: list[Expr]) -> tuple[list[Expr], list[Expr]]:
    """Turn √2 √L / √n into √(2L/n)."""

    def is_root(factor: Expr) -> bool:
        return bool(factor.is_Pow and factor.exp == sympy.S.Half)

    inside = [f.base for f in above if is_root(f)]
    if not inside:
        return above, below
    inside += [sympy.Pow(f.base, -1, evaluate=False) for f in below if is_root(f)]
    root = sympy.Pow(sympy.Mul(*inside, evaluate=False), sympy.S.Half, evaluate=False)
    return [*(f for f in above if not is_root(f)), root], [f for f in below if not is_root(f)]
