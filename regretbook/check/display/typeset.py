"""Display claims and facts, with their hypotheses and their verdicts."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.core.parameters import global_parameters

from ..language.averages import Average
from ..language.expressions import Elsewhere, Named, entries_of, symbols_of
from ..language.terms import SIGNS, sign_of
from ..language.text import plain
from .data import MIME_TYPE, ClaimData, LineData
from .printer import TEX_RELATIONS, Printer

PAGE = 72  # characters across
TEX_SPECIALS = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ", "<": r"\lt ", ">": r"\gt "}


class Line(NamedTuple):
    relation: str
    formula: Expr
    reason: str
    facts: tuple[str, ...] = ()  # those that the reason names


class Refutation(NamedTuple):
    point: Mapping[Symbol, Expr]
    sides: tuple[float, ...]  # both values there, if they can be computed
    word: str = "False"

    def __str__(self) -> str:
        where = f" at {tex_point(self.point)}" * bool(self.point)
        if not self.sides:
            return f"✗ {markdown(self.word)}{where}."
        left, right = told_apart(*self.sides)
        return f"✗ {self.word}{where}: the left side is {left} and the right is {right}."


def tex_point(point: Mapping[Symbol, Expr]) -> str:
    return ", ".join(f"${tex(s)} = {sympy.sstr(value)}$" for s, value in point.items())


def told_apart(x: float, y: float) -> tuple[str, str]:
    """Return two numbers to four digits, or to as many as it takes to show that they differ."""
    pairs = [(f"{x:.{digits}g}", f"{y:.{digits}g}") for digits in range(4, 18)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


@dataclass(frozen=True, repr=False)
class Statement:
    """A derivation and its verdict."""

    _first: Expr
    _lines: tuple[Line, ...]
    _given: tuple[Basic, ...]
    _refutation: Refutation | None
    _as_written: bool

    def __repr__(self) -> str:
        steps = "".join(f" {line.relation} {plain(line.formula)}" for line in self._lines)
        verdict = "Proved" if self._refutation is None else "False"
        integers = [f"integer {symbol}" for symbol in self._symbols() if symbol.is_integer]
        conditions = ", ".join([*map(plain, self._conditions()), *integers])
        claim = f"{verdict}: {plain(self._first)}{steps}" + (conditions and f", for {conditions}")
        return ". ".join([claim, *self._notes(brief=False)])

    def _data(self) -> ClaimData:
        write = partial(tex, as_written=self._as_written)
        lines = [
            LineData(relation=TEX_RELATIONS[x.relation], formula=write(x.formula), reason=x.reason)
            for x in self._lines
        ]
        return ClaimData(
            is_proved=self._refutation is None,
            first=write(self._first),
            lines=lines,
            hypotheses=self._hypotheses(),
            proves="",
            cites=[],
            rests_on=[],
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, ClaimData]:
        return {MIME_TYPE: self._data()}

    def _repr_markdown_(self) -> str:
        data, notes = self._data(), (f" {markdown(note)}." for note in self._notes(brief=True))
        return f"$$\n{self._derivation(data)}\n$$\n\n{self._verdict(data)}{''.join(notes)}"

    def _repr_latex_(self) -> str:
        data = self._data()
        verdict = self._verdict(data) + "".join(f" {note}." for note in self._notes(brief=True))
        verdict = _text(verdict.replace("✓", r"$\checkmark$").replace("✗", r"$\times$"))
        return rf"$$\begin{{gathered}}{self._derivation(data)}\\{verdict}\end{{gathered}}$$"

    def _notes(self, *, brief: bool) -> list[str]:
        """Sentences to follow the verdict, as text with `$TeX$`."""
        return []

    def _derivation(self, data: ClaimData) -> str:
        rows = [f"{line['relation']} {line['formula']}" for line in data["lines"]]
        first, reasons = data["first"], [line["reason"] for line in data["lines"]]
        if reasons == [""]:
            return f"{first} {rows[0]}"
        left, right = width(first), max(map(width, rows))
        beside = max(len(why) + 4 for why in reasons)
        formulas = self._formulas()
        has_tables = any(x.atoms(AppliedUndef) for x in [*formulas, *_definitions(formulas)])
        if has_tables and max(left, right) + beside > PAGE:  # Each reason goes under its line.
            notes = [rf" \\ &\qquad {{\scriptstyle {_text(why)}}}" * bool(why) for why in reasons]
            rows, beside = [f"&{row}{note}" for row, note in zip(rows, notes, strict=True)], 0
        else:
            rows = [f"&{row} && {_text(why)}" for row, why in zip(rows, reasons, strict=True)]
        is_long = left + right + beside > PAGE if has_tables else self._first.count_ops() > 5
        if is_long:  # The left side gets its own line, or the page scrolls.
            rows = [f"&{first}"] + [row.replace("&", r"&\quad ", 1) for row in rows]
        else:
            rows[0] = f"{first} {rows[0]}"
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _formulas(self) -> list[Basic]:
        return [self._first, *(line.formula for line in self._lines), *self._given]

    def _symbols(self) -> list[Symbol]:
        return list(_symbols(*self._formulas()))

    def _conditions(self) -> Iterator[Basic]:
        """The symbols' declared signs, unless a hypothesis says more; then the hypotheses."""
        orders = [c for c in self._given if hasattr(c, "gts") and c.gts.is_Symbol]
        orders = [c for c in orders if c.lts.is_positive or (c.lts == 0 and c.rel_op in "<>")]
        floors: set[Symbol] = set()
        for _ in orders:  # a ≥ 2√a does not say that a > 0, and neither do a ≥ b and b ≥ a.
            open_still = {c.gts for c in orders} - floors
            floors |= {c.gts for c in orders if not c.lts.free_symbols & open_still}
        for symbol in self._symbols():
            if (sign := sign_of(symbol)) and not (symbol.is_nonnegative and symbol in floors):
                yield SIGNS[sign](symbol, 0, evaluate=False)
        yield from self._given

    def _verdict(self, data: ClaimData) -> str:
        if self._refutation is not None:
            return str(self._refutation)
        hypotheses = "; ".join(data["hypotheses"])
        return f"✓ Proved for {hypotheses}." if hypotheses else "✓ Proved."

    def _hypotheses(self) -> list[str]:
        signed = {c.lhs: c.rel_op for c in self._conditions() if c not in self._given}
        groups: dict[tuple[str, str], list[str]] = {}
        for symbol in self._symbols():
            sign = f" {TEX_RELATIONS[signed[symbol]]} 0" if symbol in signed else ""
            if symbol.is_integer:
                groups.setdefault(("integer ", sign.replace("> 0", r"\ge 1")), []).append(
                    tex(symbol)
                )
            elif sign or symbol not in symbols_of(self._given):
                groups.setdefault(("" if sign else "real ", sign), []).append(tex(symbol))
        conditions = [f"{kind}${', '.join(names)}{sign}$" for (kind, sign), names in groups.items()]
        return conditions + [f"${_tex_condition(condition)}$" for condition in self._given]


