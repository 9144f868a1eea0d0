"""What the notebooks prove and use, as their stored output says. nbval holds them to it."""

import re
from collections import Counter

import pytest
from nbformat.v4 import new_code_cell
from outputs import output_of

from regretbook import check
from tools.book.catalogue import ROOT, chapters, statements, text
from tools.book.derivations import FACTS, SLOT, STATEMENTS, THEORIES, Derivations, proofs
from tools.book.results import results

BOOK = list(chapters(ROOT))
DERIVATIONS = Derivations(ROOT)
MAIN_RESULTS = {
    "lem-decomposition": "regret decomposition",
    "thm-ucb": "regret of UCB",
    "thm-gap-independent": "gap-independent bound",
    "lem-optimism": "optimism",
    "lem-certificate": "certificate",
    "thm-basic": "basic bound",
    "thm-improved": "improved bound",
    "thm-gap-dependent": "gap-dependent bound",
    "lem-allocation": "allocation",
    "lem-weak-duality": "dual lower bound",
}


def test_no_two_statements_share_a_name():
    names = Counter(name for theory in THEORIES for name in theory.statements)
    assert max(names.values()) == 1


def test_each_statement_is_a_fact_or_is_proved_once():
    proved = Counter(name for *_, cells in BOOK for name, _ in proofs(cells))
    assert proved == Counter(STATEMENTS.keys() - FACTS)


def test_each_lemma_declares_just_what_its_proof_cites():
    """`rests_on` and `using` go by the declaration, since the proof is in another notebook."""
    for name, cited in DERIVATIONS.uses.items():
        assert {used.name for used in STATEMENTS[name].uses} == set(cited), name


def test_a_proof_uses_only_facts_and_what_came_before_it():
    so_far = set(FACTS)
    for *_, cells in BOOK:
        for name, used in proofs(cells):
            assert set(used) <= so_far, name
            so_far.add(name)


def test_every_fact_is_used():
    assert FACTS - {x for used in DERIVATIONS.uses.values() for x in used} == set()


def test_each_statement_has_one_box_and_a_fact_s_box_is_numbered():
    homes = Counter(x for *_, cells in BOOK for c in cells for x in c["metadata"].get("states", []))
    assert homes == Counter(STATEMENTS.keys()) and homes.keys() == DERIVATIONS.homes.keys()
    for name in FACTS:
        assert DERIVATIONS.homes[name][1].number and DERIVATIONS.homes[name][1].label, name


def test_a_box_calls_derived_only_what_it_states_and_a_notebook_proves():
    for _, number, cells in BOOK:
        for result in results(cells, number):
            for name in result.derived:
                assert name in DERIVATIONS.uses and DERIVATIONS.homes[name][1] == result.box


@pytest.mark.parametrize(("label", "name"), MAIN_RESULTS.items())
def test_a_main_result_s_box_is_typeset_from_its_derivation(label, name):
    (words,) = (
        "".join(text(cells[i]) for i in box.cells)
        for *_, cells in BOOK
        for box in statements(cells)
        if box.label == label
    )
    slots = {
        (kind, each) for _, kind, names, _ in SLOT.findall(words) for each in names.split("; ")
    }
    assert {("statement", name), ("rests on", name)} <= slots


def test_the_main_results_rest_on_definitions_and_on_what_the_appendix_shows():
    """The page of what is taken on trust names these three lemmas, and no other."""
    seven = [x for x in MAIN_RESULTS.values() if x not in ("allocation", "dual lower bound")]
    boxes = {DERIVATIONS.homes[x.name][1] for n in seven for x in STATEMENTS[n].beneath.trusted}
    in_prose = {box.label for box in boxes if box.kind not in ("Definition", "Algorithm")}
    in_prose.remove("lem-bernstein-event")  # It opens with its event's definition.
    assert in_prose == {"lem-hoeffding", "lem-bellman", "lem-tower"}
    assert {"def-stack", "def-transition-stack"} <= {box.label for box in boxes}
    assert len(THEORIES[0].facts) == 5


STAMPED = [text(c) for *_, cells in BOOK for c in cells if "<!-- rests on" in text(c)]


def typed_relations(box):
    """Return the relations that are typed above a box's stamp, outside its definitions."""
    typed = SLOT.sub(" ", box.split("<!-- rests on")[0])
    typed = re.sub(r"\b(Put|Let)\b.*?\.(\$\$|\s\\end\{\w+\}\$\$|\s)", "", typed, flags=re.DOTALL)
    formulas = re.findall(r"\$+([^$]+)\$+", typed)
    return [x for x in formulas if re.search(r"[=<>]|\\(le|ge|ne|in)\b", x)]


@pytest.mark.parametrize("box", STAMPED, ids=lambda box: box.split(".**")[0].strip("*"))
def test_a_stamp_covers_what_is_typeset_above_it_and_nothing_typed(box):
    *above, (_, _, stamped, _) = SLOT.findall(box)
    shown = {name for _, _, names, _ in above for name in names.split("; ")}
    assert shown - FACTS == set(stamped.split("; ")) <= DERIVATIONS.uses.keys()
    assert typed_relations(box) == []


def test_a_typed_hypothesis_or_claim_would_show():
    box = r"Put $x = 1$. If $T \ge 2$ then $y < 3$. <!-- rests on: a --><!-- end --> $z = 4$"
    assert typed_relations(box) == [r"T \ge 2", "y < 3"]


def test_a_box_gives_the_hypotheses_of_the_derivation():
    def filled(slot):
        return DERIVATIONS.filled(f"<!-- {slot} --><!-- end -->", "page")

    assert r"For $\sigma = 1$, $\delta = 1/T^{2}$ and $T \ge 2$," in filled(
        "statement: gap-independent bound"
    )
    assert r"$\Delta_{a} > 0$ and $0 < c < 1$," in filled("statement: pulls, for any split")
    assert r"On $G_1$, for $h \le H$, we have $\hat Q" in filled("in line: optimism of Q̂")
    with pytest.raises(ValueError, match="differ in hypotheses"):
        filled("statement: optimism; the cap")
    for before in "So\n\n", "**Lemma (Optimism).** ":
        with pytest.raises(ValueError, match="opens a line"):
            DERIVATIONS.filled(f"{before}<!-- statement: optimism --><!-- end -->", "page")


def test_a_proof_from_a_chapter_s_own_fact_is_not_the_book_s():
    def recorded(by):
        return list(proofs([new_code_cell(outputs=[output_of(again.proved(by))])]))

    optimism = STATEMENTS["optimism"]
    parts = optimism.statement, optimism.for_all, optimism.given
    again = check.fact("the same. Proves: it; or not", *parts)
    assert recorded(optimism) == [(again.name, ["optimism"])]
    assert recorded(check.fact("mine", *parts)) == []
