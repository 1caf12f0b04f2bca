"""Census: what the soups came to, as data, as a table and as files."""

import csv
import io
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lifegame.analysis.objects import name_of
from lifegame.errors import FormatError
from lifegame.formats import parse, rle
from lifegame.patterns import Pattern
from lifegame.render.contact_sheet import Card, contact_sheet
from lifegame.search.census.soups import CensusSettings
from lifegame.util import atomic
from lifegame.util.integers import counted
from lifegame.util.paths import FilePath, as_path

ENDINGS = (".json", ".csv", ".png")
_MAX_CARDS = 400
_LISTED_SOUPS = 1000


class Find(NamedTuple):
    apgcode: str
    name: str
    """'' if it has none."""
    count: int  # type: ignore[assignment]
    soup: int
    """The first that made one."""


@dataclass(frozen=True, repr=False)
class Census:
    settings: CensusSettings
    soups: int
    finds: tuple[Find, ...]
    """The commonest first."""
    longest: dict[int, int]
    """The longest-lived soups, and their lifespans."""
    unsettled: dict[int, str]
    """The soups that did not settle, and what they did. Their objects are not counted."""

    @cached_property
    def objects(self) -> dict[str, int]:
        return {find.apgcode: find.count for find in self.finds}

    def soup(self, number: int) -> Pattern:
        return self.settings.soup(number)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `lifegame census --json` prints them."""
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
        """As .json, as .csv with a row for each object, or as .png, a sheet of their pictures."""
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

    def __repr__(self) -> str:
        objects = counted(sum(self.objects.values()), "object")
        found = (
            f"{objects} of {counted(len(self.finds), 'kind')}, {len(self.unsettled):,} unsettled"
        )
        return f"<Census of {counted(self.soups, 'soup')} in {self.settings.rule}: {found}>"

    def _repr_png_(self) -> bytes:
        """With too many kinds for one sheet, the commonest and the rarest."""
        half = _MAX_CARDS // 2
        shown = self.finds[:half] + self.finds[half:][-half:]
        cards = [
            Card(
                parse(code if code[0] == "x" else "b!").to_numpy(),
                name or code,
                f"{count:,}",
                f"soup {soup:,}",
            )
            for code, name, count, soup in shown
        ]
        title = f"{counted(self.soups, 'soup')} in {self.settings.rule}, seed {self.settings.seed}"
        title += f": {len(shown)} of {len(self.finds):,} kinds" * (len(shown) < len(self.finds))
        contact_sheet(cards, title).save(file := io.BytesIO(), "png")
        return file.getvalue()

    def _sample(self, soup: int) -> dict[str, Any]:
        return {"soup": soup, "rle": rle.body_of(self.soup(soup))}

    def _csv(self) -> str:
        text, total = io.StringIO(), sum(self.objects.values())
        rows = csv.writer(text)
        rows.writerow(["apgcode", "name", "count", "share", "seed", "soup", "soup_rle"])
        for code, name, count, soup in self.finds:
            sample = self._sample(soup).values()
            rows.writerow([code, name, count, f"{count / total:.6g}", self.settings.seed, *sample])
        return text.getvalue()


def finds_of(
    settings: CensusSettings, counts: dict[str, int], soups: dict[str, int]
) -> tuple[Find, ...]:
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return tuple(
        Find(code, name_of(code, settings.rule) or "", n, soups[code]) for code, n in ranked
    )


def check_destination(path: FilePath) -> None:
    if (path := as_path(path)).suffix.lower() not in ENDINGS:
        raise FormatError(
            f"cannot tell what {path} should be: end it in one of {', '.join(ENDINGS)}"
        )
    atomic.check_writable(path)
