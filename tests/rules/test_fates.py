from copy import copy

import numpy as np
import pytest
from support import soup_for

import lifegame as lg
from lifegame import Fate


def test_each_of_lifes_five_fates():
    world = lg.World(lg.parse("OOO.O\nOO..."))
    fates, counts, area = world.explain()
    at = {
        cell: (
            fates[cell[1] - area.y, cell[0] - area.x],
            counts[cell[1] - area.y, cell[0] - area.x],
        )
        for cell in [(0, 0), (1, 0), (4, 0), (1, -1), (3, 0)]
    }
    assert list(at.values()) == [
        (Fate.SURVIVES, 3),
        (Fate.CROWDED, 4),
        (Fate.ISOLATED, 0),
        (Fate.BORN, 3),
        (Fate.STAYS_DEAD, 2),
    ]
    assert (area, world.generation) == ((-1, -1, 7, 4), 0)


@pytest.mark.parametrize(
    "rule", ["Life", "B2/S34H", "Bugs", "two-species", "/2/3", "LifeHistory", "tlife"]
)
def test_counts_and_fates_agree_with_the_step(rule):
    before, transition = soup_for(rule, 23, 19, seed=1), lg.Rule(rule).transition
    fates, counts, _ = lg.World(before, rule, "torus").explain()
    alive = np.vectorize(transition.is_alive)
    values = before.astype(int) if rule == "two-species" else alive(before).astype(int)
    assert np.array_equal(
        counts, sum(np.roll(values, (-dy, -dx), (0, 1)) for dx, dy in transition.neighbourhood)
    )
    after = lg.evolve(before, 1, rule)
    assert np.array_equal(fates == Fate.BORN, ~alive(before) & alive(after))
    assert np.array_equal(np.isin(fates, [Fate.SURVIVES, Fate.STAYS_DEAD]), before == after)


@pytest.mark.parametrize(
    "board",
    [
        *("torus:12x10", "torus:12+3x10", "box:12x10", "fixed:12x10", "klein:12x10"),
        *("cross:12x10", "sphere:12", "tube:0x10", "channel:12x0"),
    ],
)
@pytest.mark.parametrize("rule", ["Life", "R2,C0,M1,S6..11,B7..9,NM"])
def test_any_part_of_any_board_is_explained_as_the_step_goes(rule, board):
    world = lg.World(soup_for(rule, 12, 10, seed=2), rule, board)
    after = copy(world).advance()
    for area in [(0, 0, 12, 10), (0, 0, 1, 1), (11, 9, 1, 1), (3, 8, 9, 2), (4, 4, 2, 2)]:
        fates, _, covered = world.explain(area)
        assert covered == area
        assert np.array_equal(np.isin(fates, [Fate.BORN, Fate.SURVIVES]), after.to_numpy(area))
