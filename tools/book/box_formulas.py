"""Write a theory's statements, with their hypotheses, as they stand in the book's boxes."""

import re
from collections.abc import Sequence

import sympy
from sympy import Basic

from regretbook.check.display.printer import TEX_RELATIONS, Printer
from regretbook.check.display.typeset import tex, width
from regretbook.check.front.facts import Fact
from regretbook.check.language.averages import Average
from regretbook.check.language.terms import SIGNS, sign_of

LONGEST_LINE = 39  # What fits in a box on a phone, by the estimate of `width`.
SIZED = {"left": r"\Bigl", "middle": r"\Bigm", "right": r"\Bigr"}


def in_line(fact: Fact) -> str:
    """Return Markdown: a formula or, if it has hypotheses, a sentence without its full stop."""
    lead = _lead(fact)
    return f"{lead and f'{lead} we have '}${_flat(fact.statement)}$"


def displayed(facts: Sequence[Fact]) -> str:
    """Return Markdown: the hypotheses that the statements share, and then their display."""
    lead, *others = set(map(_lead, facts))
    if others:
        raise ValueError(f"'{facts[0].name}' and the others in its display differ in hypotheses")
    return f"{lead}\n\n$${display(*facts)}$$"


def _lead(fact: Fact) -> str:
    events, conditions = _hypotheses(fact)
    if events:
        return f"On {events}," + f" for {conditions}," * bool(conditions)
    return conditions and f"For {conditions},"


def _hypotheses(fact: Fact) -> tuple[str, str]:
    """Return the good events and the other provisos. A general constant's sign is one of those."""
    events, provisos = sympy.sift(
        fact.given, lambda c: hasattr(c.lhs, "event") and len(c.lhs.args) == 1, binary=True
    )
    signed = (x for x in fact.for_all if sign_of(x) and not x.is_integer)
    provisos = [*provisos, *(SIGNS[str(sign_of(x))](x, 0, evaluate=False) for x in signed)]
    floors = {c.lhs: c for c in provisos if c.rel_op in (">", ">=")}
    ceilings = {c.lhs: c for c in provisos if c.rel_op in ("<", "<=")}
    conditions = []
    for proviso in provisos:
        floor, ceiling = floors.get(proviso.lhs), ceilings.get(proviso.lhs)
        if floor is None or ceiling is None or proviso not in (floor, ceiling):
            conditions.append(_flat(proviso))
        elif proviso is ceiling:
            below = TEX_RELATIONS[floor.rel_op.replace(">", "<")]
            conditions.append(f"{_flat(floor.rhs)} {below} {_flat(ceiling)}")
    return _listed([tex(event) for event in events]), _listed(conditions)


def _flat(formula: Basic) -> str:
    """Write fractions with a slash, to keep to the line."""
    printer = Printer(as_written=True)
    printer.in_exponent = not formula.has(sympy.Sum, sympy.ceiling)
    return str(printer.doprint(formula))


def _listed(formulas: list[str]) -> str:
    words = [f"${formula}$" for formula in formulas]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _exceeding(fact: Fact) -> sympy.Gt | None:
    """Return X > B, if the fact bounds the chance of that."""
    left = fact.statement.lhs
    if isinstance(left, Average) and isinstance(left.args[0], sympy.Piecewise):
        event = left.args[0].args[0].cond
        return event if isinstance(event, sympy.Gt) else None
    return None


def sides_of(fact: Fact) -> tuple[sympy.Expr, sympy.Expr]:
    """Return what the statement bounds from above, and the bound."""
    event = _exceeding(fact)
    small, large = (fact.statement if event is None else event).args
    return (large, small) if isinstance(fact.statement, sympy.Ge) else (small, large)


def display(*facts: Fact) -> str:
    """Return TeX, with each statement on lines of its own."""
    each = [_lines_of(fact) for fact in facts]
    formula = r",\\ ".join(map(r"\\ ".join, each)) + "."
    is_one_line = sum(map(len, each)) == 1
    return formula if is_one_line else rf"\begin{{gathered}}{formula}\end{{gathered}}"


def _lines_of(fact: Fact) -> list[str]:
    """A bound on the chance that X > B is written as the papers write it."""
    if (event := _exceeding(fact)) is None:
        return _lines(tex(fact.statement))
    chance = rf"\text{{with probability at least }} 1 - {tex(fact.statement.rhs)},"
    return [chance, *_lines(rf"{tex(event.lhs)} \le {tex(event.rhs)}")]


def _lines(formula: str) -> list[str]:
    """Break a long formula at the + or the relation nearest its middle, until each line fits."""
    starts = [formula[: sign.start()] for sign in re.finditer(r" (\+|=|\\le|\\ge) ", formula)]
    starts = [x for x in starts if width(x) > LONGEST_LINE / 4 and x.count("{") == x.count("}")]
    one_limit = re.sub(r"\{\\substack.*?\}\}", "x", formula)  # `width` sets them side by side.
    if width(one_limit) <= LONGEST_LINE or not starts:
        return [formula]
    start = min(starts, key=lambda x: (_depth(x), abs(2 * width(x) - width(formula))))
    lines = [start, "{}" + formula.removeprefix(start)]
    if _depth(start):  # \left and \right must be on one line.
        lines = [re.sub(r"\\(left|right|middle)\b", lambda x: SIZED[x[1]], line) for line in lines]
    return [part for line in lines for part in _lines(line)]


def _depth(start: str) -> int:
    """Count the brackets that are open at the end of `start`."""
    return len(re.findall(r"\\(left|Bigl)\b", start)) - len(re.findall(r"\\(right|Bigr)\b", start))
