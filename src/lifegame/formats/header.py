"""Header: the user's options for reading a file, and what the file says apart from its cells."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lifegame.cells import algebra
from lifegame.cells.quadtree import Cells
from lifegame.errors import FormatError, LifeError, RuleError, quoted
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Rule, RuleFinder
from lifegame.rules.families.registry import built_in_rule
from lifegame.space.boards import Board, split_board
from lifegame.space.geometry import Point, Size
from lifegame.util import lazy
from lifegame.util.integers import counted

Part = TypeVar("Part")
_RULE_IN_PROSE = lazy.regex(r"\brule *+([=:]) *+(\S++)", re.IGNORECASE)
_RULE_LINE = lazy.regex(r"rule(?:s|string)?(?: *+[=:,;\t]| ) *+(.++)", re.IGNORECASE)
_SPELLING_STARTS = (
    r"b(?=[0-9/])[0-9a-z-]*?[/_ ]*+s(?![a-z])",  # B36/S23
    r"s[0-9][0-9a-z-]*+/b",  # S23/B36
    r"r[0-9]++,[cms]",  # R5,C0,M1,...
    r"map[a-z0-9+/]{22}",
    r"m[0-9]++(?:,[0-9]++){15}",  # Margolus
)
_SPELLING = lazy.regex(rf"(?:{'|'.join(_SPELLING_STARTS)})[\w,.+*/:=#@|-]*+", re.IGNORECASE)
_DIGITS = lazy.regex(r"[0-8]*+/[0-8]*+(?:/[0-9]++)?")
_DATE = lazy.regex(
    r"(?:[0-2]?[0-9]|3[01])/(?:[0-2]?[0-9]|3[01])(?:/[0-9]{2})?|[0-9]{4}/[0-9]{2}/[0-9]{2}"
)
_MAY_BE_A_RULE = lazy.regex("/|[a-z]{3}|^w[0-9]", re.IGNORECASE)
_SPELLING_IN_PROSE = lazy.regex(r"(?<![\w/])B[0-9][\w-]*+/S[\w/-]*+", re.IGNORECASE)
_ORDER = lazy.regex(r"Update order: (in-place|random)(?:, seed ([0-9]{1,1001}))?")
_CHANCE = lazy.regex(
    r"Chance: (?:alpha ({0})(?:, |$))?(?:noise ({0})(?:, |$))?(?:seed ([0-9]{{1,1001}}))?".format(
        r"[0-9]*\.?[0-9]++(?:e-[0-9]++)?"
    )
)
_MAX_TITLE = 200


class Note(NamedTuple):
    """A remark for the user about how a file was read, with any other ways to read it."""

    text: str
    formats: tuple[str, ...] = ()
    """The values of `format=` that would choose between the possible readings."""
    patterns: int = 0
    """How many patterns there are to pick from, or 0 if there is no choice."""

    def __str__(self) -> str:
        if self.formats:
            options = " or ".join(f"--format {name}" for name in self.formats)
            return f"{self.text}: {options} (format= in Python) settles it"
        return (
            f"{self.text}: --pick N (pick= in Python) takes another" if self.patterns else self.text
        )


class AmbiguousError(FormatError):
    """A file can be read in more than one way, so the user must name a format."""

    note: Note

    @classmethod
    def between(cls, problem: str, *formats: str) -> "AmbiguousError":
        """The error that describes the problem, and offers these formats to settle it."""
        error = cls(str(note := Note(problem, formats)))
        error.note = note
        return error


@dataclass
class Header:
    """The user's options for one reading, and the details that the reader finds as it goes."""

    finder: RuleFinder
    chosen_rule: Rule | None = None
    """The rule that the user gave. With one, an unknown rule in the file is not an error."""
    chosen_board: Board | None = None
    """The board in the suffix of the rule that the user gave."""
    format: str | None = None
    pick: int | None = None
    """Which of several patterns the user wants, from 1. `choose` uses it and resets it to None."""
    rule: Rule | None = None
    board: Board | None = None
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    renumbering: Mapping[int, int] = field(default_factory=dict)
    """The states that the file's old name for its rule numbers differently."""

    @property
    def final_rule(self) -> Rule | None:
        """The rule whose states the cells are in: the user's, or else the file's own.

        If the file's states are to be converted for the user's rule, it is the file's.
        """
        if not (self.chosen_rule or self.rule) and self.finder.embedded:
            self.rule = self.finder.from_file(self.finder.embedded)
        return self.rule or self.chosen_rule

    @property
    def file_origin(self) -> Point:
        """Where the file's coordinates put the board's top left cell."""
        return self.board.file_origin if self.board else (0, 0)

    def choose(self, parts: Sequence[Part], names: Sequence[str] = ()) -> Part:
        """The one of `parts` that the user picked. With no pick it is the first, with a note."""
        if len(parts) == 1:
            return parts[0]
        pick, self.pick = self.pick, None
        if pick and pick > len(parts):
            raise FormatError(f"it holds {counted(len(parts), 'pattern')}, and so no number {pick}")
        if not pick:
            listed = [f"{number} {quoted(name, 40)}" for number, name in enumerate(names[:8], 1)]
            if len(names) > len(listed):
                listed.append("...")
            which = f" ({', '.join(listed)})" if any(names) else ""
            text = f"it holds {len(parts):,} patterns{which}, and this is the first"
            self.notes.append(Note(text, patterns=len(parts)))
        return parts[(pick or 1) - 1]

    def read_rule(self, text: str, line: int) -> None:
        """Record the rule and the board that the file gives on this line, which is 0 if unknown."""
        try:
            spelling, self.board = split_board(text.strip())
            if self.chosen_rule:
                self.rule = _convertible_rule(spelling, self.chosen_rule)
            elif spelling:
                self.rule = self.finder.named(spelling)
            if (rule := self.rule or self.chosen_rule) and rule.transition.layer:
                from lifegame.rules.names import old_states_of

                self.renumbering = old_states_of(spelling)
        except LifeError as error:
            # An error inside an embedded rule file already names its own line.
            if not line or str(error).startswith("line "):
                raise
            raise type(error)(f"line {line}: {error}") from None

    def read_title(self, text: str, line: int) -> None:
        """Record a line of prose above the cells, and any rule in it, which must not be lost."""
        if self._read_rule_line(text.strip("!,;. \t"), line):
            return
        self._read_rule_in_prose(text.strip(), line, is_title=True)

    def read_comment(self, text: str, line: int) -> None:
        """Record a comment on a grid, and any rule that it gives: a grid has no rule field."""
        if not self._read_rule_line(text, line):
            self._read_rule_in_prose(text, line, is_title=not (self.comments or self.name))

    def read_hash_comment(self, text: str) -> None:
        """Record a line such as `#N name`, `#O author` or `#C comment`."""
        tag, rest = text[1:2].upper(), text[2:].removeprefix(" ").rstrip()
        is_tagged = tag in ("C", "D") or text[2:3] in ("", " ", "\t")
        if is_tagged and tag == "N" and not self.name:
            self.name = rest.strip()
        elif is_tagged and tag == "O" and not self.author:
            self.author = rest.strip()
        else:
            self.comments.append(rest if is_tagged and tag in "CDNO" else text[1:].strip())

    def with_255_alive(self, cells: Cells) -> Cells:
        """The cells with 255 changed to 1, if the only states are 0 and 255 (black and white).

        They are unchanged if the rule really has a state 255.
        """
        if cells.top_state < 255 or (self.final_rule or LIFE).states > 255:
            return cells
        is_black_and_white = cells.populations(256)[-1] == cells.population
        return algebra.as_two_states(cells) if is_black_and_white else cells

    def pattern(self, cells: Cells, size: Size | None = None) -> Pattern:
        """The Pattern with these cells and this header's details, placed on its board."""
        if rule := self.final_rule:
            rule.check_state(cells.top_state)
        if self.generation < 0 and not (self.chosen_rule or (rule and rule.transition.inverse)):
            raise FormatError("its generation is below 0, but its rule cannot run backwards")
        if self.renumbering:
            states = [self.renumbering.get(state, state) for state in range(256)]
            cells = algebra.map_states(cells, np.array(states, np.uint8))
        updates = self._take_updates()
        pattern = Pattern(
            cells,
            rule=rule,
            board=self.board,
            size=size,
            generation=self.generation,
            name=self.name,
            author=self.author,
            comments=tuple(self.comments),
        )
        return pattern.replace(rule=self.chosen_rule or rule, **updates).placed()

    def _read_rule_line(self, text: str, line: int) -> bool:
        """If the line is nothing but a rule, record the rule and return True.

        A bare name, or digits that could be a date, count as a rule only above every other comment.
        """
        labelled = _RULE_LINE.fullmatch(text)
        is_digits = bool(_DIGITS.fullmatch(text) and not _DATE.fullmatch(text))
        is_title = not (self.comments or self.name) and _MAY_BE_A_RULE.search(text)
        for given in [text, *([labelled[1]] if labelled else [])]:
            if _SPELLING.fullmatch(given):
                self.read_rule(given, line)
                return True
            if (labelled or is_digits) and self._known_rule(given):
                self.read_rule(given, line)
                return True
            if is_title and self._known_rule(given) and not _may_be_plain_title(given):
                self.comments.append(text)
                self._guess_rule_from_title(given, text, line)
                return True
        return False

    def _read_rule_in_prose(self, text: str, line: int, is_title: bool) -> None:
        """Record the text as a comment, and any rule that it mentions.

        Below the title a comment may be about other rules, so there only one that starts with
        "rule:" or "rule =" counts.
        """
        self.comments.append(text)
        given = _RULE_IN_PROSE.search(text)
        if not (is_title or (given and given.start() == 0)):
            return
        name = given[2].rstrip(",;.)") if given else ""
        if given and (given[1] == "=" or self._known_rule(name)):
            self.read_rule(name, line)
        elif given and self._known_rule(f"rule {name}"):
            self.read_rule(f"rule {name}", line)
        elif (spelt := _SPELLING_IN_PROSE.search(text)) and self._known_rule(spelt[0]):
            self._guess_rule_from_title(spelt[0], text, line)
        elif given and given.span() == (0, len(text)) and not self.chosen_rule:
            self.notes.append(Note(f"line {line} is passed over: {quoted(name)} is no known rule"))

    def _guess_rule_from_title(self, name: str, title: str, line: int) -> None:
        self.read_rule(name, line)
        if not self.chosen_rule and self.rule and self.rule != LIFE:
            note = f"its title {quoted(title)} is taken for the rule {self.rule.label}"
            self.notes.append(Note(note))

    def _known_rule(self, text: str) -> Rule | None:
        with suppress(LifeError):
            return self.finder.named(split_board(text)[0]) if len(text) < _MAX_TITLE else None
        return None

    def _take_updates(self) -> dict[str, Any]:
        """The order and the chances that comments give for a finite board. Those are removed."""
        updates: dict[str, Any] = {}
        is_finite = self.board and self.board.area
        if is_finite and (given := self._take_comment(_ORDER)):
            updates |= {"order": given[1], "seed": given[2] and int(given[2])}
        if is_finite and (given := self._take_comment(_CHANCE)):
            alpha, noise, seed = given.groups()
            updates |= {"alpha": float(alpha or 1), "noise": float(noise or 0)}
            updates |= {"seed": int(seed)} if seed else {}
        for comment in self.comments:
            if comment.startswith(("Chance: alpha", "Chance: noise")):
                why = "it is not like 'Chance: alpha 0.9, noise 0.01, seed 5'"
                why = why if is_finite else "chance needs a finite board"
                self.notes.append(Note(f"the comment {quoted(comment)} is passed over: {why}"))
        return updates

    def _take_comment(self, expression: re.Pattern[str]) -> re.Match[str] | None:
        for comment in reversed(self.comments):
            if given := expression.fullmatch(comment):
                self.comments.remove(comment)
                return given
        return None


def _may_be_plain_title(text: str) -> bool:
    from lifegame.rules.names import may_be_plain_title

    return may_be_plain_title(text)


def _convertible_rule(spelling: str, chosen: Rule) -> Rule | None:
    """A file's own rule, if it is built in and says what its states become under the user's."""
    try:
        own = built_in_rule(spelling.strip())
    except LifeError:
        return None
    try:
        return Rule(own) if own and own.states_under(chosen.transition) else None
    except RuleError:  # That is raised again if the cells turn out to have any marks.
        return Rule(own) if own else None
