"""Checkpoints: JSON files from which a census can go on.

A checkpoint holds the settings and the tally of soups 0 to n - 1. Each write replaces the file
atomically.
"""

import json
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from lifegame.errors import LifeError
from lifegame.rules import Rule
from lifegame.search.batches import read_checkpoint
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import Tally
from lifegame.util import atomic

FORMAT, VERSION = "lifegame census", 1
_Count = Annotated[int, Field(ge=0, strict=True)]


class Checkpoint(BaseModel):
    """The contents of a checkpoint file."""

    format: str = FORMAT
    version: int = VERSION
    rule: str
    rule_file: str
    """A hash of the rule file's text, since two files can have one name. '' for other rules."""
    seed: _Count
    size: _Count
    symmetry: str
    generations: _Count
    soups: _Count
    objects: dict[str, tuple[_Count, _Count]]
    """For each apgcode, the count and the first soup that made the object."""
    longest: list[tuple[_Count, _Count]]
    unsettled: dict[int, str]

    def tally_for(self, settings: CensusSettings, path: Path) -> Tally:
        """The saved tally. Raises LifeError, which names `path`, if the settings differ."""
        for name, value in _fields_of(settings).items():
            own = getattr(self, name)
            if own != value and not (name == "rule" and self._is_spelling_of(settings.rule)):
                what = "rule file" if name == "rule_file" else f"{name} {own}, not {value}"
                raise LifeError(f"{path} is from a census with another {what}: use another file")
        counts = Counter({code: count for code, (count, _) in self.objects.items()})
        first_soups = {code: soup for code, (_, soup) in self.objects.items()}
        return Tally(self.soups, counts, first_soups, self.longest, self.unsettled)

    def _is_spelling_of(self, rule: Rule) -> bool:
        """Whether the saved rule is this one: another version may have spelt it differently."""
        with suppress(LifeError):
            return not self.rule_file and Rule(self.rule) == rule
        return False


def read(path: Path) -> Checkpoint | None:
    """The checkpoint in a file, or None if there is no such file yet."""
    return read_checkpoint(path, Checkpoint)


def write(path: Path, settings: CensusSettings, tally: Tally) -> None:
    """Save the tally so far, in place of any earlier checkpoint."""
    checkpoint = Checkpoint(
        **_fields_of(settings),
        soups=tally.soups,
        objects={code: (n, tally.first_soups[code]) for code, n in sorted(tally.counts.items())},
        longest=tally.longest,
        unsettled=tally.unsettled,
    )
    with atomic.replacing(path) as file:
        file.write(checkpoint.model_dump_json().encode())


def fingerprint(settings: CensusSettings) -> str:
    """A short hash of the settings, for use in a file's name."""
    return sha256(json.dumps(_fields_of(settings)).encode()).hexdigest()[:16]


def _fields_of(settings: CensusSettings) -> dict[str, Any]:
    source = settings.rule.transition.source
    return {
        "rule": str(settings.rule),
        "rule_file": source and sha256(source.encode()).hexdigest(),
        "seed": settings.seed,
        "size": settings.size,
        "symmetry": settings.symmetry,
        "generations": settings.generations,
    }
