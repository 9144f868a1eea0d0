import numpy as np
from sympy import Rational, cbrt, sqrt, symbols

from regretbook.exercises import online_to_batch
from regretbook.symbols import H, K

from . import slips

c = symbols("c")


def normalised(policies, occupancies):
    w = occupancies.sum(axis=0) + 1e-30
    return w / w.sum(axis=-1, keepdims=True)


def weighted(policies, occupancies):
    there = occupancies.sum(axis=-1, keepdims=True)
    total = there.sum(axis=0)
    return np.where(total > 0, (there * policies).sum(axis=0) / total, policies[0])


def plain(policies, occupancies):
    w = occupancies.mean(axis=0)
    w[w.sum(axis=-1) == 0] = 1
    return w / w.sum(axis=-1, keepdims=True)


RIGHT = [
    (online_to_batch.merge_policies, normalised),
    (online_to_batch.merge_policies, weighted),
    (online_to_batch.way_back, (2 * H * c / K) ** Rational(1, 3)),
    (online_to_batch.way_back, cbrt(2 * c) * H ** (1 / 3) / cbrt(K)),
]
WRONG = [
    (online_to_batch.merge_policies, lambda pi, w: pi.mean(axis=0), "but a drawn policy does"),
    (online_to_batch.merge_policies, lambda pi, w: w.mean(axis=0), "not a distribution"),
    (online_to_batch.merge_policies, lambda pi, w: w.sum(0) / w.sum((0, 3))[..., None], "by 0?"),
    (online_to_batch.way_back, cbrt(H * c / K), "but it should be"),
    (online_to_batch.way_back, sqrt(c / K), "but it should be"),
]
STARTERS = [(online_to_batch.merge_policies, lambda pi, w: ...), (online_to_batch.way_back, ...)]
TYPED = {"way_back": ["(2 * H * c / K) ** (1 / 3)"]}
SLIPS = slips(
    online_to_batch.merge_policies,
    plain,
    {
        "policies from 1": ("occupancies.mean", "occupancies[1:].mean"),
        "last policy left out": ("occupancies.mean", "occupancies[:-1].mean"),
        "integer division": ("w / w", "w // w"),
        "one stage for all": ("mean(axis=0)", "mean(axis=(0, 1)) + 0 * policies[0]"),
        "weighted twice": ("occupancies.mean", "(occupancies * policies).mean"),
        "every 0 replaced": ("w.sum(axis=-1) == 0", "w == 0"),
        "rare states ignored": ("== 0", "< 1e-3"),
        "unreached states empty": (
            "= 1\n    return w / w.sum(axis=-1, keepdims=True)",
            "= 0\n    return w / (w.sum(axis=-1, keepdims=True) + 1e-12)",
        ),
    },
)
