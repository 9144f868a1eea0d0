"""Turn typed formulas into sympy's, as written. This file says what the text means."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, cast

import sympy
from lark import Token, Tree
from sympy import Basic, Expr, Rational, Symbol
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from ...language.averages import Average
from ...language.expressions import RELATIONS, Named, Notation, unevaluated
from .grammar import parsed
from .scope import Scope
from .sizes import size_of

Node = Any  # a Tree or a Token
HEADS = RELATIONS | {"==": sympy.Eq, "!=": sympy.Ne}
LONGEST_NUMBER = 60  # digits
OF_ONE = {
    "sqrt": sympy.sqrt,
    "ln": sympy.log,
    "log": sympy.log,
    **dict.fromkeys(["log2", "log_2"], lambda x: sympy.log(x) * sympy.Pow(sympy.log(2), -1)),
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "ceiling": sympy.ceiling,
    "factorial": sympy.factorial,
}
OF_MANY = {"min": sympy.Min, "max": sympy.Max}
OVER_A_RANGE = {"sum": sympy.Sum, "integral": sympy.Integral}
QUANTIFIERS = {"some": sympy.Ge, "every": sympy.Lt}
BUILT_IN = {*OF_ONE, *OF_MANY, *OVER_A_RANGE, *QUANTIFIERS, "indicator"}


def conditions(text: str, scope: Scope) -> list[Basic]:
    """Read a list with commas. In it, 1 <= h <= H is two conditions."""
    reader, found = Reader(scope), []
    for part in cast(list[Node], reader.parsed(text, "formulas").children):
        is_run = _is(part, "comparison")
        with unevaluated():
            found += reader.comparisons(part.children) if is_run else [reader.condition(part)]
    for one, other in pairwise(found):
        if _may_share_their_ends(one, other):
            both = f"{one.args[1]} and {other.args[0]}"
            raise ValueError(
                f"this is ambiguous: are both of {both} between the two ends? "
                "Write each condition whole, with its variable first"
            )
    return [_admitted(x, scope) for x in found]


def _opening(part: Node) -> str:
    """Return the first name or number in it."""
    return str(part) if isinstance(part, Token) else _opening(part.children[0])


def _admitted(formula: Basic, scope: Scope) -> Basic:
    size = size_of(formula)
    if scope.referee:
        scope.referee.require_modest(formula, size)
    return formula


def _may_share_their_ends(one: Basic, other: Basic) -> bool:
    """Many write 0 < x, y < 1 for two variables in one range."""
    ways = (sympy.Lt, sympy.Le), (sympy.Gt, sympy.Ge)
    if not any(isinstance(one, way) and isinstance(other, way) for way in ways):
        return False
    x, y = one.rhs, other.lhs
    return bool(not one.lhs.free_symbols and x.is_Symbol and y.is_Symbol and x != y)


def formula(text: str, scope: Scope) -> Expr:
    reader = Reader(scope)
    first, *others = reader.parsed(text, "formulas").children
    if others:
        raise ValueError("expected one formula, and found a list")
    with unevaluated():
        return _admitted(reader.number(first), scope)


def run_of_relations(text: str, scope: Scope) -> list[Any]:
    """Read a line of a chain, as formulas and relations in turn. It may open with either."""
    reader = Reader(scope)
    with unevaluated():
        return [
            str(part).replace("==", "=")
            if _is(part, "RELATION")
            else _admitted(reader.number(part), scope)
            for part in reader.parsed(text, "chain").children
        ]


def _is(node: Node, kind: str) -> bool:
    return (node.type if isinstance(node, Token) else node.data) == kind


class Reader:
    """Each rule of the grammar has a method here, which gets that rule's parts."""

    def __init__(self, scope: Scope):
        self.scope = scope

    def parsed(self, text: str, start: str) -> Tree[Token]:
        indices = re.findall(r"(?:\bfor\s|,)\s*([^\s,]+)\s+in\b", text, re.IGNORECASE)
        return parsed(text, start, lambda name: name not in indices and self._is_function(name))

    def _is_function(self, name: str) -> bool:
        if name not in self.scope.things and name.lower() in BUILT_IN:
            return True
        return not isinstance(self.scope.thing(name), Basic)

    def number(self, node: Node) -> Expr:
        if not isinstance(value := self._read(node), Expr):
            is_bare = isinstance(node, Token) and node.type == "FUNCTION"
            raise ValueError(
                f"{node} needs its places, as in {node}(…)"
                if is_bare
                else "a condition stands where a number should: write indicator(…) for its 0 or 1"
            )
        return value

    def condition(self, node: Node) -> Basic:
        if isinstance(value := self._read(node), Expr) or not isinstance(value, Boolean):
            raise ValueError("expected a condition, such as x >= 0; write one for each variable")
        return value

    def _read(self, node: Node) -> Any:
        if isinstance(node, Tree):
            return getattr(self, f"_{node.data}")(*node.children)
        if node.type == "NUMBER":
            return _exactly(node)
        if node.type == "FUNCTION" and node not in self.scope.things:
            raise ValueError(f"{node} needs brackets, as in {node}(…)")
        return self.scope.thing(node)

    def comparisons(self, parts: Sequence[Node]) -> list[Basic]:
        sides, signs = map(self.number, parts[::2]), list(map(str, parts[1::2]))
        if len(signs) > 1 and "!=" in signs:
            raise ValueError("a run of comparisons with != in it is ambiguous: write each apart")
        pairs = zip(signs, pairwise(sides), strict=True)
        return [Basic.__new__(HEADS[sign], *pair) for sign, pair in pairs]

    def _comparison(self, *parts: Node) -> Basic:
        return joined(sympy.And, self.comparisons(parts))

    def _either(self, *parts: Node) -> Basic:
        return joined(sympy.Or, list(map(self.condition, parts)))

    def _both(self, *parts: Node) -> Basic:
        return joined(sympy.And, list(map(self.condition, parts)))

    def _negated(self, part: Node) -> Basic:
        return negation(self.condition(part))

    def _choice(self, value: Node, condition: Node, otherwise: Node) -> Expr:
        return _where(self.condition(condition), self.number(value), self.number(otherwise))

    def _total(self, first: Node, *rest: Node) -> Expr:
        terms = (self._signed(*pair) for pair in zip(rest[::2], rest[1::2], strict=True))
        return sympy.Add(self.number(first), *terms)

    def _signed(self, sign: Node, part: Node) -> Expr:
        value = self.number(part)
        return value if sign == "+" else sympy.Mul(-1, value)

    def _product(self, first: Node, *rest: Node) -> Expr:
        factors = [self.number(first)]
        for sign, part in zip(rest[::2], rest[1::2], strict=True):
            bare = part
            while isinstance(bare, Tree) and bare.data == "signed":
                bare = bare.children[1]
            if sign == "/" and _is(bare, "adjacent"):
                raise ValueError(
                    f"a product after / is ambiguous, at /{_opening(bare)}: as in 1/2x, "
                    "write 1/(2x) or 1/2 * x"
                )
            factors.append(self.number(part) if sign == "*" else sympy.Pow(self.number(part), -1))
        return sympy.Mul(*factors)

    def _adjacent(self, *parts: Node) -> Expr:
        for before, after in pairwise(parts):
            opening = after.children[0] if _is(after, "power") else after
            if _is(opening, "NUMBER"):
                raise ValueError(f"a sign is missing before {opening}: for a product, write *")
            if (
                _is(before, "NAME")
                and _is(opening, "bracket")
                and _start(after) == before.end_pos
                and (before == "pi" or isinstance(opening.children[0], Token))
            ):
                raise ValueError(
                    f"{before} is a number here: declare it a table, or write * for a product"
                )
            last = before
            while isinstance(last, Tree) and last.data in ("power", "signed"):
                last = last.children[1]
            isjoined = (
                isinstance(last, Token) and last is not before and _start(after) == last.end_pos
            )
            if isjoined and not _is(opening, "bracket"):
                raise ValueError(
                    "a product after ^ is ambiguous, as in e^2x: write e^(2x) or e^2*x"
                )
        return sympy.Mul(*map(self.number, parts))

    def _power(self, base: Node, exponent: Node) -> Expr:
        bottom, top = self.number(base), self.number(exponent)
        return sympy.exp(top) if bottom is sympy.E else sympy.Pow(bottom, top)

    def _bracket(self, inside: Node) -> Any:
        return self._read(inside)

    def _absolute(self, inside: Node) -> Expr:
        return sympy.Abs(self.number(inside))

    def _call(self, name: Token, *parts: Node) -> Any:
        word, is_ranging = name.lower(), _is(parts[0], "ranging")
        if name not in self.scope.things and word in OVER_A_RANGE and is_ranging:
            return self._over_a_range(OVER_A_RANGE[word], *parts[0].children)
        if name not in self.scope.things and word in QUANTIFIERS:
            return self._quantified(word, parts[0])
        if is_ranging and word in OF_MANY:
            raise ValueError(
                f"there is no {word} over a range: declare an integer table for the best place, "
                "and state as facts that it attains the value and that no other does better"
            )
        if is_ranging or name not in self.scope.things and word in OVER_A_RANGE:
            raise ValueError("write sum(f(k) for k in 1..K), or integral(x^2 for x in 0..1)")
        if name in self.scope.things:
            return self._entry(name, self.scope.things[name], parts)
        if word in OF_MANY and len(parts) > 1:
            return Basic.__new__(OF_MANY[word], *map(self.number, parts))
        if word in OF_MANY or len(parts) > 1:
            raise ValueError(
                f"{name} takes {'two or more formulas' if word in OF_MANY else 'one formula'}"
            )
        if word == "indicator":
            return self._counted(parts[0])
        return OF_ONE[word](self.number(parts[0]))

    def _quantified(self, word: str, inside: Node) -> Basic:
        """Count the places where the condition holds or, for `every`, where it fails."""
        if not _is(inside, "ranging"):
            raise ValueError(f"write {word}(f(k) > 0 for k in 1..K)")
        condition, *ranges = inside.children
        counted = Tree("counted", [Tree("negated", [condition]) if word == "every" else condition])
        count = self._over_a_range(sympy.Sum, counted, *ranges)
        return Basic.__new__(QUANTIFIERS[word], count, sympy.S.One)

    def _counted(self, condition: Node) -> Expr:
        return _where(self.condition(condition), sympy.S.One)

    def _entry(self, name: Token, function: Callable[..., Any], parts: Sequence[Node]) -> Any:
        """Only a theory's own notation, such as P(V_hat), takes a whole table or a condition."""
        places = list(map(self._read if isinstance(function, Notation) else self.number, parts))
        try:
            made = function(*places)
            if isinstance(made, Named) and not hasattr(made, "size"):  # Only this tests its places.
                made.unfold()
            if isinstance(made, Named | AppliedUndef) and not all(
                isinstance(x, Expr) for x in made.args
            ):
                raise TypeError
        except (TypeError, ValueError, AttributeError):
            raise ValueError(f"{name} does not take these {len(parts)} places") from None
        for place, bound in zip(places, getattr(made, "bound_round", ()), strict=False):
            if caught := sorted(map(str, place.free_symbols & bound)):
                raise ValueError(
                    f"a sum or an average in {name} runs over {caught[0]}, "
                    f"so to pass it {caught[0]} is ambiguous: write the formula out"
                )
        if isinstance(made, AppliedUndef | Average) and (spare := self.scope.spare_places(made)):
            law = f": the law's own follow the formula, as in {name}(V(y), s)"
            raise ValueError(
                f"{name} has {len(parts) - spare} places elsewhere, and {len(parts)} here"
                + law * (isinstance(made, Average) and spare < 0)
            )
        return made

    def _over_a_range(self, head: Any, body: Node, *rest: Node) -> Expr:
        """`rest` has the ranges, the outermost first, and then any condition."""
        if not rest:
            return self.number(body)
        if _is(rest[0], "usual"):
            ranges = (Tree("range", [name]) for name in rest[0].children)
            return self._over_a_range(head, body, *ranges, *rest[1:])
        if not _is(rest[0], "range"):
            return _where(self.condition(rest[0]), self.number(body))
        name, *ends = rest[0].children
        if not (ends := list(map(self.number, ends)) or self.scope.ranges.get(name)):
            last = name.upper() if name.islower() and name.upper() in self.scope.things else "n"
            raise ValueError(f"give {name} its range, as in: for {name} in 1..{last}")
        kind = {"integer": True} if head is sympy.Sum else {"real": True}
        index = self.scope.things.get(name, Symbol(name, **kind))
        if not isinstance(index, Symbol):
            raise ValueError(f"{name} already has a meaning, so nothing can run over it")
        term = Reader(self.scope.inner(**{str(name): index}))._over_a_range(head, body, *rest[1:])
        whole = Basic.__new__(head, term, sympy.Tuple(index, *ends))
        whole.is_commutative = True
        return whole