@dataclass(frozen=True, repr=False)
class Posit:
    """A statement that is taken on trust."""

    name: str
    statement: Basic
    for_all: tuple[Symbol, ...]
    given: tuple[Basic, ...]
    _as_written: bool

    def __repr__(self) -> str:
        return f"Assumed ({self.name}): {plain(self.statement)}{self._range(plain)}"

    def _repr_markdown_(self) -> str:
        statement = tex(self.statement, as_written=self._as_written)
        return f"$$\n{statement}\n$$\n\nAssumed ({markdown(self.name)}){self._range_in_tex()}."

    def _range_in_tex(self) -> str:
        return self._range(lambda expr: f"${_tex_condition(expr)}$")

    def _range(self, write: Callable[[Basic], str]) -> str:
        symbols = _symbols(self.statement, *self.given)
        signs = [SIGNS[sign](s, 0, evaluate=False) for s in symbols if (sign := sign_of(s))]
        parts = {
            ", for all ": self.for_all,
            ", where ": [*signs, *self.given],
            "; integer ": [symbol for symbol in symbols if symbol.is_integer],
        }
        return "".join(lead + ", ".join(map(write, xs)) for lead, xs in parts.items() if xs)


def _tex_condition(condition: Basic) -> str:
    """A block's own hypotheses are made before it stops sympy, unless they come from a fact."""
    return tex(condition, as_written=bool(condition.atoms(AppliedUndef, Named)))


def is_as_written() -> bool:
    return not global_parameters.evaluate


@lru_cache(maxsize=64)
def _symbols(*formulas: Basic) -> tuple[Symbol, ...]:
    """Those in sight. Also tables, and symbols inside named functions, if they are declared."""
    formulas = tuple(x.args[0] if isinstance(x, Elsewhere) else x for x in formulas)
    everything = [*formulas, *_definitions(formulas)]
    tables = {entries_of(entry) for f in everything for entry in f.atoms(AppliedUndef)}
    drawn = {mean.args[1] for f in everything for mean in f.atoms(Average)}
    hidden = [s for s in [*hidden_symbols(formulas), *tables, *drawn] if s.is_integer or sign_of(s)]
    return tuple(symbols_of([*formulas, *hidden]))


def hidden_symbols(formulas: Sequence[Basic]) -> Iterator[Symbol]:
    """The symbols that named functions use without being given them."""
    for call in {call for formula in formulas for call in formula.atoms(Named)}:
        yield from set(symbols_of([definition := call.unfold()])) - call.free_symbols
        yield from hidden_symbols([definition])


def _definitions(formulas: Sequence[Basic]) -> list[Basic]:
    unfolded = [call.unfold() for formula in formulas for call in formula.atoms(Named)]
    return unfolded and unfolded + _definitions(unfolded)


def tex(expr: Basic, *, as_written: bool = True) -> str:
    """Return `expr` as TeX. If sympy has rewritten it, gather the roots that sympy split."""
    with sympy.evaluate(True):
        return str(Printer(as_written=as_written).doprint(expr))


def width(formula: str) -> int:
    """Estimate the characters that TeX takes up. Scripts are small, and a fraction is stacked."""
    flat = re.sub(r"\\(left|right|hat|bar|tilde|frac|mathbb|operatorname|text|,)", "", formula)
    flat = re.sub(r"[_^](\{(?:[^{}]|\{[^{}]*\})*\}|.)", "x", re.sub(r"\\[a-zA-Z]+", "xx", flat))
    return len(re.sub(r"[{} ]", "", flat)) + 2 * len(re.findall("[-+=]", flat))


def markdown(words: str) -> str:
    """Return Markdown for text with $mathematics$ in it; the text stays text."""
    pattern = r"(\$[^$<>]+\$)|([\\`*_{}\[\]<>&$#|~])"
    return re.sub(pattern, lambda match: match[1] or f"\\{match[2]}", " ".join(words.split()))


def _text(words: str) -> str:
    """Return TeX for text with $mathematics$ in it; the text stays text."""
    parts = []
    for piece in re.split(r"(\$[^$]+\$|[\\^~<>{}%&#_$])", words):
        if len(piece) > 2 and piece[0] == "$":
            parts.append(f"{{{piece[1:-1]}}}")
        elif len(piece) == 1 and piece in "\\^~<>{}%&#_$":
            parts.append(TEX_SPECIALS.get(piece, "\\" + piece))
        elif piece:
            parts.append(rf"\text{{{piece}}}")
    return "".join(parts)
