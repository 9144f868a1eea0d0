"""Results summarise and draw themselves."""

import copy
import pickle
import sys
import types

import matplotlib.pyplot as plt
import numpy as np
import pytest

import regretbook as rb
from regretbook.discounted.instances import ledge
from regretbook.episodic.instances import fork

BANDIT = rb.BernoulliBandit([0.6, 0.4])


@pytest.fixture
def ax():
    figure, axes = plt.subplots()
    yield axes
    assert plt.get_fignums()[-1] == figure.number, "plot made a figure of its own"
    plt.close(figure)


@pytest.mark.parametrize("game", [(BANDIT, rb.UCB()), (fork(), rb.UCBVI()), (ledge(), rb.RMax(9))])
def test_runs_and_traces_draw_their_regret(ax, game):
    runs, run = rb.simulate(*game, 100, runs=5), rb.trace(*game, 100)
    ax.set_xlabel("mine")
    assert runs.plot(ax, label="runs") is run.plot(ax) is ax
    np.testing.assert_allclose(ax.lines[0].get_ydata(), runs.regret.mean(axis=0))
    np.testing.assert_allclose(ax.lines[1].get_ydata(), runs.regret[0])
    assert (ax.lines[0].get_label(), ax.get_xlabel(), ax.get_ylabel()) == ("runs", "mine", "regret")
    assert len(repr(runs)) < 80 and len(repr(run)) < 80


@pytest.mark.parametrize(
    ("make", "first", "heights", "axes"),
    [
        (lambda: rb.solve(fork()), 0, [1, 1, 0.5], ("state", "optimal value", "linear")),
        (lambda: rb.pac_complexity(fork()), 1, [4, 20], ("stage", "its share of C*", "log")),
        (lambda: one_choice(2), 1, [0.25], ("stage", "its share of C*", "log")),
        (lambda: one_choice(0), 1, [0], ("stage", "its share of C*", "linear")),
    ],
)
def test_solutions_and_complexities_draw_bars(ax, make, first, heights, axes):
    make().plot(ax, alpha=0.5)
    drawn = [(bar.get_center()[0], bar.get_height(), bar.get_alpha()) for bar in ax.patches]
    np.testing.assert_allclose(drawn, [(*bar, 0.5) for bar in enumerate(heights, first)])
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_yscale()) == axes


def one_choice(gap):
    return rb.pac_complexity(rb.EpisodicMDP([[[1], [1]]], [[0, gap]], horizon=1))


def test_a_report_draws_failures_to_the_left(ax):
    report = rb.audit(BANDIT, rb.UCB(sigma=0), 200)
    report.plot(ax)
    names = [label.get_text() for label in ax.get_yticklabels()]
    left = {name for name, bar in zip(names, ax.patches, strict=True) if bar.get_width() < 0}
    assert left == set(report.failed) != set()


@pytest.mark.parametrize(
    ("band", "edges"), [("percentiles", [0.4, 3.6]), ("se", [0, 4]), (None, [])]
)
def test_the_band_is_the_one_asked_for(ax, band, edges):
    rb.Runs(np.array([1, 2]), np.array([[0.0, 0], [4, 4]]), np.zeros(2)).plot(ax, band=band)
    drawn = {y for shade in ax.collections for y in shade.get_paths()[0].vertices[:, 1]}
    assert sorted(drawn) == pytest.approx(edges)


def test_an_unknown_band_is_refused(ax):
    with pytest.raises(ValueError, match="band must be 'percentiles' or 'se' or None, got 'sd'"):
        rb.simulate(BANDIT, rb.UCB(), 10).plot(ax, band="sd")


def test_a_frame_has_a_row_for_each_run_and_step():
    runs = rb.simulate(BANDIT, rb.UCB(), 100, runs=3)
    wide = runs.to_frame().pivot(index="run", columns="step", values="regret")
    np.testing.assert_array_equal(wide, runs.regret)
    assert (list(wide.index), list(wide.columns)) == ([0, 1, 2], list(runs.steps))


@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_runs_remember_their_call(again):
    runs = again(rb.simulate(BANDIT, rb.UCB(0.1), 100, seed=5, paired=True))
    assert (runs.problem, runs.agent, runs.seed, runs.paired) == (BANDIT, rb.UCB(0.1), 5, True)
    discounted = rb.simulate(ledge(), rb.RMax(3), 50, seed=5, checkpoints=[20])
    np.testing.assert_array_equal(again(discounted).mistakes(0.1), discounted.mistakes(0.1))


@pytest.mark.slow
def test_runs_are_pickled_even_if_their_agent_cannot_be(monkeypatch):
    module = types.ModuleType("notebook")
    exec("def index(arm): return 1 / arm.n", vars(module))
    for index in (module.index, lambda arm: 1 / arm.n):
        runs = rb.simulate(BANDIT, rb.IndexPolicy(index), 10)
        with monkeypatch.context() as session:
            session.setitem(sys.modules, "notebook", module)
            stored = pickle.dumps(runs)
        loaded = pickle.loads(stored)
        assert (loaded.agent, loaded.problem) == (repr(runs.agent), BANDIT)
        np.testing.assert_array_equal(loaded.regret, runs.regret)
        assert copy.deepcopy(runs).agent is runs.agent
