"""The built-in patterns. `patterns.toml` holds them, and the tests check each figure in it."""

import re
import tomllib
from functools import cache, lru_cache
from itertools import chain
from math import gcd
from pathlib import Path
from typing import Any, NamedTuple

from lifegame.cells import convert
from lifegame.errors import LifeError, quoted
from lifegame.formats import parse
from lifegame.patterns import Pattern
from lifegame.rules.names import key_of, rule_name, spelling_of
from lifegame.space.geometry import Size

KINDS = {
    "spaceship": "travels across the world",
    "gun": "fires spaceships for ever",
    "oscillator": "repeats in one place",
    "methuselah": "starts small, and takes long to settle",
    "puffer": "travels, and leaves a trail",
    "growth": "starts small, and never stops growing",
    "breeder": "grows faster and faster",
    "replicator": "makes copies of itself",
    "showpiece": "shows what another rule can do",
    "reflector": "turns a glider that hits it",
    "conduit": "passes a signal on",
    "still life": "never changes",
}
"""What a pattern of each kind does. Those that move by themselves come first."""


class Entry(NamedTuple):
    """One built-in pattern, as `patterns.toml` describes it."""

    name: str
    kind: str
    description: str
    cells: str
    """The body of an RLE file."""
    aliases: tuple[str, ...] = ()
    rule: str = "Life"
    period: int | None = None
    moves: tuple[int, int] | None = None
    """How many cells the pattern moves right and down in one period."""
    lifespan: int | None = None
    """The generation from which only still lifes, oscillators and escaping ships are left."""
    credit: str = ""
    """Who found it, and when."""
    input: str = ""
    """The glider or the Herschel that it acts on, as the body of an RLE file."""
    input_at: tuple[int, int] = (0, 0)
    delay: int | None = None
    """The generations that a Herschel takes through a conduit."""

    @property
    def facts(self) -> str:
        """A one-line summary, such as 'spaceship, period 4, c/4 diagonal'."""
        facts = [self.kind + (f" in {self.rule}" if self.rule != "Life" else "")]
        if self.period:
            facts.append(f"period {self.period}")
        if self.moves and self.period:
            facts.append(speed(self.moves, self.period))
        if self.delay:
            facts.append(f"{self.delay} generations")
        if self.lifespan:
            facts.append(f"lifespan {self.lifespan:,}")
        return ", ".join(facts)

    def pattern(self, with_input: bool = False) -> Pattern:
        """The entry as a Pattern, with its description and facts as comments."""
        notes = f"{self.description[0].upper()}{self.description[1:]}.", f"({self.facts})"
        found = parse(f"x = 0, y = 0\n{self.cells}", spelling_of(self.rule) or self.rule)
        if with_input:
            if not self.input:
                raise LifeError(
                    f"{self.name} is no eater, reflector or conduit, so it has no input"
                )
            found |= parse(f"x = 0, y = 0\n{self.input}").shift(*self.input_at)
        return found.replace(name=self.name, author=self.credit, comments=notes)


def speed(moves: tuple[int, int], period: int) -> str:
    """A spaceship's speed, such as 'c/4 diagonal', where c is one cell a generation."""
    short, long = sorted(map(abs, moves))
    if short not in (0, long):
        return f"({long},{short})c/{period}"
    cells, generations = long // gcd(long, period), period // gcd(long, period)
    pace = f"{cells if cells > 1 else ''}c" + (f"/{generations}" if generations > 1 else "")
    return f"{pace} {'diagonal' if short else 'orthogonal'}"


@cache
def entries() -> tuple[Entry, ...]:
    """All the built-in patterns, in the order of `patterns.toml`."""
    return tuple(_entries_in(_text_of("patterns.toml")))


def entries_by_kind() -> list[Entry]:
    """All the built-in patterns, in the order of `KINDS`, and Life's first within a kind."""
    return sorted(
        entries(), key=lambda entry: (list(KINDS).index(entry.kind), entry.rule != "Life")
    )


