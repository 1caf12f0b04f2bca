"""The parser of a command's arguments: argparse, with errors of one line."""

from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter, _AppendAction
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn

from lifegame.errors import LifeError, quoted

_HELP_COLUMN = 26


class UsageError(LifeError):
    """A command or an option is unknown or missing, or an option's value is of the wrong type."""


class Parser(ArgumentParser):
    """A parser that raises UsageError, and takes any text as the value of an option."""

    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(
            prog, formatter_class=_Formatter, allow_abbrev=False, add_help=False, **settings
        )
        self.add_argument("-h", "--help", action="help", help="Show this help.")
        self._sections: dict[str, Callable[..., Action]] = {}

    def section(self, title: str) -> Callable[..., Action]:
        """A function like `add_argument`, whose options the help lists under this title."""
        if title not in self._sections:
            self._sections[title] = self.add_argument_group(title).add_argument
        return self._sections[title]

    def read(self, words: Sequence[str]) -> Namespace:
        """The options that the words of a command line give."""
        options, unknown = self.parse_known_args(list(self._with_values_joined(words)))
        after_options = words[words.index("--") :] if "--" in words else ()
        for word in unknown:
            if word.startswith("-") and word.strip("-") and word not in after_options:
                raise self._unknown_option(word.partition("=")[0])
        if unknown := [word for word in unknown if word != "--"]:
            raise UsageError(f"{quoted(unknown[0])} is one argument too many")
        return options

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="")  # argparse itself would hide a failure to write.

    def _options(self) -> dict[str, Action]:
        return {name: action for action in self._actions for name in action.option_strings}

    def _unknown_option(self, name: str) -> UsageError:
        """The error. It offers an option that looks alike, or else one whose help has this word."""
        word, options = name.strip("-"), self._options()
        mentions = [
            each.option_strings[-1]
            for each in options.values()
            if len(word) > 3 and word in (each.help or "").replace(",", "").split()
        ]
        return unknown_name("option", name, options, mentions)

    def _with_values_joined(self, words: Sequence[str]) -> Iterator[str]:
        """The words, with `--area -1,-1,8,8` as `--area=-1,-1,8,8`.

        argparse would take a separate value that starts with a dash for another option.
        """
        take_values = {name: each for name, each in self._options().items() if each.nargs != 0}
        remaining, given = iter(words), dict[Action, str]()
        for word in remaining:
            name, equals, value = word.partition("=")
            if word == "--":
                yield from (word, *remaining)
            elif name in take_values:
                value = value if equals else next(remaining, "--")
                if value == "--":
                    raise UsageError(f"{name} needs a value")
                action = take_values[name]
                if given.setdefault(action, value) != value and type(action) is not _AppendAction:
                    raise UsageError(f"{name} is given twice, but here it takes one value")
                yield f"{name}={value}"
            else:
                yield word


def unknown_name(
    kind: str, name: str, known: Iterable[str], related: Sequence[str] = ()
) -> UsageError:
    """The error for a command or an option that does not exist, with the most similar that does."""
    from difflib import get_close_matches

    known = list(known)
    longer = [each for each in known if len(name) > 3 and each.startswith(name)]
    by_word = {each.lstrip("-"): each for each in known}  # Dashes would make all options alike.
    similar = [by_word[each] for each in get_close_matches(name[:50].lstrip("-"), by_word, n=1)]
    near = longer or similar or related
    advice = f": did you mean {near[0]}?" if near else ""
    return UsageError(f"there is no {kind} {quoted(name)}{advice}")


class _Formatter(RawDescriptionHelpFormatter):
    """Leaves room for most options to have their help beside them."""

    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(prog, max_help_position=_HELP_COLUMN, **settings)

    def _format_action_invocation(self, action: Action) -> str:
        """`-o, --output FILE`, as from Python 3.13 on, and not `-o FILE, --output FILE`."""
        return " ".join(filter(None, [", ".join(action.option_strings), str(action.metavar or "")]))
