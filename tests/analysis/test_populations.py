import numpy as np

import lifegame as lg


def test_populations_by_state():
    world = lg.World(lg.Pattern.random(31, 17, seed=1), "two-species", "torus")
    history = lg.populations(world, 5, step=2)
    assert history.generations == [0, 2, 4, 5]
    assert history.counts[-1] == tuple(np.bincount(world.advance(5).to_numpy().ravel())[1:])
