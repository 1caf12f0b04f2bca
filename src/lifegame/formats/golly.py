"""Where Golly opens a file and then runs it otherwise. docs/formats.md has what it cannot open."""

from lifegame.patterns import Pattern
from lifegame.rules.families.species import Species
from lifegame.space.boards.fixed import Fixed


def difference(pattern: Pattern) -> str:
    """One line, or '' if there is nothing to say."""
    if not (pattern.rule and pattern.board and pattern.board.area):
        return ""
    rule = pattern.rule.transition
    is_in_golly = not (
        rule.is_one_dimensional or isinstance(rule, Species) or isinstance(pattern.board, Fixed)
    )
    if is_in_golly and rule.states == 2 and rule.in_uniform_space(0):
        return (
            "Golly runs it differently: on a finite board lifegame applies B0 to the cells as they "
            "are, where Golly stores them inverted"
        )
    return ""
