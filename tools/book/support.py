"""What each numbered result rests on. The table, the counts and the pictures all read this."""

from pathlib import Path

from .catalogue import chapters
from .derivations import FACTS, Derivations
from .links import Link
from .results import Result, Status, results


class Support:
    """The book's results, in order. Each is known by the link to its box.

    `make refresh` reads this before it runs a notebook, so a statement may have no proof or no box
    as yet. The tests of what is derived look for those.
    """

    def __init__(self, root: Path):
        self.derivations = Derivations(root)
        self.results: dict[Link, Result] = {
            Link.to(page, result.box): result
            for page, number, cells in chapters(root)
            for result in results(cells, number)
        }
        self._homes = {name: Link.to(*home) for name, home in self.derivations.homes.items()}

    def derived(self) -> list[Link]:
        """Return the results that have a stamp, in the order in which their proofs end."""
        proved = (name for name in self.derivations.uses if name in self._homes)
        ends = {self._homes[name]: i for i, name in enumerate(proved)}
        return sorted(filter(self._is_derived, ends), key=ends.__getitem__)

    def uses(self, link: Link) -> list[Link]:
        """Return the other results that a derived result's own proofs cite.

        A lemma that stands in no stamped box is only a step, so what it cites counts in its place.
        """
        proofs, cited = self.derivations.uses, set[str]()
        waiting = [name for name in proofs if self._homes.get(name) == link]
        while waiting:
            new = set(proofs.get(waiting.pop(), ())) - cited
            cited |= new
            waiting += filter(self._is_a_step, new)
        boxes = {self._homes.get(name) for name in cited if not self._is_a_step(name)} - {link}
        return [result for result in self.results if result in boxes]

    def trusted(self, link: Link) -> list[Link]:
        """Return the boxes of all the facts beneath a result, however far down."""
        return self.derivations.trusted(self.results[link].derived)

    def not_derived(self, link: Link) -> list[Link]:
        """Return those of them that are results, and that the machine does not derive in full."""
        beneath = (x for x in self.trusted(link) if x in self.results and x != link)
        return [x for x in beneath if self.results[x].status != Status.DERIVED]

    def _is_derived(self, link: Link | None) -> bool:
        return link in self.results and bool(self.results[link].derived)

    def _is_a_step(self, name: str) -> bool:
        return name not in FACTS and not self._is_derived(self._homes.get(name))
