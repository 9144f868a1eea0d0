"""List what the editor offers after `by`, in the proof of each of the book's lemmas."""

from importlib import import_module

from regretbook.check.front.theories import Theory

from ..book.catalogue import ROOT


def theories() -> list[Theory]:
    paths = sorted(path.relative_to(ROOT) for path in ROOT.glob("regretbook/*/theory/*.py"))
    names = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)
    return list(dict.fromkeys(filter(None, (vars(import_module(x)).get("THEORY") for x in names))))


def citable() -> dict[str, dict[str, str]]:
    """Return, by each lemma's name, the names that its proof may cite, with their titles."""
    found: dict[str, dict[str, str]] = {}
    for theory in theories():
        for name, lemma in theory.names.items():
            if lemma.uses is not None:
                titles = {other: x.name for other, x in theory.names.items() if lemma.may_cite(x)}
                found.setdefault(name, {}).update(titles)
    return found
