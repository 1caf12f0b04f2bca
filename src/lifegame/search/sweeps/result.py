"""Sweep: the result of a sweep, and the files that it can be saved as."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.render.contact_sheet import Card, contact_sheet
from lifegame.search.sweeps.rule_lists import RuleList
from lifegame.search.sweeps.worker import SweepSettings, last_cells_of
from lifegame.util import atomic
from lifegame.util.integers import counted
from lifegame.util.paths import FilePath, as_path
from lifegame.util.spreadsheets import as_csv, as_text_field

_MAX_CARDS = 64


class Row(NamedTuple):
    """One rule's spelling, and what the start became under it."""

    rule: str
    population: int
    period: int
    transient: int


@dataclass(frozen=True, repr=False, eq=False)
class Sweep:
    """What one start becomes under many rules, as `sweep` returns it. A notebook shows pictures.

    `pandas.DataFrame` takes it, with a row for each rule.

    Attributes:
        settings: The `start` as an array, the `board`, and the number of `generations`.
        rules: A sequence of the Rules. An array of indices or booleans picks some of them.
        population: For each rule, the cells that are not dead in the last generation.
        period: For each rule, the least period, or 0 if no generation has come up twice.
        transient: For each rule, the first generation of its cycle, or 0 if it has none.
    """

    settings: SweepSettings
    rules: RuleList
    population: NDArray[np.int64]
    period: NDArray[np.int64]
    transient: NDArray[np.int64]

    def __iter__(self) -> Iterator[Row]:
        columns = (each.tolist() for each in (self.population, self.period, self.transient))
        return map(Row, self.rules.spellings(), *columns)

    def to_dict(self) -> dict[str, Any]:
        """The result as a dictionary of plain values, as `lifegame sweep --json` prints it."""
        settings, rows = self.settings, [row._asdict() for row in self]
        chance = settings.updates._asdict() if settings.has_chance else {}
        facts = {"board": str(settings.board), "generations": settings.generations}
        return facts | chance | {"rules": rows}

    def save(self, path: FilePath) -> None:
        """Write a .csv with a row for each rule, or a .png of up to 64 rules side by side."""
        check_destination(path := as_path(path))
        content = self._csv() if path.suffix.lower() == ".csv" else self._repr_png_()
        with atomic.replacing(path) as file:
            file.write(content)

    def __repr__(self) -> str:
        return f"<Sweep of {self._title}: {np.count_nonzero(self.period):,} have repeated>"

    def _repr_png_(self) -> bytes:
        """Each rule's last generation. If there are too many, a fixed random choice of them."""
        count, title = len(self.rules), self._title
        shown = np.sort(np.random.default_rng(0).permutation(count)[:_MAX_CARDS])
        if len(shown) < count:
            title = f"{len(shown)} of {title}"
        rules = RuleList([self.rules.entries[index] for index in shown])
        cards = [
            Card(
                states,
                name,
                counted(cells, "cell"),
                f"period {period:,}" if period else "no repeat",
            )
            for states, name, cells, period in zip(
                last_cells_of(self.settings, rules.entries),
                rules.spellings(),
                self.population[shown].tolist(),
                self.period[shown].tolist(),
                strict=True,
            )
        ]
        file = io.BytesIO()
        contact_sheet(cards, title, picture_side=128).save(file, "png")
        return file.getvalue()

    @property
    def _title(self) -> str:
        generations = counted(self.settings.generations, "generation")
        return (
            f"{counted(len(self.rules), 'rule')} on {self.settings.in_words}, after {generations}"
        )

    def _csv(self) -> bytes:
        rows = (row._replace(rule=as_text_field(row.rule)) for row in self)
        return as_csv(Row._fields, rows).encode()


def check_destination(path: FilePath) -> None:
    """Raise a LifeError unless a sweep can be saved in this file."""
    atomic.check_destination(as_path(path), (".csv", ".png"))
