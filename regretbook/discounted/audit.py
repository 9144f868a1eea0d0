"""Both sides of each step of R-MAX's proof: on random MDPs, and on the plans of a run."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.progress import with_progress
from ..core.report import Report, Row, proof_for, row
from ..core.validation import FloatArray, whole_number
from ..mdps.tables import one_hot
from ..symbols import evaluate
from . import bounds
from .agents import RMax
from .engine import DiscountedEngine
from .planning import optimistic_model, policy_iteration, policy_values, solve
from .problems import DiscountedMDP
from .samples import estimates

ACCURACY = ("accuracy: rewards", "accuracy: transitions")
Model = tuple[FloatArray, FloatArray]  # P and r


class Plan(NamedTuple):
    known: NDArray[np.bool_]  # (S, A)
    policy: FloatArray  # (S, A)


class Sides(NamedTuple):
    """What the two lemmas compare, for one policy and one known set. Each has shape (S,)."""

    true: FloatArray  # the policy's value in the MDP
    ideal: FloatArray  # and in the optimistic model with the true numbers
    estimated: FloatArray  # and in that with the estimates
    ideal_best: FloatArray
    estimated_best: FloatArray
    simulation: FloatArray  # the lemmas' bounds
    parting: FloatArray
    discovery: FloatArray  # the chance of playing an unknown pair within H steps


def discovery_chance(P: FloatArray, plan: Plan, H: int) -> FloatArray:
    """Return, from each state, the chance of playing an unknown pair in the next H steps."""
    inside = np.einsum("sa,sat->st", plan.policy * plan.known, P)
    return (1 - np.linalg.matrix_power(inside, H).sum(axis=1)).clip(0, 1)


def sides(truth: Model, estimate: Model, gamma: float, plan: Plan, H: int) -> Sides:
    ideal, estimated = (optimistic_model(*model, gamma, plan.known) for model in (truth, estimate))
    alpha, beta = (error[plan.known].max(initial=0) for error in _errors(truth, estimate))
    p = discovery_chance(truth[0], plan, H)
    values = {"alpha": alpha, "beta": beta, "gamma": gamma, "Lambda": 1 / (1 - gamma)}
    return Sides(
        true=policy_values(*truth, gamma, plan.policy),
        ideal=policy_values(*ideal, gamma, plan.policy),
        estimated=policy_values(*estimated, gamma, plan.policy),
        ideal_best=policy_iteration(*ideal, gamma).V,
        estimated_best=policy_iteration(*estimated, gamma).V,
        simulation=np.full(len(p), evaluate(bounds.simulation, **values)),
        parting=evaluate(bounds.parting, p=p, H=H, **values),
        discovery=p,
    )


def audit_lemmas(cases: int = 300, *, seed: int = 0) -> Report:
    """Evaluate the simulation lemma and explore-or-exploit exactly, on random three-state MDPs.

    Each case has its own discount, estimate, known set, policy and window. Half of the models are
    deterministic with rewards of 0 or 1, since the lemmas are tightest there.
    """
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    found, best = [], []
    for _ in range(whole_number("cases", cases)):
        gamma, share = 1 - 10 ** rng.uniform(-2, 0), 10 ** rng.uniform(-3, 0)
        (P, r), (other_P, other_r) = _random_model(rng), _random_model(rng)
        estimate = P + share * (other_P - P), r + share * (other_r - r)
        known = rng.random(r.shape) < rng.choice([0.5, 0.8, 1])
        plan = Plan(known, _random_rows(rng, r.shape, sure=rng.random() < 0.5))
        H = ceil(rng.uniform(0.1, 5) / (1 - gamma))
        found.append(sides((P, r), estimate, gamma, plan, H))
        best.append(policy_iteration(P, r, gamma).V)
    return Report(_lemmas(_stacked(found), np.array(best), {"case": None, "state": None}))


def _follow_rmax(mdp: DiscountedMDP, agent: RMax, T: int, seed: np.random.SeedSequence) -> Report:
    engine = DiscountedEngine(mdp, agent, T)
    run = engine.start(seed, np.zeros(0, np.int64), traced=False)
    m, samples, _ = run.learner.memory
    plans, known = list[Plan](), samples.n == m

    def note_the_plan() -> None:
        """The run pauses before it plans again, so its plan rests on the last pause's pairs."""
        if not plans or (known != plans[-1].known).any():
            plans.append(Plan(known.copy(), run.learner.snapshot(0).policy))
        known[:] = samples.n == m

    engine.play_alone(run, note_the_plan)
    return audit_rmax(mdp, m, estimates(samples), plans)


