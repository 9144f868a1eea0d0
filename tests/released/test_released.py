"""What readers wrote or stored with a release still works.

Each pickle was made by the release itself. It maps a name to an object and the `repr` that it had.
"""

import dataclasses
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import regretbook as rb

HERE = Path(__file__).parent
RELEASES = {path.stem: pickle.loads(path.read_bytes()) for path in sorted(HERE.glob("*.pickle"))}
each_release = pytest.mark.parametrize("release", RELEASES)


def test_every_name_can_be_imported():
    program = ["import pkgutil"]
    for line in (HERE / "2f47b49.txt").read_text().splitlines()[1:]:
        module, *names = line.split()
        program.append(f"pkgutil.resolve_name('{module}')")
        if not module.endswith("Learner"):
            program += [f"import {module}", *(f"from {module} import {name}" for name in names)]
    subprocess.run([sys.executable, "-c", "\n".join(program)], check=True)


@pytest.mark.parametrize(("release", "name"), [(r, x) for r in RELEASES for x in RELEASES[r]])
def test_a_pickle_loads_whole_and_can_be_stored_again(release, name):
    thing, shown = RELEASES[release][name]
    assert repr(thing) == repr(pickle.loads(pickle.dumps(thing))) == shown
    assert type(thing) is getattr(rb, type(thing).__name__)
    if dataclasses.is_dataclass(thing):
        assert set(vars(thing)) <= {field.name for field in dataclasses.fields(thing)}


def things_of(release):
    return {name: thing for name, (thing, _) in RELEASES[release].items()}


@each_release
def test_stored_results_still_work(release):
    stored = things_of(release)
    assert stored["discounted runs"].mistakes(0.1).tolist() == [[10, 15], [10, 15]]
    assert stored["episodic trace"].transitions.sum() == 2 * (10 + 50)
    assert len(stored["bandit runs"].to_frame()) == 4
    assert stored["search"].witness == eval(stored["search"].recipe, vars(rb.instances))


@each_release
@pytest.mark.parametrize(
    ("name", "problem", "agent", "seed"),
    [
        ("bandit runs", "BernoulliBandit", rb.UCB(), 0),
        ("episodic runs", "EpisodicMDP", rb.UCBVI(), 0),
        ("discounted runs", "DiscountedMDP", rb.RMax(5), 3),
    ],
)
def test_a_stored_problem_gives_the_stored_runs(release, name, problem, agent, seed):
    stored = things_of(release)
    again = rb.simulate(stored[problem], agent, 50, runs=2, seed=seed, checkpoints=[10, 50])
    np.testing.assert_array_equal(again.counts, stored[name].counts)


@pytest.mark.parametrize("name", ["bandit runs", "paired runs", "episodic runs", "discounted runs"])
def test_stored_runs_hold_the_call_that_makes_them_again(name):
    runs = things_of("43c571b")[name]
    call = {"runs": 2, "seed": runs.seed, "paired": runs.paired, "checkpoints": runs.steps}
    again = rb.simulate(runs.problem, runs.agent, 50, **call)
    np.testing.assert_array_equal(again.regret, runs.regret)
    assert things_of("2f47b49")["bandit runs"].agent is None  # That release did not keep it.


def test_runs_can_still_be_saved_as_their_arrays(tmp_path):
    runs = rb.simulate(rb.BernoulliBandit([1, 0]), rb.UCB(), 50)
    np.savez(tmp_path / "runs.npz", **vars(runs))
    assert repr(rb.Runs(**np.load(tmp_path / "runs.npz"))) == repr(runs)
    assert list(dataclasses.asdict(runs)) == ["steps", "regret", "counts"]
