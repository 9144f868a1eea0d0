"""List what the editor offers after `by`, in the proof of each of the book's lemmas."""

from ..book.derivations import THEORIES


def citable() -> dict[str, dict[str, str]]:
    """Return, by each lemma's name, the names that its proof may cite, with their titles."""
    found: dict[str, dict[str, str]] = {}
    for theory in THEORIES:
        for name, lemma in theory.names.items():
            if lemma.uses is not None:
                every = {k: x for each in theory.lineage for k, x in each.names.items()}
                titles = {other: x.name for other, x in every.items() if lemma.may_cite(x)}
                found.setdefault(name, {}).update(titles)
    return found
