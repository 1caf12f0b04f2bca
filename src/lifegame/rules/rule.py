"""Rule, the class that users see, and RuleFinder, which finds a rule by spelling, name or file."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from lifegame.errors import LifeError, RuleError, quoted
from lifegame.rules import files
from lifegame.rules.families.registry import built_in_rule, parse_spelling
from lifegame.rules.families.totalistic import CONWAYS
from lifegame.rules.files import Palette
from lifegame.rules.transition import Colour, Transition
from lifegame.util.paths import FilePath, as_path

if TYPE_CHECKING:
    from lifegame.rules.families.functions import Neighbourhood, Takes

_LONGEST_LABEL = 100

File = TypeVar("File")
Function = Callable[[int, Any], Any]
Folders = FilePath | Sequence[FilePath] | None


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """An immutable rule, which gives each cell's next state from its own and its neighbours'.

    `rule` is a spelling such as "B36/S23", a name such as "HighLife", or the path of a Golly rule
    file such as "rules/Codd.rule". A name is also looked up as a `.rule` file in `rules_dir`, which
    is a folder or a list of folders. The command `lifegame rules` lists the built-in names. Raises
    RuleError if the rule cannot be read or found.

    `str(rule)` is the canonical spelling, and different spellings of one rule give equal Rules.

    >>> lg.Rule("HighLife")
    Rule('B36/S23')
    >>> lg.Rule("23/3") == lg.Rule("Life")
    True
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
        neighbourhood: "Neighbourhood" = "moore",
        *,
        weights: Any = None,
        takes: "Takes | None" = None,
    ) -> "Rule":
        """The rule whose next state is `function(state, count)` or `function(state, neighbours)`.

        `count` is the sum of the neighbours' states, each times its weight, and `neighbours` is a
        tuple of their states. `takes` says which of the two the function expects, "count" or
        "neighbours"; by default the function is called with both to find out.

        `states` is the number of states, counting the dead one. `neighbourhood` is 2, 4, 6, 8 or 9,
        a name ("moore", "vonneumann", "hexagonal" or "knight"), a list of offsets (dx, dy), or a
        mapping from offsets to weights. `weights` gives the weights as rows instead, with the cell
        in the middle.

        The function is called only to fill a table. So a function whose answers vary, or that draws
        random numbers, raises RuleError. For chance, it returns a mapping from states to
        probabilities, such as {0: 0.9, 1: 0.1}.

        >>> lg.Rule.from_function(lambda state, count: count == 3 or (state and count == 2))
        Rule('B3/S23')
        """
        from lifegame.rules.families.functions import tabulate

        return cls(tabulate(function, states, neighbourhood, weights, takes))

    @property
    def states(self) -> int:
        """How many states a cell can have, counting the dead one."""
        return self.transition.states

    @property
    def colours(self) -> Mapping[int, Colour]:
        """A mapping from states to (red, green, blue), for the states that the rule colours."""
        return self.transition.colours

    @property
    def label(self) -> str:
        """The spelling, shortened for a message if it is over 100 characters long."""
        return str(self) if len(str(self)) <= _LONGEST_LABEL else f"{str(self)[:40]}..."

    def check_state(self, state: int) -> None:
        """Raise RuleError if the rule has no state with the number `state`."""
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
    """Finds the rule that a spelling or a name stands for.

    It tries, in order: the rule file inside the pattern, the `loaded` rules, the spellings of the
    families, the rule files in the pattern's archive and in `folders`, the built-in names and the
    rules that are made of others, and the rule files of an installed Golly.
    """

    folders: tuple[Path, ...] = ()
    embedded: str = ""
    """The text of the rule file inside the pattern, if there is one."""
    packed: Mapping[str, Callable[[], bytes]] = {}
    """The rule files beside the pattern in an archive: each name, and a function to unpack it."""
    loaded: tuple[Rule, ...] = ()
    """Rules in use that could not be found again from their labels, such as those from files."""
    hint: str = (
        "`lifegame rules` lists the names; put a .rule file beside the pattern, or give --rules-dir"
    )
    """The advice in the error for an unknown name, when no known name is similar."""

    def chosen(self, rule: RuleLike) -> Rule:
        """The rule that a user gives. Unlike in `named`, it may be a path or a function."""
        if isinstance(rule, Rule):
            return rule
        if callable(rule):
            return Rule.from_function(rule)
        if not isinstance(rule, str | os.PathLike):
            raise RuleError(f"a rule is text such as 'B3/S23', not {quoted(rule)}")
        text = os.fspath(rule)
        if text.lower().endswith(".rule") and "\0" not in text:
            found = files.load(as_path(text))
            try:
                return self._rule_of_file(found)
            except RuleError as error:
                raise error.within(text) from None
        return self.named(text)

    def from_file(self, content: str | bytes) -> Rule:
        """The rule that a rule file defines. A file of colours alone gives the rule it names."""
        return self._rule_of_file(files.parse(content))

    def named(self, text: str) -> Rule:
        """The rule that a pattern file names. The text is never used as a path."""
        if ":" in text:
            raise RuleError(f"{quoted(text)} names a board after the ':', and a Rule holds none")
        return self._resolve(text.strip(), None)

    def _rule_of_file(self, found: Transition | Palette) -> Rule:
        return self._resolve(found.name, found) if isinstance(found, Palette) else Rule(found)

    def _resolve(self, name: str, palette: Palette | None) -> Rule:
        """The first rule with this name, coloured by `palette` or by a palette found before it."""
        fault = None
        for found in self._candidates_for(name):
            if isinstance(found, Transition):
                return Rule(palette.applied_to(found) if palette else found)
            if isinstance(found, Palette):
                palette = palette or found
            else:
                fault = found
        if palette:
            problem = f"the rule {quoted(name)} has neither a @TABLE nor a @TREE"
            raise RuleError(f"{problem}, and no rule of that name is known for it to colour")
        stems = [stem for folder in self.folders for stem in files.files_in(folder)]
        raise fault or _unknown_rule_error(name, [*self.packed, *stems], self.hint)

    def _candidates_for(self, name: str) -> Iterator[Transition | Palette | RuleError]:
        """Yield what the name could mean, in order of precedence.

        A faulty spelling is yielded as its error, which is raised only if no rule is found.
        """
        embedded_name = files.name_in(self.embedded)
        if embedded_name and name.lower() == embedded_name.lower():
            yield files.parse(self.embedded)
        yield from (each.transition for each in self.loaded[::-1] if _is_labelled(each, name))
        try:
            spelt = parse_spelling(name)
        except RuleError as error:  # The text may be a name that only looks like a spelling.
            spelt = None
            yield RuleError(f"rule {quoted(name)}: {error}")
        if spelt:
            yield from (
                each for each in self._files_named_after(spelt) if isinstance(each, Palette)
            )
            yield spelt
        yield from self._packed_files_called(name)
        yield from _files_called(name, self.folders)
        yield from _installed_rules_called(name)

    def _files_named_after(self, rule: Transition) -> Iterator[Transition | Palette]:
        """The files named after the rule's spelling, as Golly names B3_S23.rule for colours."""
        if not (self.embedded or self.packed or self.folders):
            return  # There is nowhere to look, and `rule.spelling` can be slow to compute.
        name = rule.spelling.replace("/", "_")
        if name == files.name_in(self.embedded):
            yield files.parse(self.embedded)
        yield from self._packed_files_called(name)
        paths = (folder / f"{name}.rule" for folder in self.folders)
        yield from map(files.load, filter(os.path.isfile, paths))

    def _packed_files_called(self, name: str) -> list[Transition | Palette]:
        try:
            return [files.parse(unpack()) for unpack in _matching_name(name, self.packed)]
        except LifeError as error:
            raise error.within(f"{name}.rule") from None


