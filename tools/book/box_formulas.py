"""Write a theory's statements, with their hypotheses, as they stand in the book's boxes."""

import re
from collections.abc import Sequence

import sympy
from sympy import Basic, Symbol

from regretbook.check.chance import UNSAID
from regretbook.check.display.printer import TEX_RELATIONS, Printer
from regretbook.check.display.typeset import tex, width
from regretbook.check.front.facts import Fact
from regretbook.check.front.theories import Stated
from regretbook.check.language.averages import Average
from regretbook.check.language.expressions import compare, operands
from regretbook.check.language.terms import SIGNS, sign_of

LONGEST_LINE = 39  # What fits in a box on a phone, by the estimate of `width`.
Part = tuple[str, Basic]  # The TeX that leads into a formula, and the formula.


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


def range_of(fact: Stated) -> str:
    """Return what follows its formula in a sentence: its variables, provisos and events."""
    events, conditions = _hypotheses(fact)
    tables = (Symbol(r"\mathbb{E}" if x.name == "E" else x.name) for x in fact.tables)
    every = ", ".join(tex(x) for x in (*tables, *fact.for_all) if x not in fact.theory.unwritten)
    lead = f", for all ${every}${conditions and ' with '}" if every else conditions and ", if "
    assumed = (premises := _premises(fact)) and f", provided that {premises}"
    return f"{lead}{conditions}{events and ', on '}{events}{assumed}"


def _premises(fact: Fact) -> str:
    """Return what a general statement asks of its tables. Premises with one range share it."""
    groups: dict[str, list[str]] = {}
    for premise in getattr(fact, "premises", ()):
        free = [x for x in premise.for_all if x not in UNSAID]
        free = [tex(x) for x in free if not any(c.has(x) for c in premise.given)]
        said = _in_words(premise.statement) + f" for every ${', '.join(free)}$" * bool(free)
        within = "" if said.startswith("the ") else _hypotheses(premise)[1]
        groups.setdefault(within, []).append(said)
    return ", and that ".join(
        _in_a_row(said) + f", for each {within}" * bool(within) for within, said in groups.items()
    )


def _in_words(formula: Basic) -> str:
    """Take the words out of the formula, so that a line can break among them."""
    pieces = re.split(r"\\text\{(the | is [a-z ]+| are [a-z]+| depends [a-z ]+)\}", _flat(formula))
    return "".join(x if i % 2 else f"${x.strip()}$" for i, x in enumerate(pieces) if x.strip())


def _lead(fact: Fact) -> str:
    events, conditions = _hypotheses(fact)
    if premises := _premises(fact):
        then = f"Then on {events}," if events else "Then"
        return f"Fix {conditions}. " * bool(conditions) + f"Suppose that {premises}. {then}"
    if events:
        return f"On {events}," + f" for {conditions}," * bool(conditions)
    return conditions and f"For {conditions},"


def _hypotheses(fact: Fact) -> tuple[str, str]:
    """Return the good events and the other provisos. A general constant's sign is one of those."""
    events, provisos = sympy.sift(
        fact.given, lambda c: hasattr(c.lhs, "event") and len(c.lhs.args) == 1, binary=True
    )
    provisos = [c.reversed if c.lhs.is_number else c for c in provisos]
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
    return _in_a_row([f"${formula}$" for formula in formulas])


def _in_a_row(words: list[str]) -> str:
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
        return _lines(_parts(fact.statement))
    risks = " - ".join(map(tex, operands(fact.statement.rhs, sympy.Add)))
    chance = rf"\text{{with probability at least }} 1 - {risks},"
    return [chance, *_lines(_parts(compare(event.lhs, "<=", event.rhs)))]


def _parts(formula: Basic, lead: str = "") -> list[Part]:
    """Take a formula apart wherever a line may start: at its relation, and at each +.

    A relation that is typeset in words stays whole.
    """
    sides = formula.args if formula.is_Relational else ()
    if sides and tex(formula).endswith(tex(sides[1])) and not hasattr(sides[0], "event"):
        return _parts(formula.lhs, lead) + _parts(formula.rhs, f" {TEX_RELATIONS[formula.rel_op]} ")
    first, *rest = operands(formula, sympy.Add)
    parts = [(lead, first)]
    for term in rest:
        if tex(term).startswith("-"):
            parts[-1] = parts[-1][0], sympy.Add(parts[-1][1], term, evaluate=False)
        else:
            parts.append((" + ", term))
    return parts


def _joined(parts: list[Part]) -> str:
    return "".join(lead + tex(formula) for lead, formula in parts)


def _lines(parts: list[Part], end: str = "") -> list[str]:
    """Break between the parts nearest the middle until each line fits, or else in a bracket."""
    line = _joined(parts) + end
    upright = 4 * len(re.findall(r"\\max|\\text", line))  # Words are wider than they count for.
    stacked = re.sub(r"\{\\substack.*?\}\}", "x", line)
    if width(stacked) + upright <= LONGEST_LINE:
        return [line]
    starts = {i: width(_joined(parts[:i])) for i in range(1, len(parts))}
    if cuts := [i for i in starts if starts[i] > LONGEST_LINE / 4]:
        cut = min(cuts, key=lambda i: abs(2 * starts[i] - width(line)))
        (lead, formula), *rest = parts[cut:]
        return _lines(parts[:cut]) + _lines([("{}" + lead, formula), *rest], end)
    lead, product = parts[-1]
    *factors, last = operands(product, sympy.Mul)
    shell = sympy.Mul(*factors, sympy.Symbol("x"), evaluate=False)
    if isinstance(product, sympy.Sum):
        shell, last = sympy.Sum(sympy.Symbol("x"), *product.limits), product.function
    if not (shell.args and last.is_Add and (before := tex(shell)).endswith("x")):
        return [line]  # A fraction cannot be broken.
    # \left and \right must be on one line, so this bracket alone has a fixed size.
    opening = rf"{_joined(parts[:-1])}{lead}{before[:-1]}\Bigl("
    inside = _lines(_parts(last, opening), rf"\Bigr){end}")
    return inside if len(inside) > 1 else [line]
