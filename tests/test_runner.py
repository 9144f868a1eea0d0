"""Which of the cells above it a verdict in the page relies on."""

import pytest

from tools.book.needed_code import free_names, needed
from tools.live.runner import relied_on

EARLIER = [
    "from book import known, check",
    "x = 1",
    "steps = check.chain(x)",
    "known.lemma.proved(steps)",
    "for each in (known.one, known.two):\n    each.proved([])",
    "with check.as_written():\n    known.theorem.proved(known.lemma.at({}))",
    "x = 2",
]


@pytest.mark.parametrize(
    ("source", "places"),
    [
        ("check.equal(1, 1, by=known.fact)", []),
        ("check.equal(x, 2)", [6]),
        ("x = 3\ncheck.equal(x, 3)", []),
        ("check.equal(1, 1, by=known.lemma)", [1, 2, 3]),
        ("check.equal(1, 1, by=known.theorem)", [1, 2, 3, 5]),
        ("check.equal(1, 1, by=known.two)", [4]),
    ],
)
def test_it_relies_on_its_names_and_on_the_proofs_of_its_lemmas(source, places):
    assert relied_on(EARLIER, source) == places


@pytest.mark.parametrize("form", ["[h for h in xs]", "{h for h in xs}", "{h: [h] for h in xs}"])
def test_a_comprehension_does_not_bind_its_variable_in_any_python(form):
    assert needed(["h = 1", f"slow = {form}"], {"h"}) == ["h = 1"]
    assert free_names([f"both = {form}, h"]) == {"h", "xs"}