def as_rule(rule: RuleLike) -> Rule:
    """A user's rule as a Rule, without looking in any folder of the user's choice."""
    return RuleFinder().chosen(rule)


def as_folders(folders: Folders) -> tuple[Path, ...]:
    """A user's `rules_dir` as a tuple of paths. Raises RuleError if a folder does not exist."""
    given = [folders] if isinstance(folders, str | os.PathLike) else folders or ()
    paths = tuple(map(as_path, given))
    if missing := [path for path in paths if not os.path.isdir(path)]:  # noqa: PTH112
        raise RuleError(f"there is no folder of rules at {missing[0]}")
    return paths


def _is_labelled(rule: Rule, name: str) -> bool:
    return rule.label.lower() == name.lower()


def _matching_name(name: str, by_stem: Mapping[str, File]) -> list[File]:
    """A list of the one file with this name, or an empty list. An exact match of case wins."""
    stems = (
        [name] if name in by_stem else [each for each in by_stem if each.lower() == name.lower()]
    )
    return [by_stem[stem] for stem in stems[:1]]


def _files_called(name: str, folders: Iterable[Path]) -> Iterator[Transition | Palette]:
    for folder in folders:
        yield from map(files.load, _matching_name(name, files.files_in(folder)))


def _installed_rules_called(name: str) -> Iterator[Transition | Palette | RuleError]:
    """The built-in rule with this name, then the files of an installed Golly, then a refusal."""
    try:
        if built_in := built_in_rule(name):
            yield built_in
    except RuleError as error:
        yield error.within(f"rule {quoted(name)}")
    from lifegame.rules.families.missing import refuse
    from lifegame.rules.installed import golly_rule_folders

    yield from _files_called(name, golly_rule_folders())
    try:
        refuse(name)
    except RuleError as error:
        yield error.within(f"rule {quoted(name)}")


def _unknown_rule_error(text: str, stems: list[str], hint: str) -> RuleError:
    from lifegame.rules.names import nearest_name

    near = nearest_name(text, stems)
    advice = f"did you mean {near}?" if near else hint
    return RuleError(f"unknown rule {quoted(text)}: {advice}")


LIFE = Rule(CONWAYS)


def name_of_rule(rule: Rule) -> str:
    """What a screen calls a rule: its name if it has one, or else its spelling."""
    from lifegame.rules.names import rule_name

    return rule_name(str(rule)) or rule.label
