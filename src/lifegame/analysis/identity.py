"""Identity: what a pattern becomes, as data and in words."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from lifegame import library
from lifegame.analysis.ash import Ash
from lifegame.analysis.objects import name_of
from lifegame.rules import Rule
from lifegame.space.boards import Board
from lifegame.space.geometry import Point
from lifegame.util.integers import counted, readable

Kind = Literal["dies", "still life", "oscillator", "spaceship", "settles", "grows", "undecided"]
_LISTED_OBJECTS = 12


@dataclass(frozen=True, repr=False)
class Identity:
    """What is not known, or does not apply, is None.

    The fields count generations from the pattern given. The words use the world's own counter,
    which stood at `start` then.
    """

    kind: Kind
    rule: Rule
    board: Board
    generations: int
    """How far it was followed."""
    start: int = field(default=0, compare=False)
    population: int | None = None
    """At the end of its lifespan or, if it is undecided, of the search."""
    period: int | None = None
    displacement: Point | None = None
    """Right and down in one period: of the whole, or of the gun or puffer that makes it grow."""
    lifespan: int | None = None
    """The first generation of what it is for ever after. On a finite board, the transient."""
    apgcode: str | None = None
    """Of what it becomes, if that repeats as a whole."""
    growth: Literal["linear", "quadratic"] | None = None
    rate: Fraction | None = None
    """The cells that linear growth adds in a generation."""
    ash: Ash | None = field(default=None, compare=False)
    name: str | None = None
    ship: str | None = None
    """The code of the one spaceship that it is, if that goes round the board."""

    @property
    def objects(self) -> dict[str, int] | None:
        """How many there are of each object in what it becomes, by apgcode."""
        if self.ship:
            return {self.ship: 1}
        return self.ash.counts if self.ash else {} if self.population == 0 else None

    @property
    def speed(self) -> str | None:
        """Such as 'c/4 diagonal'."""
        moves = self.displacement and any(self.displacement) and self.period
        return library.speed(self.displacement, self.period) if moves else None  # type: ignore[arg-type]

    @property
    def headline(self) -> str:
        pace = (
            f"period {self.period:,}" + f", {self.speed}" * bool(self.speed) if self.period else ""
        )
        cells = counted(self.population or 0, "cell")
        # With no lifespan left, it is not known how long ago it became what it is.
        when = f"{'at' if self.lifespan else 'by'} generation {self.start + (self.lifespan or 0):,}"
        match self.kind:
            case "dies":
                return f"dies out {when}" if self.lifespan else "is empty"
            case "still life" | "oscillator" | "settles" if not (
                self.population or self.board.area
            ):
                return f"is lost {when} in space that the rule has filled"
            case "still life":
                return f"still life of {cells}"
            case "oscillator" | "spaceship":
                return self._coming_round() or f"{self.kind}, {pace}"
            case "settles":
                cycle = f", {pace}" if self.period != 1 and self.displacement else ""
                if self.lifespan:
                    return f"settles {when} with {cells}{cycle}"
                settled = f"has settled {when}" if self.start else "is settled from the start"
                return f"{settled}, with {cells}"
            case "grows" if self.rate and self.period:
                gain, turns = (self.rate * self.period).as_integer_ratio()
                growth = f"{counted(gain, 'cell')} in {counted(turns * self.period, 'generation')}"
                source = "a puffer" if self.speed else "a gun"
                return f"grows for ever, by {growth}: {source} of {pace}"
            case "grows":
                return "grows for ever, with the square of the time"
        cells = readable(self.population or 0)
        return f"undecided after {counted(self.generations, 'generation')}, with {cells} cells"

    @property
    def named_headline(self) -> str:
        """The headline after the name, unless it holds that already."""
        return f"{self.name}: {self.headline}" if self.name and not self.ship else self.headline

    def _coming_round(self) -> str | None:
        """In words, if it repeats only because spaceships go round the board."""
        turn = counted(self.period or 0, "generation")
        if not self.ship:
            has_ships = self.kind == "oscillator" and self.ash and self.ash.has_ships
            return f"repeats every {turn}, as its spaceships come round" if has_ships else None
        name, distance = self.name or "spaceship", max(map(abs, self.displacement or (0, 0)))
        article = "an" if name[0].lower() in "aeiou" else "a"
        further = f", {counted(distance, 'cell')} further along" if distance else ""
        return f"{article} {name} that comes round in {turn}{further}"

    @property
    def has_parts(self) -> bool:
        """Whether its objects say more than the headline does."""
        return sum((self.objects or {}).values()) > (self.kind != "settles")

    def listed_objects(self) -> list[tuple[int, str, str]]:
        """The count, code and name of each, the name being '' where it has none."""
        found = (self.objects or {}).items()
        return [(count, code, name_of(code, self.rule) or "") for code, count in found]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `lifegame identify --json` prints them."""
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
            "board": str(self.board),
        }

    def __str__(self) -> str:
        listed = [f"{count:,} x {name or code}" for count, code, name in self.listed_objects()]
        rest = [f"and {len(listed) - _LISTED_OBJECTS} more kinds"] * (len(listed) > _LISTED_OBJECTS)
        parts = f": {', '.join(listed[:_LISTED_OBJECTS] + rest)}" * self.has_parts
        return self.named_headline + parts

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    def __repr__(self) -> str:
        return f"<{self}>"
