"""Make autodoc's entries easy to read: only our own types in signatures, and bounds typeset."""

import inspect
from symtable import symtable
from typing import Any, get_args

from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature
from sphinx.util.typing import stringify_annotation
from sympy import Expr

from regretbook.check.display.typeset import tex
from regretbook.check.front.theories import Stated

MAKERS = {"THEORY", "Charge", "PerEpisode"}  # They serve a theory's own modules.


def _is_ours(annotation: Any) -> bool:
    """These have an entry to link to. numpy's types would fill several lines."""
    homes = [f"{getattr(part, '__module__', '')}." for part in _parts(annotation)]
    ours = [home for home in homes if home.startswith("regretbook.")]
    return bool(ours) and not any(home.startswith("regretbook.check.") for home in ours)


def _parts(annotation: Any) -> list[Any]:
    inner = annotation if isinstance(annotation, list) else get_args(annotation)
    return [annotation, *(part for each in inner for part in _parts(each))]


def signature(
    app: Sphinx, what: str, name: str, thing: Any, options: Any, shown: str | None, returned: Any
) -> tuple[str, str] | None:
    if not shown or what == "exception" or (what, shown) == ("class", "()"):
        return None
    whole = inspect.signature(thing)
    parameters = [
        p if _is_ours(p.annotation) else p.replace(annotation=p.empty)
        for p in whole.parameters.values()
        if p.name != "self"
    ]
    result = whole.return_annotation
    return (
        stringify_signature(inspect.Signature(parameters), unqualified_typehints=True),
        stringify_annotation(result, "smart") if _is_ours(result) else "",
    )


def typeset(app: Sphinx, what: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    if isinstance(thing, Expr):
        lines += ["", f".. math:: {tex(thing)}", ""]


def list_theory(
    app: Sphinx, what: str, name: str, thing: Any, options: Any, lines: list[str]
) -> None:
    """Give each topic of a theory a paragraph with its notation, and then name the statements."""
    if what != "module" or not hasattr(thing, "THEORY"):
        return
    modules = (x for x in vars(thing).values() if inspect.ismodule(x) and hasattr(x, "THEORY"))
    topics = [x for x in modules if x.__name__.startswith(f"{name}.") and _shares(x, thing)]
    for topic in topics or [thing]:
        symbols = symtable(inspect.getsource(topic), name, "exec").get_symbols()
        defined = {x.get_name() for x in symbols if x.is_assigned()} - MAKERS
        names = [x for x in vars(topic) if x in defined and x[0] != "_"]
        about = [] if topic is thing else [" ".join(str(topic.__doc__).split())]
        lines += ["", *about, _as_code(names), ""] * bool(names)
    stated = {name: x for name, x in vars(thing).items() if isinstance(x, Stated)}
    facts = [name for name, x in stated.items() if x.uses is None]
    lemmas = [name for name in stated if name not in facts]
    lines += ["", f"The facts are {_as_code(facts)}", "", f"The lemmas are {_as_code(lemmas)}", ""]


def _shares(topic: Any, package: Any) -> bool:
    """Whether the package offers the topic's statements under its own name."""
    return all(vars(package).get(name) is x for name, x in topic.THEORY.names.items())


def _as_code(names: list[str]) -> str:
    return ", ".join(f"``{name}``" for name in names) + "."


def register(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", signature)
    app.connect("autodoc-process-docstring", typeset)
    app.connect("autodoc-process-docstring", list_theory)