def _start(node: Node) -> int | None:
    return node.start_pos if isinstance(node, Token) else node.meta.start_pos


def joined(head: Any, parts: list[Basic]) -> Basic:
    """sympy would turn `p or not p` into true, even where p is not defined."""
    if len(parts) == 1:
        return parts[0]
    whole = Basic.__new__(head, *parts)
    whole._argset = frozenset(parts)
    return whole


def negation(condition: Basic) -> Basic:
    return condition.negated if condition.is_Relational else Basic.__new__(sympy.Not, condition)


def _where(condition: Basic, value: Expr, otherwise: Expr = sympy.S.Zero) -> Expr:
    pairs = (value, condition), (otherwise, sympy.true)
    return Basic.__new__(sympy.Piecewise, *(Basic.__new__(ExprCondPair, *pair) for pair in pairs))


def _exactly(digits: str) -> Rational:
    if len(digits) > LONGEST_NUMBER:
        raise ValueError(f"a number may have at most {LONGEST_NUMBER} digits")
    if "e" in digits.lower():
        raise ValueError(f"{digits} is ambiguous: write a power of 10 with ^, or e with *")
    if re.match(r"0\d", digits):
        raise ValueError(f"{digits} opens with 0: write a number without commas or spaces")
    whole, _, decimals = digits.partition(".")
    return Rational(int(whole + decimals), 10 ** len(decimals))
