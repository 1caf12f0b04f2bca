"""Identity: what a pattern becomes, as data and in words."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from lifegame import library
from lifegame.analysis.ash import Ash
from lifegame.analysis.clusters import name_of
from lifegame.analysis.rule_ranges import rule_range_of
from lifegame.analysis.statistics import Statistics, statistics_of, work_for
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.rules import Rule
from lifegame.space.boards import Board
from lifegame.space.geometry import Point
from lifegame.util.integers import counted, readable
from lifegame.worlds.world import World

Kind = Literal[
    "dies", "still life", "oscillator", "spaceship", "settles", "grows", "undecided", "random"
]
_LISTED_OBJECTS = 12
_QUICK_WORK = 10**6


@dataclass(frozen=True, repr=False)
class Identity:
    """What a pattern becomes, as `identify` returns it. `str()` gives it in words.

    A field that is not known, or does not apply, is None. `generations` and `lifespan` count from
    the pattern given. The descriptions in words add `start`, and so count as the world does.

    Attributes:
        kind: "still life", "oscillator" or "spaceship" if the whole pattern repeats from the
            start. "settles" if it repeats later, or ends as objects that never interact.
            Otherwise "dies", "grows" or "undecided"; or "random" if chance decides what happens.
        rule: The rule that it was run under.
        board: The board that it was run on, or None for a graph.
        generations: How far it was followed.
        start: The generation of the pattern given.
        population: Its cells at the end of its lifespan or, if undecided, of the search.
        period: The period of the whole pattern, or of the gun or puffer that makes it grow. For
            objects that move apart, the time after which all are in the same phase again.
        displacement: How far the pattern, gun or puffer moves right and down in one period.
        lifespan: The generations until it reaches its final behaviour. On a finite board, this is
            the transient.
        apgcode: The code of what it becomes, if that repeats as a whole.
        growth: "linear" or "quadratic".
        rate: The cells that linear growth adds in a generation, as a Fraction.
        ash: The objects that it leaves, with their positions. `objects` counts them.
        name: The pattern's common name.
        ship: Its apgcode, if it is a single spaceship that travels round the board.
        pattern: The cells that were identified, without any marks or colours.

    >>> found = lg.identify(lg.pattern("diehard"))
    >>> found.kind, found.lifespan
    ('dies', 130)
    """

    kind: Kind
    rule: Rule
    board: Board | None
    generations: int
    start: int = field(default=0, compare=False)
    population: int | None = None
    period: int | None = None
    displacement: Point | None = None
    lifespan: int | None = None
    apgcode: str | None = None
    growth: Literal["linear", "quadratic"] | None = None
    rate: Fraction | None = None
    ash: Ash | None = field(default=None, compare=False)
    name: str | None = None
    ship: str | None = None
    pattern: Pattern | None = field(default=None, compare=False)

    @cached_property
    def statistics(self) -> Statistics | None:
        """The heat, mod, volatility and other figures of its cycle, worked out when first used.

        None unless it has cells and comes to repeat as a whole. Raises TooLargeError if the period
        times the population is past about 30 million.

        >>> lg.identify(lg.pattern("blinker")).statistics.heat
        4.0
        """
        if not (self.pattern and self.period and self.displacement and self.population):
            return None
        if self.lifespan is None:  # It is a gun or a puffer.
            return None
        world = World(self.pattern).advance(self.lifespan)
        return statistics_of(world, self.period, any(self.displacement))

    def rule_range(self, isotropic: bool = False) -> tuple[Rule, Rule]:
        """The lowest and the highest Life-like rule under which it evolves exactly as it does.

        Every rule between them does too. With `isotropic`, they may have Hensel's letters. Raises
        LifeError if the pattern does not die, repeat or settle.

        >>> lg.identify(lg.pattern("glider")).rule_range()
        (Rule('B3/S23'), Rule('B3678/S0235678'))
        """
        if self.lifespan is None:
            raise LifeError("a range of rules is for a pattern that dies, repeats or settles")
        if self.pattern is None:
            raise LifeError("a range of rules is for cells on a board, and not for a graph")
        # Until the ash's generation, its objects may still pass close to each other.
        apart = self.ash.generation - self.start if self.ash and not self.displacement else 0
        generations = max(self.lifespan, apart) + (self.period or 1)
        return rule_range_of(World(self.pattern), generations, isotropic)

    @property
    def objects(self) -> dict[str, int] | None:
        """The count of each object that the pattern leaves, by apgcode, the commonest first.

        None if the pattern does not settle, or if its objects could not be listed.

        >>> lg.identify(lg.parse("2ob2o$2ob2o!")).objects
        {'xs4_33': 2}
        """
        if self.ship:
            return {self.ship: 1}
        if self.ash:
            return self.ash.counts
        return {} if self.population == 0 else None

    @property
    def has_quick_statistics(self) -> bool:
        """Whether `statistics` would take no more than a moment."""
        return work_for(self.period or 1, self.population or 0) <= _QUICK_WORK

    @property
    def speed(self) -> str | None:
        """The speed of the spaceship or puffer, such as 'c/4 diagonal'. None if there is none."""
        if self.displacement and any(self.displacement) and self.period:
            return library.speed(self.displacement, self.period)
        return None

    @property
    def headline(self) -> str:
        """The result as one phrase, such as 'oscillator, period 3', without a list of objects."""
        motion = f"period {self.period:,}" if self.period else ""
        if self.speed:
            motion += f", {self.speed}"
        cells = counted(self.population or 0, "cell")
        # A lifespan of 0 does not tell how long before `start` the pattern settled, hence "by".
        when = f"{'at' if self.lifespan else 'by'} generation {self.start + (self.lifespan or 0):,}"
        match self.kind:
            case "random":
                return "has no fixed fate, since chance decides what its cells do"
            case "dies":
                return f"dies out {when}" if self.lifespan else "is empty"
            case "still life" | "oscillator" | "settles" if not (
                self.population or not self.board or self.board.area
            ):
                return f"is lost {when} in space that the rule has filled"
            case "still life":
                return f"still life of {cells}"
            case "oscillator" | "spaceship":
                return self._round_trip_headline() or f"{self.kind}, {motion}"
            case "settles":
                cycle = f", {motion}" if self.period != 1 and self.displacement else ""
                if self.lifespan:
                    return f"settles {when} with {cells}{cycle}"
                settled = f"has settled {when}" if self.start else "is settled from the start"
                return f"{settled}, with {cells}"
            case "grows" if self.rate and self.period:
                gain, periods = (self.rate * self.period).as_integer_ratio()
                duration = counted(periods * self.period, "generation")
                growth = f"{counted(gain, 'cell')} in {duration}"
                source = "a puffer" if self.speed else "a gun"
                return f"grows for ever, by {growth}: {source} of {motion}"
            case "grows":
                return "grows for ever, with the square of the time"
        cells = readable(self.population or 0)
        return f"undecided after {counted(self.generations, 'generation')}, with {cells} cells"

    @property
    def named_headline(self) -> str:
        """The headline, after the pattern's name if it has one that the headline does not give."""
        return f"{self.name}: {self.headline}" if self.name and not self.ship else self.headline

    def _round_trip_headline(self) -> str | None:
        """The headline of a pattern that repeats because its spaceships go round the board."""
        trip = counted(self.period or 0, "generation")
        if not self.ship:
            has_ships = self.kind == "oscillator" and self.ash and self.ash.has_ships
            return f"repeats every {trip}, as its spaceships come round" if has_ships else None
        name, distance = self.name or "spaceship", max(map(abs, self.displacement or (0, 0)))
        article = "an" if name[0].lower() in "aeiou" else "a"
        further = f", {counted(distance, 'cell')} further along" if distance else ""
        return f"{article} {name} that comes round in {trip}{further}"

    @property
    def has_parts(self) -> bool:
        """Whether a list of the objects adds to the headline.

        It does if there are several objects, or if the pattern settles into one.
        """
        count = sum((self.objects or {}).values())
        return count > 0 if self.kind == "settles" else count > 1

    def listed_objects(self) -> list[tuple[int, str, str]]:
        """The (count, apgcode, name) of each kind of object, the commonest first.

        The name is '' if the object has none.
        """
        found = (self.objects or {}).items()
        return [(count, code, name_of(code, self.rule) or "") for code, count in found]

    def to_dict(self) -> dict[str, Any]:
        """The result as a dictionary of plain values, as `lifegame identify --json` prints it."""
        return {
            "kind": self.kind,
            "name": self.name,
            "apgcode": self.apgcode,
            "period": self.period,
            "displacement": self.displacement and list(self.displacement),
            "speed": self.speed,
            "lifespan": self.lifespan,
            "population": self.population,
            "growth": self.growth,
            "rate": self.rate and float(self.rate),
            "objects": self.objects,
            "generations": self.generations,
            "start": self.start,
            "rule": str(self.rule),
            "board": str(self.board or "graph"),
        }

    def __str__(self) -> str:
        if not self.has_parts:
            return self.named_headline
        listed = [f"{count:,} x {name or code}" for count, code, name in self.listed_objects()]
        if len(listed) > _LISTED_OBJECTS:
            listed[_LISTED_OBJECTS:] = [f"and {len(listed) - _LISTED_OBJECTS} more kinds"]
        return f"{self.named_headline}: {', '.join(listed)}"

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    def __repr__(self) -> str:
        return f"<{self}>"
