"""The main job in Firefox."""

import pytest
from session_driver import pixel_of, until
from support import GLIDER, reference

from lifegame.app.hosting.host import Host
from lifegame.app.web.server import Server


@pytest.mark.slow
def test_a_beginner_clears_draws_a_glider_and_runs_it(firefox):
    def session():
        with host.session() as locked:
            return locked

    with Host() as host, Server(host) as server:
        firefox.open(server.address)
        firefox.shows("#run span", "Stop")
        until(lambda: session().world.generation > 1)
        firefox.click("[data-do=clear]")
        firefox.shows("#population", "0")
        glider = GLIDER.shift(20, 10)
        for cell in glider:
            firefox.click("#canvas", *pixel_of(session().viewport, cell))
        firefox.shows("#population", "5")
        x, y = pixel_of(session().viewport, (21, 10))
        colour = f"[...canvas.getContext('2d').getImageData({x}, {y}, 1, 1).data]"
        assert firefox.value_of(colour) == [0x14, 0x30, 0x4F, 255]
        firefox.click("#run")
        until(lambda: session().world.generation > 8)
        firefox.click("#run")
        firefox.shows("#run span", "Run")
        assert session().world.snapshot() == reference(glider, session().world.generation)
        firefox.click("[data-do=reset]")
        firefox.shows("#generation", "0")
        assert session().world.snapshot() == glider
