"""List what the editor offers after `by`, for each of the book's lemmas and proof exercises."""

from regretbook.check.language.text import as_typed

from ..book.catalogue import ROOT
from ..book.derivations import THEORIES
from ..book.tasks import marked, task_of


def citable() -> dict[str, dict[str, str]]:
    """Return, by each lemma's or marker's name, the names that may be cited, with what they are."""
    found: dict[str, dict[str, str]] = {}
    for theory in THEORIES:
        for name, lemma in theory.names.items():
            if lemma.uses is not None:
                every = {k: x for each in theory.lineage for k, x in each.names.items()}
                titles = {other: x.name for other, x in every.items() if lemma.may_cite(x)}
                found.setdefault(name, {}).update(titles)
    for name, _, _ in marked(ROOT):
        if task := task_of(name):
            found[name] = {cited: as_typed(fact.statement) for cited, fact in task._facts.items()}
    return found
