"""A chapter's cells can be run again in any order, since no cell rebinds what another reads.

chapters/conftest.py runs the checks and moves the sliders again, in the kernel of a full run.
"""

import ast
from collections import defaultdict

import pytest

from tools.book.catalogue import ROOT, cells_of, notebooks
from tools.book.needed_code import steps
from tools.book.solutions import code_of


def flattened(block):
    """Yield simple statements, so that what a block reads before it binds is seen."""
    for node in block:
        match node:
            case ast.With(items=items):
                yield from (ast.unparse(item.context_expr) for item in items)
            case ast.For(target=target, iter=values):
                yield f"{ast.unparse(target)} = {ast.unparse(values)}"
            case ast.If(test=test) | ast.While(test=test):
                yield ast.unparse(test)
            case _:
                yield ast.unparse(node)
                continue
        yield from flattened([*node.body, *getattr(node, "orelse", [])])


def rebound(code):
    """Return the names that some cell takes from another, and that two cells bind or alter."""
    cells = [list(steps(list(flattened(ast.parse(cell).body)))) for cell in code]
    homes, late, shared = defaultdict(set), defaultdict(set), set()
    for i, cell in enumerate(cells):
        bound = set()
        for step in cell:
            shared |= step.reads - bound
            for name in step.binds | step.alters - {"np"}:  # Importing a name twice does no harm.
                is_import = isinstance(step.node, ast.Import | ast.ImportFrom)
                homes[name].add(getattr(step.node, "module", name) if is_import else i)
                if step.source.startswith(("def ", "class ", "@")) or "lambda" in step.source:
                    late[name] |= step.reads  # A function reads its names when it is called.
            bound |= step.binds
    while more := set().union(*(late[name] for name in shared)) - shared:
        shared |= more
    return {name: homes[name] for name in shared if len(homes[name]) > 1}


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.relative_to(ROOT).stem)
def test_no_cell_rebinds_a_name_that_another_reads(path):
    assert rebound(code_of(cells_of(path))) == {}


@pytest.mark.parametrize(
    "code",
    [
        ["x = 1", "print(x)", "for x in 1, 2: pass"],
        ["x = 1", "with open(''):\n    y = x\n    x = 2"],
        ["x = 1\ndef f(): return x", "f()", "x = 2"],
        ["from math import e as x", "print(x)", "x = 2"],
        ["x = []", "x.append(1)"],
    ],
)
def test_a_rebinding_is_noticed(code):
    assert rebound(code).keys() == {"x"}
