"""Drives a session with a clock that the test controls, and waits for what real threads do."""

import time

import lifegame as lg
from lifegame.app.session.commands import do
from lifegame.app.session.scene import SceneBuilder
from lifegame.app.session.session import Session

PATIENCE = 60
"""The seconds to wait for something that should happen."""


class SessionDriver:
    """A session with no threads.

    `driver.step()`, `driver.rule(text="Seeds")` and so on carry out that command, and then run
    every job that is due.
    """

    def __init__(self, start=None, **settings):
        self.now = 0.0
        self.session = Session(lg.World(start, **settings), lambda: self.now)
        self.session.set_screen(800, 600, 1, is_dark=True)
        self.scenes = SceneBuilder(self.session)

    def __getattr__(self, name):
        def command(**arguments):
            result = do(self.session, name, **arguments)
            self.catch_up()
            return result

        return command

    @property
    def world(self):
        return self.session.world

    @property
    def cells(self):
        return self.world.snapshot()

    @property
    def status(self):
        return self.scenes.scene().status

    def catch_up(self):
        while job := self.session.next_job():
            job.run()
            self.session.finish(job)

    def wait(self, seconds):
        for _ in range(round(seconds * 240)):
            self.now += 1 / 240
            self.catch_up()

    def pixel(self, cell):
        return pixel_of(self.session.viewport, cell)

    def stroke(self, first, *others):
        self.press(at=self.pixel(first))
        for cell in others:
            self.drag(path=[self.pixel(cell)])
        self.release()


def pixel_of(viewport, cell):
    """The middle of a cell."""
    corners = viewport.outline(lg.Rect(*cell, 1, 1))
    return tuple(sum(axis) / len(corners) for axis in zip(*corners, strict=True))


def until(condition, seconds=PATIENCE, pause=time.sleep):
    """The condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        pause(0.02)
    return result


def ask(host, name, /, **arguments):
    """Do a command on a session that has real threads, and give the world that then shows."""
    with host.session() as session:
        do(session, name, **arguments)
        host.sync_world(session)
        return session.world


def go_to(host, generation):
    ask(host, "go_to", generation=str(generation))
    until(lambda: ask(host, "leave").generation == generation)
