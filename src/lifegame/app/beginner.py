"""GUILifeGame: the app in three lines."""

from numbers import Real

from lifegame import library
from lifegame.app.hosting.host import Host
from lifegame.app.launch import Place, chosen_place, launch
from lifegame.app.session.speeds import Speed
from lifegame.errors import LifeError, quoted
from lifegame.patterns import Pattern
from lifegame.space.boards.box import Box
from lifegame.worlds.world import World

_LONGEST_STEP = 3_600_000


class GUILifeGame:
    """The app on an empty board of `f_shape` = (width, height) cells, whose edges are dead.

    It takes a step every `time_step` milliseconds. `world` is the World that it shows.
    """

    def __init__(self, f_shape: tuple[int, int] = (50, 50), time_step: float = 1000) -> None:
        try:
            width, height = f_shape
        except (TypeError, ValueError):
            raise LifeError(f"f_shape is (width, height), not {quoted(f_shape)}") from None
        if not (isinstance(time_step, Real) and 0 < time_step <= _LONGEST_STEP):
            problem = f"time_step is milliseconds, above 0 and up to {_LONGEST_STEP:,}"
            raise LifeError(f"{problem}: not {quoted(time_step)}")
        self.world: World = World(board=Box(width, height))
        self._speed: Speed = Speed(float(time_step) / 1000)

    def set_object(self, name: str, x: int | None = None, y: int | None = None) -> "GUILifeGame":
        """Add a built-in pattern, in the middle or with its top left corner at (x, y)."""
        pattern, board = library.pattern(name), self.world.board
        board.fit(pattern.bounds)  # It refuses a pattern that is too large.
        if pattern.rule != self.world.rule and self.world.population:
            raise LifeError(f"{pattern.name} needs the rule {pattern.rule}, and so an empty board")
        world = World(self.world.snapshot(), pattern.rule)
        left, top, width, height = pattern.bounds
        x = (board.width - width) // 2 if x is None else x
        y = (board.height - height) // 2 if y is None else y
        world.paste(pattern.shift(-left, -top), x, y)
        self.world.become(world)
        return self

    def run(self, init_rand: bool = False, rate: float = 0.2, *, where: Place = "auto") -> None:
        """Open the app. With `init_rand`, each cell comes alive with the probability `rate`.

        A board with cells starts running, and an empty one waits to be drawn on.
        """
        place, board = chosen_place(where), self.world.board
        if init_rand:
            self.world.paste(Pattern.random(board.width, board.height, rate))
        is_running = bool(self.world.population)
        launch(Host(self.world, is_shared=True, is_running=is_running, speed=self._speed), place)
