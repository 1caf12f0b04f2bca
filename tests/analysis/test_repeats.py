from support import GLIDER, GUN

import lifegame as lg
from lifegame.analysis.repeats import find_repeat


def test_the_repeat_finder():
    assert find_repeat(lg.World(GLIDER), 10) == (0, 4, 1, 1)
    assert find_repeat(lg.World(GLIDER, board=lg.Torus(7, 5)), 200) == (0, 140, 0, 0)
    assert find_repeat(lg.World(lg.pattern("diehard")), 200) == (130, 1, 0, 0)
    assert find_repeat(lg.World(GUN), 200) is None
