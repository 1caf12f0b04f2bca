"""Census: the result of a census, and the files that it can be saved as."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lifegame.analysis.clusters import name_of
from lifegame.formats import parse, rle
from lifegame.patterns import Pattern
from lifegame.render.contact_sheet import Card, contact_sheet
from lifegame.rules import Rule
from lifegame.search.census.soups import CensusSettings
from lifegame.util import atomic
from lifegame.util.integers import counted
from lifegame.util.paths import FilePath, as_path
from lifegame.util.spreadsheets import as_csv

ENDINGS = (".json", ".csv", ".png")
_MAX_CARDS = 400
_LISTED_SOUPS = 1000


class Find(NamedTuple):
    """One kind of object that a census found.

    Attributes:
        apgcode: The object's code, such as "xs4_33".
        name: Its common name, such as "block", or "" if it has none.
        count: How many of it the soups left in all.
        soup: The number of the first soup that left one. `Census.soup` gives that soup's cells.
    """

    apgcode: str
    name: str
    count: int  # type: ignore[assignment]
    soup: int


@dataclass(frozen=True, repr=False)
class Census:
    """The objects that random soups left, as `census` returns them. A notebook shows pictures.

    Soups are numbered from 0.

    Attributes:
        settings: The census's `rule`, `seed`, `size`, `symmetry` and limit of `generations`.
        soups: How many soups were run.
        finds: A Find for each kind of object, the commonest first.
        longest: The lifespans of the ten longest-lived soups, by soup number, the longest first.
        unsettled: What each soup that did not settle did instead, in words, by soup number. The
            objects of these soups are not counted.
    """

    settings: CensusSettings
    soups: int
    finds: tuple[Find, ...]
    longest: dict[int, int]
    unsettled: dict[int, str]

    @cached_property
    def objects(self) -> dict[str, int]:
        """The count of each kind of object, by apgcode, the commonest first."""
        return {find.apgcode: find.count for find in self.finds}

    def soup(self, number: int) -> Pattern:
        """The starting cells of the soup with this number, with the census's rule."""
        return self.settings.soup(number)

    def to_dict(self) -> dict[str, Any]:
        """The result as a dictionary of plain values, as `lifegame census --json` prints it."""
        settings, unsettled = self.settings, enumerate(self.unsettled.items())
        return {
            "rule": str(settings.rule),
            "seed": settings.seed,
            "size": settings.size,
            "symmetry": settings.symmetry,
            "generations": settings.generations,
            "soups": self.soups,
            "objects": self.objects,
            "names": {find.apgcode: find.name for find in self.finds if find.name},
            "samples": {find.apgcode: self._sample(find.soup) for find in self.finds},
            "longest": [self._sample(soup) | {"lifespan": n} for soup, n in self.longest.items()],
            "unsettled": [
                (self._sample(soup) if index < _LISTED_SOUPS else {"soup": soup}) | {"fate": fate}
                for index, (soup, fate) in unsettled
            ],
        }

    def save(self, path: FilePath) -> None:
        """Write the result to a file, whose ending gives the format.

        A .json holds `to_dict()`, a .csv has a row for each kind of object, and a .png has pictures
        of up to 400 kinds.
        """
        path = as_path(path)
        check_destination(path)
        with atomic.replacing(path) as file:
            match path.suffix.lower():
                case ".json":
                    file.write(json.dumps(self.to_dict(), indent=1).encode())
                case ".csv":
                    file.write(self._csv().encode("utf-8-sig"))
                case _:
                    file.write(self._repr_png_())

    def __iter__(self) -> Iterator[Find]:
        """The finds, as the rows that `pandas.DataFrame` takes."""
        return iter(self.finds)

    def __repr__(self) -> str:
        objects = counted(sum(self.objects.values()), "object")
        found = (
            f"{objects} of {counted(len(self.finds), 'kind')}, {len(self.unsettled):,} unsettled"
        )
        return f"<Census of {counted(self.soups, 'soup')} in {self.settings.rule}: {found}>"

    def _repr_png_(self) -> bytes:
        """A contact sheet of the objects. If there are too many, the commonest and the rarest."""
        half = _MAX_CARDS // 2
        shown = self.finds[:half] + self.finds[half:][-half:]
        title = f"{counted(self.soups, 'soup')} in {self.settings.rule}, seed {self.settings.seed}"
        if len(shown) < len(self.finds):
            title += f": {len(shown)} of {len(self.finds):,} kinds"
        file = io.BytesIO()
        contact_sheet([_card_of(find, self.settings.rule) for find in shown], title).save(
            file, "png"
        )
        return file.getvalue()

    def _sample(self, soup: int) -> dict[str, Any]:
        return {"soup": soup, "rle": rle.body_of(self.soup(soup))}

    def _csv(self) -> str:
        total, seed = sum(self.objects.values()), self.settings.seed
        rows = (
            [code, name, count, f"{count / total:.6g}", seed, *self._sample(soup).values()]
            for code, name, count, soup in self.finds
        )
        return as_csv(["apgcode", "name", "count", "share", "seed", "soup", "soup_rle"], rows)


def finds_of(
    settings: CensusSettings, counts: dict[str, int], soups: dict[str, int]
) -> tuple[Find, ...]:
    """The finds, the commonest first, given each apgcode's count and its first soup."""
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return tuple(
        Find(code, name_of(code, settings.rule) or "", n, soups[code]) for code, n in ranked
    )


def check_destination(path: FilePath) -> None:
    """Raise a LifeError unless a census can be saved in this file."""
    atomic.check_destination(as_path(path), ENDINGS)


def _card_of(find: Find, rule: Rule) -> Card:
    # An oversized object's `ov_` code holds no cells, so its card has no picture.
    pattern = parse("b!" if find.apgcode.startswith("ov_") else find.apgcode, rule)
    title = find.name or find.apgcode
    return Card(pattern.to_numpy(), title, f"{find.count:,}", f"soup {find.soup:,}")
