"""UCB-VI's leaps are exact: in law, and for every outcome inside each one."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import regretbook as rb
from regretbook.episodic import engine, leaps
from regretbook.episodic.audit import Tables
from regretbook.episodic.instances import coarse_mdp, ladder, random_mdp, two_state
from regretbook.episodic.loop import regret_of_policy
from regretbook.episodic.optimistic_plan import plan
from regretbook.episodic.planning import policy_value, reachable


def spread_out():
    """Three next states, and a start that is random and misses the last state."""
    P = np.tile([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]], (3, 1, 1))
    return rb.EpisodicMDP(P, [[0, 0.3], [0.8, 0.2], [0.5, 1]], [0.3, 0.7, 0], horizon=2)


def wide():
    """Too many pairs for the plain loop to plan them all each time, and a tie at the start."""
    mdp = random_mdp(2, 3, 3, 0)
    P, r = mdp.transitions.copy(), mdp.rewards.copy()
    P[0, :, :2], r[0, :, :2] = P[0, :, :1], 1
    return rb.EpisodicMDP(P, r, mdp.start)


GAMES = [
    (ladder(2), rb.UCBVI(0.9)),
    (spread_out(), rb.UCBVI(0.9, ties="random", cap="remaining")),
    (two_state(2), rb.UCBVI(0.9)),  # It has a tie, so the two loops take turns.
]


@pytest.fixture
def early(monkeypatch):
    monkeypatch.setattr(engine, "FIRST_LEAP", 10)
    monkeypatch.setattr(engine, "LOOKS", 50)


def alike(first, second, tests):
    """A test of each column, in place and in shape, at a level that is shared among them."""
    for x, y in zip(first.T, second.T, strict=True):
        if np.ptp([x, y]) > 1e-9:
            assert stats.mannwhitneyu(x.round(6), y.round(6)).pvalue > 1e-3 / tests
            assert stats.ks_2samp(x.round(6), y.round(6), method="asymp").pvalue > 1e-3 / tests


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_law_is_the_plain_loop_s(game, request):
    def sample(seed):
        runs = rb.simulate(*game, 10_000, runs=600, seed=seed, checkpoints=[2000, 10_000])
        return np.hstack([runs.regret, runs.counts.reshape(600, -1)])

    plain = sample(0)
    request.getfixturevalue("early")
    assert (sample(0) != plain).any()
    alike(plain, sample(1), 100)


@pytest.mark.slow
def test_the_law_inside_a_leap_is_the_plain_loop_s(request):
    def sample(seeds):
        mdp, marks = spread_out(), [9000, 9007]
        runs = [rb.trace(mdp, rb.UCBVI(), 9500, seed=i, checkpoints=marks) for i in seeds]
        return np.array([[run.transitions[0], np.diff(run.transitions, axis=0)[0]] for run in runs])

    plain = sample(range(400)).reshape(400, -1)
    request.getfixturevalue("early")
    alike(plain, sample(range(400, 800)).reshape(400, -1), 200)


@pytest.mark.parametrize("game", [*GAMES, (wide(), rb.UCBVI(0.9))])
def test_a_trace_through_leaps_is_a_possible_history(early, game):
    (mdp, agent), K = game, 4000
    run = rb.trace(mdp, agent, K, checkpoints=range(K + 1))
    np.testing.assert_allclose(run.Q, Tables(mdp, agent, K, run.transitions).Q_hat)
    np.testing.assert_allclose((run.policy * run.Q).sum(axis=-1), run.Q.max(axis=-1))
    values = [policy_value(mdp, policy) for policy in run.policy[:-1]]
    np.testing.assert_allclose(np.diff(run.regret), rb.solve(mdp).value - np.array(values), 0, 1e-9)

    moves = np.diff(run.transitions, axis=0)  # Each episode is one trajectory of its policy.
    assert moves.min() == 0 and (moves.sum(axis=(2, 3, 4)) == 1).all()
    assert (moves.sum(axis=-1) <= run.policy[:-1]).all()
    np.testing.assert_array_equal(moves[:, :-1].sum(axis=(2, 3)), moves[:, 1:].sum(axis=(3, 4)))
    assert not moves[:, ~reachable(mdp)].any()


@pytest.mark.parametrize("game", GAMES)
def test_checkpoints_and_workers_change_nothing(early, game):
    K, marks = 50_000, [0, 9, 10, 11, 777, 31_415, 50_000]
    full, part = (rb.trace(*game, K, checkpoints=chosen) for chosen in (marks, marks[-2:]))
    for field in ("regret", "transitions", "Q", "policy"):
        np.testing.assert_array_equal(getattr(full, field)[-2:], getattr(part, field))
    runs = rb.simulate(*game, K, runs=3, workers=2, checkpoints=marks)
    np.testing.assert_array_equal(runs.regret[0], full.regret)
    np.testing.assert_array_equal(runs.counts[0], full.counts[-1])


def test_the_first_million_episodes_are_played_one_at_a_time(monkeypatch):
    game, marks = (ladder(3), rb.UCBVI(), 1_100_000), [10**6, 1_100_000]
    leaping = rb.trace(*game, checkpoints=marks).transitions
    monkeypatch.setattr(engine, "FIRST_LEAP", 10**15)
    plain = rb.trace(*game, checkpoints=marks).transitions
    assert (leaping[0] == plain[0]).all() and (leaping[1] != plain[1]).any()


def test_a_trillion_episodes():
    mdp, K = ladder(3), 10**12
    run = rb.trace(mdp, rb.UCBVI(), K, checkpoints=[K // 3, K])
    assert run.counts.sum(axis=(2, 3)).tolist() == [[K // 3] * 3, [K] * 3]
    # At the last stage the worse action is played until its bonus falls to the gap, 0.3.
    L = np.log(2 * K * 12 / 0.05)
    np.testing.assert_allclose(run.counts[-1, -1, :, 1], 9 * L / (2 * 0.3**2), atol=2)
    np.testing.assert_allclose(run.transitions[-1, 1, 1, 1] / K, [0.16, 0.64], rtol=1e-4)


def test_other_bonuses_do_not_leap(request):
    agents = rb.BernsteinUCBVI(), rb.UCBVI(bonus=lambda pair: 1 / pair.n)
    before = [rb.simulate(ladder(2), agent, 5000).counts for agent in agents]
    request.getfixturevalue("early")
    np.testing.assert_array_equal([rb.simulate(ladder(2), a, 5000).counts for a in agents], before)


def accepted(mdp, agent, K, moves):
    """Return how many further episodes the policy is said to survive, and where it goes.

    The last item bounds the optimistic values during those episodes.
    """
    run = engine.EpisodicEngine(mdp, agent, K).start(
        np.random.SeedSequence(0), np.array([1]), traced=False
    )
    world, settings, learner, arrival = run.tables
    states, _, lengths = world.kernel
    by_pair, (H, S) = moves.reshape(*lengths.shape, -1), arrival.shape
    used = np.arange(states.shape[-1]) < lengths[..., None]
    learner.counts[:] = by_pair.sum(axis=-1)
    learner.seen[:] = (np.take_along_axis(by_pair, states, axis=-1) * used).swapaxes(1, 2)
    plan(leaps.bonus, settings._replace(reads_variance=True), learner, True)
    regret_of_policy(world, learner.policy, arrival, 0)
    room = leaps.Leap(np.zeros((H + 1, S)), np.zeros((H + 1, S)), None, None)
    most = max(leaps.longest_leap(*run.tables, room, hope)[0] for hope in range(1, 6))
    leaps.survives(*run.tables, room, most)
    return most, learner.policy, arrival > 0, room


def episodes_of(mdp, policy):
    """Return the moves of each trajectory that the policy can take."""
    H, S = policy.shape
    found = []
    for path in product(range(S), repeat=H + 1):
        at = np.arange(H), path[:-1], policy[np.arange(H), path[:-1]], path[1:]
        if mdp.start[path[0]] > 0 and mdp.transitions[at].all():
            found.append(np.zeros(mdp.transitions.shape, int))
            found[-1][at] = 1
    return np.array(found)


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["first", "random"])
def test_no_outcome_inside_a_leap_changes_the_policy(ties):
    rng, lengths, tight = np.random.default_rng(0), [], 0
    for seed in range(1500):
        H = int(rng.integers(1, 4))
        mdp = (coarse_mdp if seed % 3 == 0 else random_mdp)(H, 2, 2, seed)
        agent = rb.UCBVI(0.99, ties=ties, cap=["horizon", "remaining"][seed % 2])
        counts = (rng.random((H, 2, 2)) < 0.95) * (3 ** rng.uniform(0, 6, (H, 2, 2))).astype(int)
        tables = rng.multinomial(counts, mdp.transitions)[None]
        K = int(rng.integers(1, 100 * H**2))
        if seed % 5:  # A run's own tables lie close to a change of policy.
            tables = rb.trace(mdp, agent, K, seed=seed, checkpoints=[K]).transitions
        most, policy, reached, room = accepted(mdp, agent, K, tables[0])
        lengths.append(most)
        steps = episodes_of(mdp, policy)
        for more in range(1, min(most + 1, 5) + 1):
            tables = np.unique((tables[:, None] + steps).reshape(-1, *steps.shape[1:]), axis=0)
            Q = Tables(mdp, agent, K, tables).Q_hat
            is_alone = (Q.max(axis=-1, keepdims=True) == Q).sum(axis=-1) == 1
            stays = (Q.argmax(axis=-1) == policy) & (is_alone | (ties == "first"))
            assert stays[:, reached].all() or more > most, seed
            if more <= most:
                V = Q.max(axis=-1)
                assert (room.low[:-1] - 1e-12 <= V).all() and (room.high[:-1] + 1e-12 >= V).all()
            tight += more > most > 0 and not stays[:, reached].all()
    # Every length is tried, and often one more episode would have been too many.
    assert np.bincount(lengths).min() >= 10 and tight >= 30
