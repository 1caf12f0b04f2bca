"""Identity: what a pattern becomes, as data and in words."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from lifegame import library
from lifegame.analysis.ash import Ash
from lifegame.analysis.objects import name_of
from lifegame.boards import Board
from lifegame.geometry import Point
from lifegame.integers import counted, readable
from lifegame.rules import Rule

Kind = Literal["dies", "still life", "oscillator", "spaceship", "settles", "grows", "undecided"]
_LISTED_OBJECTS = 12


@dataclass(frozen=True, repr=False)
class Identity:
    """What is not known, or does not apply, is None. Generations count from the pattern given."""

    kind: Kind
    rule: Rule
    board: Board
    generations: int
    """How far it was followed."""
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

    @property
    def objects(self) -> dict[str, int] | None:
        """How many there are of each object in what it becomes, by apgcode."""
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
        match self.kind:
            case "dies":
                return f"dies out at generation {self.lifespan:,}" if self.lifespan else "is empty"
            case "still life" | "oscillator" | "settles" if not (
                self.population or self.board.area
            ):
                return f"is lost at generation {self.lifespan:,} in space that the rule has filled"
            case "still life":
                return f"still life of {counted(self.population or 0, 'cell')}"
            case "oscillator" | "spaceship":
                return f"{self.kind}, {pace}"
            case "settles":
                cells = counted(self.population or 0, "cell")
                cycle = f", {pace}" if self.period != 1 and self.displacement else ""
                return f"settles at generation {self.lifespan:,} with {cells}{cycle}"
            case "grows" if self.rate and self.period:
                gain = f"{float(self.rate * self.period):g} cells in {self.period:,} generations"
                source = "a puffer" if self.speed else "a gun"
                return f"grows for ever, by {gain}: {source} of {pace}"
            case "grows":
                return "grows for ever, with the square of the time"
        cells = readable(self.population or 0)
        return f"undecided after {counted(self.generations, 'generation')}, with {cells} cells"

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
            "rule": str(self.rule),
            "board": str(self.board),
        }

    def __str__(self) -> str:
        listed = [f"{count:,} x {name or code}" for count, code, name in self.listed_objects()]
        rest = [f"and {len(listed) - _LISTED_OBJECTS} more kinds"] * (len(listed) > _LISTED_OBJECTS)
        parts = f": {', '.join(listed[:_LISTED_OBJECTS] + rest)}" * self.has_parts
        return f"{self.name}: " * bool(self.name) + self.headline + parts

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    def __repr__(self) -> str:
        return f"<{self}>"