PROOFS: dict[type, Callable[..., Report]] = {RMax: _follow_rmax}


def audit(mdp: DiscountedMDP, agent: RMax, T: int, seed: np.random.SeedSequence) -> Report:
    advice = "; count a built-in agent's mistakes with simulate(...).mistakes(epsilon) instead"
    return proof_for(agent, PROOFS, advice)(mdp, agent, T, seed)


def audit_rmax(mdp: DiscountedMDP, m: int, estimate: Model, plans: Iterable[Plan]) -> Report:
    """Audit the `plans` of one run of R-MAX, whose frozen estimates are in `estimate`.

    δ is 0.05, and ε is the least for which m is enough. That ε may be too large to say anything.
    """
    plans, truth, values = list(plans), (mdp.transitions, mdp.rewards), bounds.sizes(mdp)
    x, Lambda = float(evaluate(bounds.accuracy, m=m, **values)), values["Lambda"]
    epsilon, best = 4 * x * Lambda**2, solve(mdp).V
    H = max(1, ceil(evaluate(bounds.rmax_window, epsilon=epsilon, **values)))
    counted = with_progress(range(len(plans)), len(plans))
    v = _stacked([sides(truth, estimate, mdp.discount, plans[i], H) for i in counted])
    pairs, axes = dict.fromkeys(["state", "action"]), dict.fromkeys(["policy", "state"])

    def step(name: str, left: ArrayLike, right: ArrayLike) -> Row:
        return row(name, left, right, axes, assumes=ACCURACY)

    events = [
        row(name, error, width, pairs, only=plans[-1].known, event=True)
        for name, error, width in zip(ACCURACY, _errors(truth, estimate), [x, 2 * x], strict=True)
    ]
    return Report(
        (
            *events,
            *_lemmas(v, best, axes),
            row("the policy is optimal in its model", v.estimated_best, v.estimated, axes),
            step("the model errs by at most ε/4", abs(v.ideal - v.estimated), epsilon / 4),
            step("optimism, up to ε/4", best, v.estimated_best + epsilon / 4),
            step(
                "a loss needs a chance of escape",
                best,
                v.true + 3 * epsilon / 4 + Lambda * v.discovery,
            ),
        )
    )


def _lemmas(v: Sides, best: FloatArray, axes: dict[str, None]) -> tuple[Row, ...]:
    return (
        row("simulation: one policy", abs(v.ideal - v.estimated), v.simulation, axes),
        row("simulation: optimal values", abs(v.ideal_best - v.estimated_best), v.simulation, axes),
        row("explore or exploit: optimism", best, v.ideal_best, axes),
        row("explore or exploit: the lower bound", v.ideal, v.true + v.parting, axes),
    )


def _stacked(found: list[Sides]) -> Sides:
    return Sides(*np.swapaxes(np.array(found), 0, 1))


def _errors(truth: Model, estimate: Model) -> tuple[FloatArray, FloatArray]:
    return abs(truth[1] - estimate[1]), abs(truth[0] - estimate[0]).sum(axis=-1)


def _random_model(rng: np.random.Generator) -> Model:
    sure, r = rng.random() < 0.5, rng.random((3, 2))
    return _random_rows(rng, (3, 2, 3), sure=sure), r.round() if sure else r


def _random_rows(rng: np.random.Generator, shape: tuple[int, ...], *, sure: bool) -> FloatArray:
    rows = rng.dirichlet(np.ones(shape[-1]), size=shape[:-1])
    return one_hot(rows.argmax(axis=-1), shape[-1]) if sure else rows
