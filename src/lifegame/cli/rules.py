"""`lifegame rules`: list the rules that have names."""

from argparse import Namespace

from lifegame.cli.parser import Parser
from lifegame.errors import LifeError, quoted
from lifegame.rules.names import NAMED_RULES, key_of, nearest_name

USAGE = "[WORD]"
EXAMPLE = "maze"
_SPELLING_WIDTH = 16


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "word", nargs="?", default="", metavar="WORD", help="Only those that mention this."
    )


def main(options: Namespace) -> int:
    word, found = options.word, []
    for rule in NAMED_RULES:
        texts = [rule.name, rule.spelling, rule.description, *rule.aliases]
        if key_of(word) in key_of("|".join(texts)):
            found.append(rule)
    if not found:
        near = nearest_name(word)
        raise LifeError(
            f"no named rule mentions {quoted(word)}" + (f": did you mean {near}?" if near else "")
        )
    width = max(len(rule.name) for rule in found)
    for name, spelling, description, _ in found:
        spelling = "" if spelling == name else spelling
        if len(spelling) > _SPELLING_WIDTH:
            print(f"{name:{width}}  {spelling}")
            name = spelling = ""
        print(f"{name:{width}}  {spelling:{_SPELLING_WIDTH}}  {description}")
    return 0
