"""The audit holds when it should, fails when it should, and adds up what it says it does."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretbook as rb
from regretbook.episodic import audit, bounds, instances, theory
from regretbook.episodic.audit import basic, busker_episode, clipping, improved
from regretbook.symbols import evaluate


@pytest.mark.slow
@pytest.mark.parametrize(
    "mdp",
    [instances.two_state(2), instances.fan(3), instances.random_lock(3, 2), instances.side_road()],
    ids=str,
)
@pytest.mark.parametrize("agent", [rb.UCBVI(), rb.UCBVI(ties="random", cap="remaining")], ids=str)
def test_it_holds_on_real_runs(mdp, agent):
    report = rb.audit(mdp, agent, 30_000, seed=1)
    assert report.failed == {}
    regret = rb.simulate(mdp, agent, 30_000, seed=1).regret[0, -1]
    for ladder in report.ladders.values():
        assert ladder["regret"] == pytest.approx(regret)
        assert list(ladder.values()) == sorted(ladder.values())


@pytest.mark.slow
@given(shape=st.tuples(*[st.integers(1, 3)] * 3), K=st.sampled_from([1, 2, 50, 3000]))
def test_no_step_is_broken_at_the_edges(shape, K):
    assert rb.audit(instances.random_mdp(*shape), rb.UCBVI(0.999), K).broken == []


def test_synthetic_tables_reach_both_cases_of_the_clipping_lemma():
    mdp = instances.random_mdp(3, 2, 2)
    report = audit.audit_tables(mdp, rb.UCBVI(), 10**10, audit.synthetic_moves(mdp, 10**10, 3000))
    assert report.holds
    assert min(report[f"clipping: lemma, width {c}"].cases for c in ("kept", "clipped")) > 100


def test_without_a_bonus_optimism_fails():
    report = rb.audit(instances.two_state(3), rb.UCBVI(bonus=lambda pair: 0.0), 5000)
    assert {"optimism event", "optimism"} <= set(report.failed) and report.broken == []


@pytest.mark.parametrize("step", ["basic", "improved"])
def test_a_lemma_that_claims_too_much_breaks_the_proof(monkeypatch, step):
    honest = getattr(theory, f"{step}_surplus")
    greedy = replace(honest, statement=honest.statement.lhs <= honest.statement.rhs / 4)
    monkeypatch.setattr(theory, f"{step}_surplus", greedy)
    assert f"{step}: surplus bound" in rb.audit(instances.two_state(2), rb.UCBVI(), 10**4).broken


def test_dishonest_next_states_fail_the_events():
    mdp = instances.two_state(2)
    moves = audit.synthetic_moves(instances.two_state(2, (0.8, 0.2)), 10**6, 50)
    report = audit.audit_tables(mdp, rb.UCBVI(), 10**6, moves)
    assert all(not row.held for row in report.rows if row.is_event) and report.broken == []


def test_the_ledgers_sums_are_the_sums_over_every_episode():
    mdp, agent, K = instances.two_state(2), rb.UCBVI(), 20_000
    t = audit.tables_of(mdp, agent, K, rb.trace(mdp, agent, K, checkpoints=range(K)))
    ladders = {
        name: list(rungs.values()) for name, rungs in rb.audit(mdp, agent, K).ladders.items()
    }
    assert ladders["basic"][1] == pytest.approx(t.expected(t.surplus).sum())
    assert ladders["basic"][2] == pytest.approx(t.expected(basic.width(t, t.n)).sum())
    assert ladders["improved"][2] == pytest.approx(t.expected(improved.width(t, t.n), 1.5).sum())
    assert ladders["clipping"][1] == pytest.approx(clipping.certificate(t).sum())


def test_the_bounds_by_hand():
    L = np.log(2 * 10**7 * 8 / 0.05)
    iota, at = L + np.log(2), bounds.sizes(2, 2, 2, 10**7)
    root = np.sqrt(10**7 * L)
    assert evaluate(bounds.basic, **at) == pytest.approx(
        ((1 + 2**0.5) * 8**0.5 + 0.5**0.5) * 4 * root + 16
    )
    inner = (32**0.5 + 0.5**0.5) * 4 * root + 128 * iota * (1 + np.log(1e7)) + 16
    assert evaluate(bounds.improved, **at) == pytest.approx((np.e - 1) * inner)

    def cost(gap):
        return 128 * L / gap + 16 * iota * (3 + np.log(512 * L / gap**2 + 256 * iota / gap)) + 2

    # Stage 1 has gaps (0.6, 0); stage 2 has (0, 0) and (1, 0).
    total = 2 * cost(0.6) + 12 / 7 * (3 * cost(0.6) + cost(1))
    expected = 2 * np.e / (np.e - 1) * (total + 8 * L)
    assert bounds.gap_dependent_for(instances.two_state(2), 10**7) == pytest.approx(expected)


def test_the_worked_episode_has_the_numbers_that_the_chapters_quote():
    plan = busker_episode()
    bonus = 3 * np.sqrt(np.log(2e8 * 12 / 0.05) / (2 * np.maximum(plan.n[0], 1)))
    novice, skilled = 0.4 + bonus[2, 0, 0], 1 + bonus[2, 1, 0]
    practice = 0.45 * novice + 0.55 * skilled + bonus[1, 0, 1]
    assert plan.V_hat[0, :3, 0] == pytest.approx(
        [0.4 + practice + bonus[0, 0, 0], practice, novice]
    )
    assert plan.V_hat[0, :3, 0].round(3).tolist() == [1.663, 1.26, 0.403]
    assert plan.policy[0, :, 0].argmax(axis=-1).tolist() == [0, 1, 0]
    assert plan.regret[0] == pytest.approx(0.3)
    assert (plan.n[0].sum(axis=(1, 2)) == 20_000_000).all()
    assert (abs(plan.error(plan.best.V[None])) <= bonus)[plan.n > 0].all()  # It is on G₁.
