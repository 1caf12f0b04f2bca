import matplotlib as mpl
import numpy as np

import lifegame as lg
from lifegame.render.colours import THEMES, scheme_for


def test_colours():
    black, red, yellow = scheme_for(
        lg.Rule("two-species").transition, colormap="inferno"
    ).states.astype(int)
    assert (black.max() < 10, red[0] > 2 * red[1:].max(), yellow[:2].min() > 240) == (True,) * 3
    for name in ("viridis", "cividis", "gnuplot", "Blues_r", "turbo"):
        ours = scheme_for(lg.Rule("two-species").transition, colormap=name).states
        assert np.abs(ours - 255 * mpl.colormaps[name]([0.0, 0.5, 1.0])[:, :3]).max() < 5
    wire = lg.Rule("WireWorld")
    assert scheme_for(wire.transition).states.tolist() == [list(wire.colours[s]) for s in range(4)]
    for theme in THEMES:
        assert (
            len(np.unique(scheme_for(lg.Rule("LifeHistory").transition, theme).states, axis=0)) == 7
        )
