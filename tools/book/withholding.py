"""Leave out the solutions of the chapters that `withhold_solutions` in _config.yml names."""

from pathlib import Path

from .catalogue import Cell, chapter_numbers, settings, statements

SETTING = "withhold_solutions"


def withheld(root: Path) -> set[str]:
    """Return the pages of those chapters."""
    pages = {Path(page).name: page for page in chapter_numbers(root)}
    chosen = settings(root)[SETTING]
    if chosen == "all":
        return set(pages.values())
    # A slip here would publish what was meant to be kept back, so nothing else is let through.
    if isinstance(chosen, list) and all(str(name) in pages for name in chosen):
        return {pages[name] for name in chosen}
    raise ValueError(
        f"{SETTING} in _config.yml must be all, or a list of chapters' names such as [ucb, mdps], "
        f"and it is {chosen!r}. A number would mean another chapter once one is inserted. "
        f"The names are now: {', '.join(f'{name} ({n})' for n, name in enumerate(pages, start=1))}"
    )


def without_solutions(cells: list[Cell]) -> list[Cell]:
    dropped = {i for box in statements(cells) if box.kind == "Solution" for i in box.cells}
    return [cell for i, cell in enumerate(cells) if i not in dropped]