def _entries_in(text: str) -> list[Entry]:
    return [Entry(name, **_lists_as_tuples(table)) for name, table in tomllib.loads(text).items()]


def _text_of(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _lists_as_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


@lru_cache
def find(name: str) -> Entry | None:
    """The entry with this name or alias, ignoring case, spaces and hyphens; or None."""
    key = key_of(name)
    # Parsing is slow, so only the tables that mention the name are parsed. Blank lines part them.
    tables = (each for each in _text_of("patterns.toml").split("\n\n") if key in key_of(each))
    for entry in chain.from_iterable(map(_entries_in, tables)):
        if key in map(key_of, (entry.name, *entry.aliases)):
            return entry
    return None


def pattern(name: str, *, with_input: bool = False) -> Pattern:
    """The built-in pattern called `name`. Case, spaces and hyphens in the name do not matter.

    The command `lifegame patterns` lists the names. An unknown name raises LifeError. `with_input`
    adds the glider or the Herschel that an eater, a reflector or a conduit is about to act on.

    >>> lg.pattern("Gosper glider gun").population
    36
    """
    if entry := find(str(name)):
        return entry.pattern(with_input)
    raise LifeError(f"no built-in pattern is called {quoted(name)}: {advice(str(name))}")


@cache
def common_names(rule: str) -> dict[str, str]:
    """The names of a rule's still lifes, oscillators and spaceships, by their apgcodes."""
    names: dict[str, dict[str, str]] = tomllib.loads(_text_of("names.toml"))
    return names.get(rule, {})


def name_of(pattern: Pattern) -> str | None:
    """The name of the built-in pattern with this rule and shape, in any orientation; or None."""
    if not (candidates := _entries_by_population().get(pattern.population)):
        return None
    rule, bounds = rule_name(str(pattern.rule)), pattern.bounds
    for entry in candidates:
        alike = _orientations(entry).get(bounds.size) if entry.rule == rule else None
        if alike and convert.to_states(pattern.cells, bounds).tobytes() in alike:
            return entry.name
    return None


@cache
def _entries_by_population() -> dict[int, list[Entry]]:
    """The populations are taken from the RLE text, to avoid parsing every entry."""
    found: dict[int, list[Entry]] = {}
    for entry in entries():
        runs = re.findall(r"([0-9]*)[oA-X]", entry.cells)
        found.setdefault(sum(int(run or 1) for run in runs), []).append(entry)
    return found


@cache
def _orientations(entry: Entry) -> dict[Size, set[bytes]]:
    """The entry's states in each of its eight orientations, by their width and height."""
    cells = entry.pattern().cells
    states = convert.to_states(cells, cells.bounds)
    found: dict[Size, set[bytes]] = {}
    for each in (states, states.T):
        mirrored = each, each[::-1], each[:, ::-1], each[::-1, ::-1]
        found.setdefault(each.shape[::-1], set()).update(one.tobytes() for one in mirrored)
    return found


def search(word: str = "") -> list[Entry]:
    """The entries whose name, aliases, facts or description contain the word."""
    return [
        entry
        for entry in entries()
        if any(
            key_of(word) in key_of(text)
            for text in (entry.name, *entry.aliases, entry.facts, entry.description)
        )
    ]


def near_names(name: str) -> list[str]:
    """Up to three names of built-in patterns that resemble `name` or contain it."""
    from difflib import get_close_matches

    known, key = _entries_by_key(), key_of(name)[:50]
    close = get_close_matches(key, known, cutoff=0.7) + [
        each for each in known if len(key) > 2 and key in each
    ]
    return list(dict.fromkeys(known[each].name for each in close))[:3]


def advice(name: str) -> str:
    """What to tell a user who gave an unknown name: similar names, or how to list them all."""
    near = near_names(name)
    return (
        f"did you mean {' or '.join(map(repr, near))}?"
        if near
        else "`lifegame patterns` lists them"
    )


@cache
def _entries_by_key() -> dict[str, Entry]:
    return {key_of(name): entry for entry in entries() for name in (entry.name, *entry.aliases)}
