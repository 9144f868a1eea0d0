"""Place the boxes of the map of chapters on a grid, so that its arrows are short and clear.

A layered layout, such as Graphviz's, would be too wide to read on a phone.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

COLUMNS = 4
HALF_A_BOX = 0.47, 0.37  # in columns and rows
SEARCHES, STEPS, FIRST_HEAT, LAST_HEAT = 30, 500_000, 60, 3
# What each blemish costs, against 3 for an arrow to the next box.
THROUGH_A_BOX, CROSSING, UPWARDS = 120, 10, 5


def laid_out(count: int, arrows: list[tuple[int, int]]) -> list[list[int]]:
    """Return each box's column and row. Boxes count from 0, which stays at the top left."""
    grid = np.array([(x, y) for y in range(1 + 3 * count // 10) for x in range(COLUMNS)])
    if len(grid) > 63:
        raise ValueError(f"the map has no room for {count} chapters")
    # Each table has an entry for every two places. A set of places is the bits of an integer.
    bits, step = 1 << np.arange(len(grid)), grid - grid[:, None]
    prices = 3 * abs(step).max(-1) + 2 * abs(step).min(-1) + UPWARDS * (step[..., 1] < 0)
    paths = grid[:, None, None] + step[:, :, None] * np.linspace(0, 1, 49)[:, None]
    offsets = paths[:, :, :, None] - grid
    boxes = (abs(offsets) < HALF_A_BOX).all(-1).any(2) @ bits & ~bits & ~bits[:, None]
    corners = (abs(offsets - 0.5) < 0.27).all(-1).any(2) @ bits
    tables = np.stack([prices, boxes, corners], axis=-1)
    pairs = np.array(arrows, dtype=int).reshape(-1, 2)
    found = (_annealed(count, pairs, tables, seed) for seed in range(SEARCHES))
    return grid[min(found, key=lambda search: search[0])[1][:count]].tolist()


@numba.njit
def _annealed(count: int, arrows: Integers, tables: Integers, seed: int) -> tuple[int, Integers]:
    np.random.seed(seed)
    places, cost = np.arange(len(tables)), 10**9
    for heat in np.exp(np.linspace(np.log(FIRST_HEAT), np.log(LAST_HEAT), STEPS)):
        i, j = np.random.randint(1, count), np.random.randint(1, len(places))
        places[i], places[j] = places[j], places[i]
        new = taken = passed = turned = 0
        for box in range(count):
            taken |= 1 << places[box]
            new += abs(places[box] - box * len(places) // count) // 2  # Later is lower.
        for k in range(len(arrows)):
            tail, head = places[arrows[k, 0]], places[arrows[k, 1]]
            boxes, corners = tables[tail, head, 1], tables[tail, head, 2]
            hit = boxes & taken
            new += tables[tail, head, 0] + THROUGH_A_BOX * ((hit != 0) + (hit & (hit - 1) != 0))
            new += CROSSING * ((boxes & passed != 0) + (corners & turned != 0))
            passed, turned = passed | boxes, turned | corners
        if new - cost <= np.random.exponential(heat):
            cost = new
        else:
            places[i], places[j] = places[j], places[i]
    return cost, places
