"""The audits of R-MAX's proof hold on true claims, and fail on false ones."""

from itertools import product

import numpy as np
import pytest

import regretbook as rb
from regretbook.discounted import audit, bounds, instances, rmax
from regretbook.discounted.audit import Plan, audit_lemmas, audit_rmax, discovery_chance
from regretbook.discounted.bounds import Lambda, alpha, beta, gamma, p
from regretbook.symbols import H

pytestmark = pytest.mark.filterwarnings("error")

LEDGE = instances.ledge()


@pytest.mark.parametrize("seed", range(3))
def test_lemmas_hold_on_random_mdps(seed):
    report = audit_lemmas(seed=seed)
    assert report.holds and {r.cases for r in report.rows} == {900}


@pytest.mark.parametrize(
    ("name", "wrong", "step"),
    [
        ("simulation", (alpha + gamma * beta / 2) * Lambda, "simulation: one policy"),
        ("simulation", gamma * beta * Lambda**2 / 2, "simulation: one policy"),
        ("simulation", bounds.simulation / 2, "simulation: one policy"),
        ("parting", Lambda * p, "explore or exploit: the lower bound"),
        ("parting", Lambda * (p / 2 + gamma**H), "explore or exploit: the lower bound"),
    ],
)
def test_a_false_lemma_is_caught(monkeypatch, name, wrong, step):
    monkeypatch.setattr(bounds, name, wrong)
    assert step in audit_lemmas(1000).broken


def test_discovery_chance_is_a_sum_over_paths():
    P = instances.random_mdp(3, 2, 0.5).transitions
    policy = np.array([[0.3, 0.7], [1, 0], [0.5, 0.5]])
    known = np.array([[True, False], [True, False], [True, True]])
    total = np.zeros(3)
    for s, a, u, b, v, c in product(range(3), range(2), repeat=3):
        chance = policy[s, a] * P[s, a, u] * policy[u, b] * P[u, b, v] * policy[v, c]
        total[s] += chance * (not (known[s, a] and known[u, b] and known[v, c]))
    np.testing.assert_allclose(discovery_chance(P, Plan(known, policy), 3), total)


@pytest.mark.parametrize(
    ("mdp", "m", "steps"),
    [
        (LEDGE, 3309, 20_000),
        (LEDGE, 10**6, 1),
        (instances.gamble(), 50, 100),
        (instances.river_swim(), 1, 500),
        (instances.river_swim(discount=0.99999), 20, 2000),
        (instances.random_mdp(5, 3, 0.99999, successors=1), 7, 2000),
        (instances.random_mdp(6, 3, 0.6, successors=2), 2000, 100_000),
    ],
)
def test_no_step_breaks_on_a_real_run(mdp, m, steps):
    for seed in range(3):
        assert rb.audit(mdp, rb.RMax(m), steps, seed=seed).broken == []


@pytest.mark.parametrize("steps", [1, 3, 40, 400])
def test_the_plans_audited_are_those_of_the_traced_run(monkeypatch, steps):
    river, agent = instances.river_swim(3), rb.RMax(3)
    monkeypatch.setattr(audit, "audit_rmax", lambda mdp, m, estimate, plans: plans)
    plans = rb.audit(river, agent, steps, seed=5)
    run = rb.trace(river, agent, steps, seed=5, checkpoints=range(steps + 1))
    firsts = np.unique(run.known.sum(axis=(1, 2)), return_index=True)[1]
    np.testing.assert_array_equal([plan.known for plan in plans], run.known[firsts])
    np.testing.assert_array_equal([plan.policy for plan in plans], run.policy[firsts])


def test_a_planner_without_optimism_is_caught(monkeypatch):
    monkeypatch.setattr(
        rmax, "optimistic_model", lambda P, r, gamma, known: (P * known[..., None], r * known)
    )
    broken = rb.audit(LEDGE, rb.RMax(10_000), 50_000).broken
    assert broken == ["the policy is optimal in its model", "a loss needs a chance of escape"]


def test_a_bad_estimate_fails_its_event_and_breaks_nothing():
    plan = Plan(np.ones((2, 2), bool), np.array([[1.0, 0], [1, 0]]))
    report = audit_rmax(LEDGE, 10_000, (LEDGE.transitions, np.diag([0.1, 0])), [plan])
    assert report.failed["accuracy: rewards"].endswith("at state 1, action 1")
    assert "optimism, up to ε/4" in report.failed and report.broken == []


@pytest.mark.parametrize("agent", [rb.E3(3, 0.5), rb.QLearning()])
def test_other_agents_are_told_what_to_do(agent):
    with pytest.raises(TypeError, match=r"has an audit \(RMax\).*mistakes"):
        rb.audit(LEDGE, agent, 10)
