"""Updates: how cells take their turns, as users give it and as patterns keep it."""

from numbers import Real
from typing import Any, NamedTuple

from lifegame.errors import LifeError, quoted
from lifegame.space.boards import Board
from lifegame.space.order import Order, order_name
from lifegame.util.integers import as_integer, new_seed

_FINITE_BOARD = "a finite board, such as torus:64x48"


class Updates(NamedTuple):
    """The order of the turns, the two chances, and the seed of whatever is random."""

    order: str = "synchronous"
    alpha: float = 1.0
    noise: float = 0.0
    seed: int | None = None

    @property
    def has_alpha_or_noise(self) -> bool:
        """Whether any cell may miss its turn, or have its new state replaced."""
        return self.alpha < 1 or self.noise > 0

    @property
    def as_order(self) -> Order:
        return Order(self.order, self.seed if self.order == "random" else None)

    @property
    def chances_in_words(self) -> list[str]:
        """Such as "alpha 0.9", for each that is not at its default."""
        given = {"alpha": self.alpha < 1, "noise": self.noise > 0}
        return [f"{name} {getattr(self, name)!r}" for name in given if given[name]]

    @property
    def in_words(self) -> list[str]:
        """Such as "random order" and "alpha 0.9", for each that is not at its default."""
        order = [] if self.order == "synchronous" else [f"{self.order} order"]
        return order + self.chances_in_words

    def changed(
        self,
        is_rule_random: bool,
        order: str | None = None,
        alpha: float | None = None,
        noise: float | None = None,
        seed: int | None = None,
    ) -> "Updates":
        """With a user's settings, checked. There is a seed exactly if anything is random."""
        new = Updates(
            self.order if order is None else order_name(order),
            self.alpha if alpha is None else as_probability(alpha, "alpha"),
            self.noise if noise is None else as_probability(noise, "noise"),
            self.seed if seed is None else as_integer(seed, "the seed", 0),
        )
        if is_rule_random or new.has_alpha_or_noise or new.order == "random":
            return new._replace(seed=new_seed()) if new.seed is None else new
        # A loop over alpha or noise passes its seed even at the end where nothing is random.
        if seed is not None and alpha is None and noise is None:
            raise LifeError(
                "a seed is for the order 'random', alpha, noise or a rule with probabilities; "
                "a soup takes its own"
            )
        return new._replace(seed=None)

    def check_board(self, board: Board | None) -> None:
        """Raise LifeError if the board is endless, unless all cells simply change at once."""
        if board and board.area:
            return
        if self.order != "synchronous":
            raise LifeError(f"the order {self.order} needs {_FINITE_BOARD}")
        if self.has_alpha_or_noise:
            raise LifeError(f"{self.chances_in_words[0]} needs {_FINITE_BOARD}")


def as_probability(value: Any, what: str) -> float:
    """The value as a float. Raises LifeError, which names `what`, unless it is from 0 to 1."""
    if not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise LifeError(f"{what} must be a number from 0 to 1, not {quoted(value)}")
    return float(value) + 0.0  # That makes -0.0 plain.
