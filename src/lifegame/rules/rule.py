"""The Rule that users hold, and the finding of any rule by its spelling, name or file."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lifegame.errors import LifeError, RuleError, quoted
from lifegame.rules.families import classics, functions, rulefile
from lifegame.rules.families.functions import Function, Neighbourhood, Takes
from lifegame.rules.families.registry import parse_spelling
from lifegame.rules.families.rulefile import Palette, RuleFile
from lifegame.rules.families.totalistic import Totalistic
from lifegame.rules.installed import golly_rule_folders
from lifegame.rules.names import nearest_name, spelling_of
from lifegame.rules.transition import Colour, Transition
from lifegame.util.paths import FilePath, as_path

_LONGEST_LABEL = 100

File = TypeVar("File")
Folders = FilePath | Sequence[FilePath] | None


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """An immutable rule: `Rule("B36/S23")`, `Rule("HighLife")` or `Rule("rules/Codd.rule")`.

    Other names are looked for as `.rule` files in `rules_dir`. `str(rule)` is the canonical
    spelling.
    """

    transition: Transition

    def __init__(self, rule: FilePath | Transition, rules_dir: Folders = None) -> None:
        if not isinstance(rule, Transition):
            rule = RuleFinder(as_folders(rules_dir)).chosen(rule).transition
        object.__setattr__(self, "transition", rule)

    @classmethod
    def from_function(
        cls,
        function: Function,
        states: int = 2,
        neighbourhood: Neighbourhood = "moore",
        *,
        weights: Any = None,
        takes: Takes | None = None,
    ) -> "Rule":
        """The rule whose next state is `function(state, count)` or `function(state, neighbours)`.

        `count` is the sum of the neighbours' states, each times its weight, and `neighbours` is
        a tuple of their states. `neighbourhood` is 2, 4, 6, 8 or 9, a name such as "knight", a
        list of offsets (dx, dy), or a mapping from offsets to weights. `weights` gives those as
        rows instead, with the cell in the middle. `takes` is found by trying, unless you give it.

        A function whose answers vary, or that draws random numbers, is refused.
        """
        return cls(functions.tabulate(function, states, neighbourhood, weights, takes))

    @property
    def states(self) -> int:
        """How many states a cell can have, counting the dead one."""
        return self.transition.states

    @property
    def colours(self) -> Mapping[int, Colour]:
        """The (red, green, blue) that the rule gives to some or all of its states."""
        return self.transition.colours

    @property
    def label(self) -> str:
        """The spelling for a message. That of a rule made from a function can be very long."""
        return str(self) if len(str(self)) <= _LONGEST_LABEL else f"{str(self)[:40]}..."

    def check_state(self, state: int) -> None:
        """Refuse a state that this rule lacks."""
        if not 0 <= state < self.states:
            raise RuleError(
                f"{self.label} has no state {state}: its states are 0 to {self.states - 1}"
            )

    def __str__(self) -> str:
        return self.transition.spelling

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"


RuleLike = Rule | FilePath | Function


class RuleFinder(NamedTuple):
    """Where names lead: to a rule inside the pattern, to files, to our own, and then to Golly's."""

    folders: tuple[Path, ...] = ()
    embedded: str = ""
    packed: Mapping[str, Callable[[], bytes]] = {}
    """The rule files beside the pattern in an archive, each with a way to unpack it."""
    loaded: tuple[Rule, ...] = ()
    """Rules that their labels alone cannot bring back, such as those from files."""
    hint: str = (
        "`lifegame rules` lists the names; put a .rule file beside the pattern, or give --rules-dir"
    )

    def chosen(self, rule: RuleLike) -> Rule:
        """The rule that a user gives, who may also name any file."""
        if isinstance(rule, Rule):
            return rule
        if callable(rule):
            return Rule.from_function(rule)
        if not isinstance(rule, str | os.PathLike):
            raise RuleError(f"a rule is text such as 'B3/S23', not {quoted(rule)}")
        text = os.fspath(rule)
        if text.lower().endswith(".rule") and "\0" not in text:
            found = rulefile.load(as_path(text))
            try:
                return self._completed(found)
            except RuleError as error:
                raise error.within(text) from None
        return self.named(text)

    def from_file(self, content: str | bytes) -> Rule:
        """The rule that a rule file defines, or colours."""
        return self._completed(rulefile.parse(content))

    def named(self, text: str) -> Rule:
        """The rule that a pattern names."""
        if ":" in text:
            raise RuleError(f"{quoted(text)} names a board after the ':', and a Rule holds none")
        return self._first_rule(text.strip(), None)

    def _completed(self, found: RuleFile | Palette) -> Rule:
        return self._first_rule(found.name, found) if isinstance(found, Palette) else Rule(found)

    def _first_rule(self, name: str, palette: Palette | None) -> Rule:
        """It takes the colours of the first file that had nothing else."""
        fault = None
        for found in self._meanings_of(name):
            if isinstance(found, Transition):
                return Rule(palette.applied_to(found) if palette else found)
            if isinstance(found, Palette):
                palette = palette or found
            else:
                fault = found
        if palette:
            problem = f"the rule {quoted(name)} has neither a @TABLE nor a @TREE"
            raise RuleError(f"{problem}, and no rule of that name is known for it to colour")
        files = [stem for folder in self.folders for stem in rulefile.files_in(folder)]
        raise fault or _unknown(name, [*self.packed, *files], self.hint)

    def _meanings_of(self, name: str) -> Iterator[Transition | Palette | RuleError]:
        if name.lower() == (rulefile.name_in(self.embedded) or "\0").lower():
            yield rulefile.parse(self.embedded)
        yield from (each.transition for each in self.loaded[::-1] if _is_labelled(each, name))
        try:
            spelt = parse_spelling(name)
        except RuleError as error:  # It may yet be a name that only looks like a spelling.
            spelt = None
            yield RuleError(f"rule {quoted(name)}: {error}")
        if spelt:
            yield from (each for each in self._files_for(spelt) if isinstance(each, Palette))
            yield spelt
        yield from self._unpacked(name)
        yield from _files_called(name, self.folders)
        if (spelling := spelling_of(name)) and (
            known := classics.parse(spelling) or parse_spelling(spelling)
        ):
            yield known
        yield from _files_called(name, golly_rule_folders())

    def _files_for(self, rule: Transition) -> Iterator[RuleFile | Palette]:
        """Golly names the file that colours a spelling after it, as in B3_S23.rule."""
        if not (self.embedded or self.packed or self.folders):
            return  # A spelling can be slow to work out.
        name = rule.spelling.replace("/", "_")
        if name == rulefile.name_in(self.embedded):
            yield rulefile.parse(self.embedded)
        yield from self._unpacked(name)
        paths = (folder / f"{name}.rule" for folder in self.folders)
        yield from map(rulefile.load, filter(os.path.isfile, paths))

    def _unpacked(self, name: str) -> list[RuleFile | Palette]:
        try:
            return [rulefile.parse(unpack()) for unpack in _called(name, self.packed)]
        except LifeError as error:
            raise error.within(f"{name}.rule") from None


