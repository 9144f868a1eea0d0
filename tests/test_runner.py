"""Which of the cells above it a verdict in the page relies on."""

import pytest

from tools.book.needed_code import free_names, needed
from tools.live.runner import relied_on

EARLIER = [
    "from book import known, check",
    "x = 1",
    "check.prove(known.lemma, 'by fact')",
    "display(check.prove(known.one, 'by fact'), check.prove(known.two, 'by fact'))",
    "check.prove(known.theorem, 'two <= 3 by fact, lemma(x = 1)  # not by one')",
    "x = 2",
]


@pytest.mark.parametrize(
    ("source", "places"),
    [
        ("check.prove(known.lemma, 'by fact')", []),
        ("check.equal(x, 2)", [5]),
        ("x = 3\ncheck.equal(x, 3)", []),
        ("check.prove(known.next, 'by lemma')", [2]),
        ("check.prove(known.next, 'by theorem')", [2, 4]),
        ("check.prove(known.next, 'by two')", [3]),
    ],
)
def test_it_relies_on_its_names_and_on_the_proofs_of_its_lemmas(source, places):
    assert relied_on(EARLIER, source) == places


@pytest.mark.parametrize("form", ["[h for h in xs]", "{h for h in xs}", "{h: [h] for h in xs}"])
def test_a_comprehension_does_not_bind_its_variable_in_any_python(form):
    assert needed(["h = 1", f"slow = {form}"], {"h"}) == ["h = 1"]
    assert free_names([f"both = {form}, h"]) == {"h", "xs"}
