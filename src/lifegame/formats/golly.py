"""Warning of files that Golly opens but runs differently. docs/formats.md lists what it refuses."""

from lifegame.patterns import Pattern


def difference(pattern: Pattern) -> str:
    """A line that says how Golly would run the pattern differently, or "" for no warning."""
    if not (pattern.rule and pattern.board and pattern.board.area):
        return ""
    is_in_golly = pattern.rule.transition.is_in_golly and pattern.board.is_in_golly
    if is_in_golly and pattern.rule.states == 2 and pattern.dynamics.fills_space:
        return (
            "Golly runs it differently: on a finite board lifegame applies B0 to the cells as they "
            "are, where Golly stores them inverted"
        )
    return ""