def as_rule(rule: RuleLike) -> Rule:
    return RuleFinder().chosen(rule)


def as_folders(folders: Folders) -> tuple[Path, ...]:
    given = [folders] if isinstance(folders, str | os.PathLike) else folders or ()
    paths = tuple(map(as_path, given))
    if missing := [path for path in paths if not os.path.isdir(path)]:  # noqa: PTH112
        raise RuleError(f"there is no folder of rules at {missing[0]}")
    return paths


def _is_labelled(rule: Rule, name: str) -> bool:
    return rule.label.lower() == name.lower()


def _called(name: str, files: Mapping[str, File]) -> list[File]:
    """The one of that name, in any case, or none."""
    stems = [name] if name in files else [stem for stem in files if stem.lower() == name.lower()]
    return [files[stem] for stem in stems[:1]]


def _files_called(name: str, folders: Iterable[Path]) -> Iterator[RuleFile | Palette]:
    for folder in folders:
        yield from map(rulefile.load, _called(name, rulefile.files_in(folder)))


def _unknown(text: str, files: list[str], hint: str) -> RuleError:
    near = nearest_name(text, files)
    return RuleError(f"unknown rule {quoted(text)}: {f'did you mean {near}?' if near else hint}")


LIFE = Rule(Totalistic(frozenset([3]), frozenset([2, 3])))
