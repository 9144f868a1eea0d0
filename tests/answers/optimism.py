import numpy as np
from sympy import sqrt, symbols

from regretbook.exercises import optimism
from regretbook.symbols import A, H, L, n

from . import slips

h, r, V = symbols("h r V")


def bonus(times):
    return lambda pair: times * pair.remaining * np.sqrt(pair.log_term / (2 * pair.n))


def surpluses(following):
    def by_stage(P, r, Q):
        return [Q[i] - r[i] - P[i] @ following(Q, i) for i in range(len(Q))]

    return by_stage


def next_values(Q, i):
    return Q[i + 1].max(axis=1) if i + 1 < len(Q) else np.zeros(Q.shape[1])


def all_at_once(P, r, Q):
    return Q - r - np.einsum("hsay,hy->hsa", P, np.pad(Q[1:].max(axis=2), ((0, 1), (0, 0))))


def plain_bonus(pair):
    return pair.remaining * np.sqrt(pair.log_term / (2 * pair.n))


def plain_surpluses(P, r, Q):
    result, V = np.zeros(Q.shape), np.zeros(Q.shape[1])
    for h in range(len(Q) - 1, -1, -1):
        result[h] = Q[h] - r[h] - P[h] @ V
        V = Q[h].max(axis=1)
    return result


RIGHT = [
    (optimism.compute_surpluses, surpluses(next_values)),
    (optimism.compute_surpluses, all_at_once),
    (optimism.less_optimism, bonus(1), H - h + 1),
    (optimism.less_optimism, lambda p: (p.remaining**2 * p.log_term / 2 / p.n) ** 0.5, 1 - (h - H)),
    (optimism.world_without_chance, (2 * H - 1) * A),
    (optimism.world_without_chance, A + 2 * A * (H - 1)),
    (optimism.any_optimistic_plan, -r, H - r, H - V),
    (optimism.any_optimistic_plan, H - (r + H), -(r - H), H * (1 - V / H)),
]
WRONG = [
    (optimism.compute_surpluses, surpluses(lambda Q, i: Q[i].max(axis=1)), "your entry `[2, "),
    (optimism.compute_surpluses, lambda P, r, Q: Q - r, "your entry `[1, "),
    (optimism.less_optimism, sqrt(L / n), H, "should be a function of a pair"),
    (optimism.less_optimism, bonus(0.5), H - h + 1, "Optimism can fail"),
    (optimism.less_optimism, bonus(0.99), H - h + 1, "Optimism can fail"),
    (optimism.less_optimism, lambda p: p.H * np.sqrt(p.log_term / (2 * p.n)), H, "a smaller bonus"),
    (optimism.less_optimism, bonus(1), H - h, "but $Q_h^*$ can be"),
    (optimism.less_optimism, bonus(1), H, "valid, but a smaller one is too"),
    (optimism.world_without_chance, 2 * H * A, "but it should be"),
    (optimism.world_without_chance, H * A, "but it should be"),
    (optimism.any_optimistic_plan, r, H - r, H - V, "your `early` is"),
    (optimism.any_optimistic_plan, -r, -r, H - V, "your `last` is"),
    (optimism.any_optimistic_plan, -r, H - r, H, "your `certificate` is"),
]
STARTERS = [
    (optimism.compute_surpluses, lambda P, r, Q: ...),
    (optimism.less_optimism, lambda pair: ..., ...),
    (optimism.world_without_chance, ...),
    (optimism.any_optimistic_plan, -r, ..., ...),
]
TYPED = {
    "less_optimism": ["pair.remaining * sqrt(pair.log_term / (2 * pair.n))", "H - h + 1"],
    "world_without_chance": ["2 * (H - 1 / 2) * A"],
    "any_optimistic_plan": ["-reward", "H - reward", "H - value"],
}
SLIPS = slips(
    optimism.less_optimism,
    plain_bonus,
    {
        "stages from 0": ("pair.remaining", "(pair.remaining + 1)"),
        "a stage too few": ("pair.remaining", "max(0, pair.remaining - 1)"),
        "never 0": ("pair.remaining", "max(1, pair.remaining)"),
        "n one too many": ("pair.n", "(pair.n + 1)"),
        "stale n": ("pair.n", "max(1, pair.n - 1)"),
        "integer division": (" / ", " // "),
        "no bonus at the first visit": ("return ", "return (pair.n > 1) * "),
    },
    H - h + 1,
) + slips(
    optimism.compute_surpluses,
    plain_surpluses,
    {
        "maximum from 0": ("max(axis=1)", "max(axis=1, initial=0)"),
        "maximum from -100": ("max(axis=1)", "max(axis=1, initial=-100)"),
        "every tied action": (
            "Q[h].max(axis=1)",
            "(Q[h] * (Q[h].T == Q[h].max(axis=1)).T).sum(axis=1)",
        ),
        "capped at H": ("Q[h].max(axis=1)", "Q[h].max(axis=1).clip(max=len(Q))"),
        "no negative surplus": ("return result", "return result.clip(0)"),
        "stages from 1": ("-1, -1)", "0, -1)"),
        "wraps round": ("np.zeros(Q.shape[1])", "Q[0].max(axis=1)"),
        "integer table": ("np.zeros(Q.shape),", "np.zeros(Q.shape, int),"),
        "stale V": ("V = Q[h].max(axis=1)", "V = Q[-1].max(axis=1)"),
        "maximum kept between stages": ("V = Q[h].max(axis=1)", "V = Q[h:].max(axis=(0, 2))"),
    },
)
