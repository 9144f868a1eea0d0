"""Find the lines of a chapter that some other code needs in order to run alone."""

import ast
import symtable
from collections.abc import Iterator
from typing import NamedTuple

DEFINITIONS = ("def ", "class ", "@")


class Step(NamedTuple):
    """One top-level statement."""

    source: str
    node: ast.stmt
    binds: set[str]
    alters: set[str]  # as `x[0] = 1` and `x.append(1)` do
    reads: set[str]


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12, `symtable` takes a comprehension's variable for one of the cell's own."""

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def steps(code: list[str]) -> Iterator[Step]:
    for cell in code:
        lines = cell.splitlines()
        for node in ast.parse(cell).body:
            first = min(x.lineno for x in [node, *getattr(node, "decorator_list", [])])
            source = "\n".join(lines[first - 1 : node.end_lineno])
            scoped = ast.unparse(_AsGenerators().visit(ast.parse(source)))
            table = symtable.symtable(scoped, "cell", "exec")
            binds = {s.get_name() for s in table.get_symbols() if s.is_local()}
            reads = _global_reads(table)
            if isinstance(node, ast.AugAssign):
                reads |= binds
            elif not isinstance(node, ast.Assign):  # A loop or a block reads its own variables.
                reads -= binds
            yield Step(source, node, binds, set(_altered(node)), reads)


def _global_reads(table: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_global_reads, table.get_children()))


def _altered(statement: ast.stmt) -> Iterator[str]:
    for node in (
        [] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
    ):
        match node:
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "update")
            ):
                yield name


def free_names(code: list[str]) -> set[str]:
    """Return the names that the cells read before they bind them."""
    wanted: set[str] = set()
    for step in reversed(list(steps(code))):
        wanted = wanted - step.binds | step.reads
    return wanted


def needed_places(
    among: list[Step], wanted: set[str], given: frozenset[str] = frozenset()
) -> list[int]:
    """Return the places of the steps that give `wanted` their last values, `given` apart."""
    places, still = [], wanted - given
    for i, step in reversed(list(enumerate(among))):
        if still & (step.binds | step.alters):
            places.append(i)
            still = (still - step.binds | step.reads) - given
    # A function reads its names when it is called, by which time they have their last values.
    definitions = [among[i] for i in places if among[i].source.startswith(DEFINITIONS)]
    late = {name for step in definitions for name in step.reads} - wanted
    return needed_places(among, wanted | late, given) if late else places[::-1]


def needed(chapter: list[str], wanted: set[str], given: frozenset[str] = frozenset()) -> list[str]:
    """Return the statements that give `wanted` their last values. Names in `given` need none."""
    every = list(steps(chapter))
    return [every[i].source for i in needed_places(every, wanted, given)]


def bound_names(code: str) -> frozenset[str]:
    return frozenset(name for step in steps([code]) for name in step.binds)


def joined(statements: list[str]) -> str:
    """Return one cell, spaced as ruff would space it."""
    parts = [f"\n\n{s}\n\n" if s.startswith(DEFINITIONS) else s for s in statements]
    return "\n".join(parts).replace("\n" * 5, "\n" * 3).strip()
