"""What readers pickled with a release still loads whole. `store_pickles.py` made each file."""

import dataclasses
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from store_pickles import CALL, K, V, n, s, values_of, x, y
from sympy import Sum, log

import regretbook as rb
from regretbook import check
from regretbook.api.old_pickles import MOVED

HERE = Path(__file__).parent
RELEASES = {path.stem: pickle.loads(path.read_bytes()) for path in sorted(HERE.glob("*.pickle"))}
STORED = [(release, name) for release in RELEASES for name in RELEASES[release]]
each_release = pytest.mark.parametrize("release", RELEASES)


def loaded(release, name):
    return pickle.loads(RELEASES[release][name][0])


def as_far_as(then, now):
    """Leave out the attributes that a class has gained since."""
    if isinstance(then, dict):
        return {key: as_far_as(then[key], now[key]) for key in then}
    return now


@pytest.mark.parametrize(("release", "name"), STORED)
def test_a_pickle_has_its_values_and_is_stored_again_by_today_s_names(release, name):
    thing, then = loaded(release, name), RELEASES[release][name][1]
    again = pickle.loads(pickle.dumps(thing))
    assert as_far_as(then, values_of(thing)) == as_far_as(then, values_of(again)) == then
    assert type(again) is type(thing) and repr(again) == repr(thing)
    if dataclasses.is_dataclass(thing):
        assert all(hasattr(thing, field.name) for field in dataclasses.fields(thing))


@each_release
@pytest.mark.parametrize("name", ["coins, UCB: trace", "discounted, RMax: runs", "claim"])
def test_a_fresh_interpreter_needs_only_pickle(release, name):
    program = "import pickle, sys; print(ascii(pickle.load(sys.stdin.buffer)))"
    shown = subprocess.check_output(
        [sys.executable, "-c", program], input=RELEASES[release][name][0]
    )
    assert shown.decode().strip() == ascii(loaded(release, name))


@pytest.mark.parametrize("place", MOVED)
def test_an_old_path_is_kept_only_for_a_pickle(place):
    words = f"regretbook.{place}".encode().split(b":")
    assert any(all(word in RELEASES[r][name][0] for word in words) for r, name in STORED)


@each_release
def test_stored_results_still_work(release):
    runs = loaded(release, "discounted, RMax: runs")
    today = rb.simulate(loaded(release, "discounted"), rb.RMax(5), 50, **CALL)
    assert runs.mistakes(0.1).tolist() == today.mistakes(0.1).tolist() != [[0, 0], [0, 0]]
    assert len(loaded(release, "coins, UCB: runs").to_frame()) == 4
    found = loaded(release, "search")
    assert found.witness == eval(found.recipe, vars(rb.instances))


@each_release
@pytest.mark.parametrize("played", ["coins, IndexPolicy", "episodic, UCBVI", "discounted, RMax"])
def test_a_stored_problem_and_agent_give_the_stored_runs(release, played):
    problem, agent = loaded(release, played.split(",")[0]), loaded(release, f"{played}: agent")
    again = rb.simulate(problem, agent, 50, **CALL)
    np.testing.assert_array_equal(again.counts, loaded(release, f"{played}: runs").counts)


@pytest.mark.parametrize("name", ["paired runs", "coins, InTurn: runs", "laws, UCB: runs"])
def test_stored_runs_hold_the_call_that_makes_them_again(name):
    runs = loaded("43c571b", name)
    call = {"runs": 2, "seed": runs.seed, "paired": runs.paired, "checkpoints": runs.steps}
    again = rb.simulate(runs.problem, runs.agent, 50, **call)
    np.testing.assert_array_equal(again.regret, runs.regret)


@each_release
def test_a_stored_claim_is_shown_and_cited_under_its_hypotheses(release):
    verdict = "✗ False at $x = 2$: the left side is 4 and the right is 2."
    assert loaded(release, "refutation")._repr_markdown_().endswith(verdict)
    claim = loaded(release, "claim")
    assert claim._repr_markdown_().endswith(r"✓ Proved for $K \ge 3$.")
    check.at_most(1 + log(x + 3), 2 * x + 6, by=claim.at({K: x + 3}))
    with pytest.raises(check.Undecided, match="the lemma's hypothesis K >= 3 is false"):
        check.at_most(1 + log(K), 2 * K, by=claim)


def test_what_cites_a_stored_claim_rests_on_its_facts():
    P, mean, total = (
        loaded("43c571b", x) for x in ["law", "claim from a fact", "claim about a sum"]
    )
    assert check.at_most(P(V(y + 1), s), 2, by=mean).rests_on == {"capped"}
    assert check.at_most(Sum(V(y), (y, 1, n)), x, [n >= 1], total).rests_on == {"total"}


def test_runs_can_still_be_saved_as_their_arrays(tmp_path):
    runs = rb.simulate(rb.BernoulliBandit([1, 0]), rb.UCB(), 50)
    np.savez(tmp_path / "runs.npz", **vars(runs))
    assert repr(rb.Runs(**np.load(tmp_path / "runs.npz"))) == repr(runs)
    assert list(dataclasses.asdict(runs)) == ["steps", "regret", "counts"]
