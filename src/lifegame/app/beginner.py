"""GUILifeGame: a simple way to open the app on a small board."""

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
    """The Game of Life on a board with dead edges, to draw on and watch in the app.

        game = GUILifeGame(f_shape=(50, 50), time_step=100)
        game.set_object("glider")
        game.run()

    `f_shape` is the board's (width, height) in cells. `time_step` is the time between generations,
    in milliseconds, up to an hour. The board starts empty.

    The attribute `world` is the World that the app shows. The program can read and change it.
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
        self._new_objects: Pattern = Pattern()
        self._has_had_soup: bool = False

    def set_object(self, name: str, x: int | None = None, y: int | None = None) -> "GUILifeGame":
        """Add a built-in pattern to the board, and return this game so that calls can be chained.

        `name` is any name that `lifegame.pattern` knows, such as "glider" or "pulsar". `x` and `y`
        are the column and the row of its top left corner; by default it is centred.

        A pattern of another rule brings that rule with it, and so needs an empty board. LifeError
        is raised for an unknown name, and for a pattern that does not fit.
        """
        pattern, board = library.pattern(name), self.world.board
        board.fit(pattern.bounds)  # This raises if the pattern is too large.
        if pattern.rule != self.world.rule and self.world.population:
            raise LifeError(f"{pattern.name} needs the rule {pattern.rule}, and so an empty board")
        world = World(self.world.snapshot(), pattern.rule)
        left, top, width, height = pattern.bounds
        x = (board.width - width) // 2 if x is None else x
        y = (board.height - height) // 2 if y is None else y
        world.paste(placed := pattern.shift(x - left, y - top))
        self._new_objects |= Pattern(placed.cells)
        self.world.become(world)
        return self

    def run(self, init_rand: bool = False, rate: float = 0.2, *, where: Place = "auto") -> None:
        """Open the app. A board with cells starts running, and an empty one waits to be drawn on.

        With `init_rand`, each cell first comes alive with the probability `rate`, from 0 to 1. A
        further such run starts afresh, with only the objects that were set since the last run.
        `where` is as for `lifegame.show`. Outside a notebook, the call returns when the app ends,
        and `world` is then as it was left.
        """
        place, board = chosen_place(where), self.world.board
        if init_rand:
            soup = Pattern.random(board.width, board.height, rate)
            if self._has_had_soup:
                self.world.become(World(self._new_objects, self.world.rule, board))
            self.world.paste(soup)
        self._new_objects, self._has_had_soup = Pattern(), self._has_had_soup or init_rand
        is_running = bool(self.world.population)
        launch(Host(self.world, is_shared=True, is_running=is_running, speed=self._speed), place)
