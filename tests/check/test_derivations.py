"""A seeded slice of the fuzzer of derivations, and rules broken on purpose to see it notice."""

from collections import Counter

import pytest

from regretbook.check.kernel import citations, rules
from tools.trials.fuzz_facts import World


def verdicts(worlds):
    return (verdict for seed in range(worlds) for verdict, _ in World(seed).verdicts())


@pytest.mark.slow
def test_what_is_derived_from_facts_holds_in_their_models():
    tally = Counter(verdicts(20))
    assert set(tally) == {"derived", "refused"} and min(tally.values()) >= 20, tally


def forget_provisos(patch):
    patch(rules, "require_proviso", lambda *_: None)


def forget_what_is_fixed(patch):
    for module in rules, citations:
        patch(module, "fixed_by", lambda _: set())


@pytest.mark.slow
@pytest.mark.parametrize("breaking", [forget_provisos, forget_what_is_fixed])
def test_the_fuzzer_notices_a_broken_rule(monkeypatch, breaking):
    breaking(monkeypatch.setattr)
    assert "wrongly derived" in verdicts(100)
