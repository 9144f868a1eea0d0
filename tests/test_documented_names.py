"""The chapters use only what the reference lists, as Sphinx builds it."""

import ast
import re
from inspect import ismodule
from pkgutil import resolve_name

import pytest
from sphinx.application import Sphinx

from tools.book.catalogue import ROOT, cells_of, notebooks
from tools.book.solutions import code_of
from tools.refresh.__main__ import solutions
from tools.site import docstrings

OPTIONS = {"extensions": ["sphinx.ext.autodoc"], "autodoc_default_options": {"members": True}}


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """Each entry, and each name that a module's own text sets as code."""
    page = (ROOT / "chapters/appendix/reference.md").read_text("utf-8")
    folder, names = tmp_path_factory.mktemp("reference"), {"regretbook"}
    entries = re.findall(r"```\{eval-rst}\n(.*?)```", page, re.DOTALL)
    (folder / "index.rst").write_text("\n".join(entries), "utf-8")

    def note(app, what, name, thing, options, lines):
        if what == "module":
            names.update(f"{name}.{word}" for word in re.findall(r"`(\w+)`", " ".join(lines)))

    app = Sphinx(folder, None, folder / "out", folder / "trees", "dummy", OPTIONS, None, None)
    docstrings.register(app)
    app.connect("autodoc-process-docstring", note)
    app.build()
    return names | app.env.domains["py"].objects.keys()


def names_used(code):
    """Return the package's names that are imported, or are read from one of its modules."""
    nodes, used, imported = [x for cell in code for x in ast.walk(ast.parse(cell))], set(), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
                if path.partition(".")[0] == "regretbook":
                    imported[alias.asname or alias.name] = path
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", ast.unparse(node)):
            first, *rest = ast.unparse(node).split(".")
            if path := imported.get(first, first == "regretbook" and first):
                while rest and ismodule(resolve_name(path)):
                    path += f".{rest.pop(0)}"
                used.add(path)
    return used | set(imported.values())


@pytest.mark.parametrize("path", [*notebooks(), *solutions().values()], ids=lambda p: p.stem)
def test_a_notebook_uses_only_listed_names(listed, path):
    assert names_used(code_of(cells_of(path))) - listed == set()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (
            "from regretbook.episodic.offline import empirical_kernel",
            "episodic.offline.empirical_kernel",
        ),
        ("import regretbook.core.seeds as seeds", "core.seeds"),
        ("import regretbook as rb; rb.instances.lock(rb.symbols.np.e)", "symbols.np.e"),
        ("from regretbook.bandits import theory; theory.THEORY.facts", "bandits.theory.THEORY"),
    ],
)
def test_a_name_that_is_not_listed_is_noticed(listed, code, name):
    assert f"regretbook.{name}" in names_used([code]) - listed
