"""Arms with any law, and the variance that an index is told."""

import pickle
from contextlib import nullcontext

import numpy as np
import pytest
from scipy import stats

import regretbook as rb
from regretbook.bandits.stack import draw_stack, play_stack

pytestmark = pytest.mark.filterwarnings("error")
DIE = stats.rv_discrete(values=([0, 1, 6], [0.5, 0.25, 0.25]))


@pytest.mark.parametrize("law", [stats.beta(2, 5), stats.expon(scale=3), stats.Uniform(a=1, b=2)])
def test_an_arm_pays_by_its_law(law):
    run = rb.trace(rb.Bandit([law]), rb.UCB(), 5000, checkpoints=range(5001))
    rewards = np.diff(run.sums[:, 0])
    assert stats.kstest(rewards, law.cdf).pvalue > 1e-4 and len(set(rewards)) == 5000


NORMAL = stats.Normal(mu=0, sigma=1)


@pytest.mark.parametrize(
    ("law", "same"),
    [
        (stats.truncate(NORMAL, 0, 1), stats.truncnorm(0, 1)),
        (stats.abs(NORMAL), stats.halfnorm()),
        (stats.exp(NORMAL), stats.lognorm(1)),
        (stats.order_statistic(stats.Uniform(a=0, b=1), r=2, n=6), stats.beta(2, 5)),
    ],
    ids=["truncate", "abs", "exp", "order"],
)
def test_a_transformed_law_is_its_closed_form(law, same):
    bandit = rb.Bandit([law])
    assert bandit.means[0] == pytest.approx(same.mean())
    assert stats.kstest(draw_stack(bandit, 2000)[0], same.cdf).pvalue > 1e-4
    with pytest.raises(ValueError, match="made for Bernoulli"):
        rb.simulate(bandit, rb.Thompson(), 5)


def test_the_regret_is_exact():
    bandit = rb.Bandit([DIE, 2, stats.norm(-1, 5)])
    runs = rb.simulate(bandit, rb.ExploreThenCommit(10), 30, checkpoints=[30], runs=2)
    assert runs.regret.tolist() == [[10 * (0.25 + 3)]] * 2
    assert rb.trace(bandit, rb.ExploreThenCommit(10), 30).sums[-1, 1] == 20


def test_a_bandit_is_a_value():
    bandit = rb.Bandit([stats.beta(2, b=5), 0.5])
    assert repr(bandit) == "Bandit([beta(2, b=5), 0.5])"
    assert bandit == rb.Bandit([stats.beta(2, b=5), 0.5]) == pickle.loads(pickle.dumps(bandit))
    assert rb.Bandit([stats.norm(0, 1)]) != rb.Bandit([stats.norm(0, 2)])


def test_an_agent_takes_the_rewards_that_it_is_made_for():
    coins = rb.Bandit([stats.bernoulli(0.3), stats.binom(1, 0.6), 1, stats.Binomial(n=1, p=0.2), 0])
    assert rb.simulate(coins, rb.Thompson(), 200).counts.argmax() == 2
    bounded = rb.Bandit([stats.beta(2, 5), 0.9])
    assert rb.simulate(bounded, rb.KLUCB(), 200).counts.argmax() == 1
    assert rb.audit(bounded, rb.HoeffdingUCB(), 200).broken == []


@pytest.mark.parametrize(
    ("arms", "agent", "error", "message"),
    [
        ([1, 0.5], rb.Thompson(), ValueError, "Thompson .* Bernoulli .* arm 1 is 0.5"),
        ([stats.uniform()], rb.Thompson(), ValueError, r"arm 0 is uniform\(\)"),
        (
            [stats.rv_discrete(values=([0, 0.5, 1], [0.4, 0.2, 0.4]))],
            rb.Thompson(),
            ValueError,
            "Bernoulli",
        ),
        ([stats.binom(2, 1e-9)], rb.Thompson(), ValueError, "Bernoulli"),
        ([0, DIE], rb.KLUCB(), ValueError, r"KLUCB .* \[0, 1\], but arm 1.* from 0 to 6"),
        ([-0.1], rb.HoeffdingUCB(), ValueError, r"\[0, 1\], but arm 0"),
        ([stats.cauchy()], None, ValueError, "arm 0 must have a finite mean"),
        ([0, stats.beta(-1, 1)], None, ValueError, "arm 1 must have a finite mean"),
        ([stats.bernoulli(0.9, loc=-0.5)], None, ValueError, "arm 0, .* fractional loc"),
        ([stats.beta], None, TypeError, "arm 0 must be a number or one frozen"),
        ([stats.norm([0, 1])], None, TypeError, "arm 0 must be a number or one frozen"),
        (["0.5"], None, TypeError, "got '0.5'"),
        (stats.norm(), None, TypeError, "arms must be a list"),
        ([], None, ValueError, "at least one arm"),
    ],
)
def test_bad_input_is_named(arms, agent, error, message):
    with pytest.raises(error, match=message):
        rb.simulate(rb.Bandit(arms), agent, 10)


def by_variance(arm):
    return arm.variance**0.5 / arm.n + 0.1 / arm.n


@pytest.mark.slow
@pytest.mark.parametrize(
    "index", [by_variance, lambda arm: by_variance(arm)], ids=["fast", "plain"]
)
def test_an_index_is_told_the_variance_even_far_from_zero(index):
    bandit = rb.Bandit([stats.norm(1e8, 1), stats.norm(1e8, 3), 1e8])
    stack = draw_stack(bandit, 300)
    with nullcontext() if index is by_variance else pytest.warns(match="plain Python"):
        run = play_stack(bandit, rb.IndexPolicy(index), stack)
    for counts, choice in zip(run.counts[3:], run.policy[3:], strict=True):
        values = [(rewards[:n].std() + 0.1) / n for rewards, n in zip(stack, counts, strict=True)]
        assert values[choice.argmax()] == pytest.approx(max(values), rel=1e-6)


@pytest.mark.slow
def test_an_index_that_unpacks_its_arm_still_compiles():
    def unpacking(arm):
        mean, n, t, T, A = arm
        return mean + 1 / n

    bandit, agents = rb.BernoulliBandit([0.6, 0.4]), [unpacking, lambda arm: arm.mean + 1 / arm.n]
    np.testing.assert_array_equal(
        *(rb.simulate(bandit, rb.IndexPolicy(index), 300).regret for index in agents)
    )
    assert unpacking(rb.Arm(0.5, 4, 9, 10, 2, variance=3)) == 0.75
