"""The built-in names of well-known rules."""

from collections.abc import Iterable
from typing import NamedTuple

_WITHOUT_SEPARATORS = str.maketrans("", "", " \t-_'\u2019")


class NamedRule(NamedTuple):
    """A well-known rule, as `lifegame rules` lists it."""

    name: str
    spelling: str
    description: str
    aliases: tuple[str, ...] = ()


NAMED_RULES = [
    NamedRule(
        "Life",
        "B3/S23",
        "Conway's rule: soups settle into ash and gliders",
        ("Conway", "Conway's Life", "Game of Life"),
    ),
    NamedRule("HighLife", "B36/S23", "like Life, with a small pattern that copies itself"),
    NamedRule("Day & Night", "B3678/S34678", "live and dead cells behave alike"),
    NamedRule("Seeds", "B2/S", "every cell dies at once, yet most patterns explode"),
    NamedRule("Life without Death", "B3/S012345678", "ink that only spreads, sending out ladders"),
    NamedRule("Maze", "B3/S12345", "grows a maze of short corridors"),
    NamedRule("Mazectric", "B3/S1234", "grows a maze of longer, straighter corridors"),
    NamedRule("Coral", "B3/S45678", "grows slowly into a solid, veined mass"),
    NamedRule("Replicator", "B1357/S1357", "every pattern turns into copies of itself"),
    NamedRule("Fredkin", "B1357/S02468", "makes copies too, and keeps the original"),
    NamedRule("2x2", "B36/S125", "patterns of 2x2 blocks stay made of blocks"),
    NamedRule("34 Life", "B34/S34", "many small oscillators, but large soups explode"),
    NamedRule("Amoeba", "B357/S1358", "seething areas with shifting outlines"),
    NamedRule("Anneal", "B4678/S35678", "a vote that merges noise into smooth blobs"),
    NamedRule("Assimilation", "B345/S4567", "diamonds that fill in and absorb each other"),
    NamedRule("Coagulations", "B378/S235678", "spreads, and leaves solid clots behind"),
    NamedRule("Diamoeba", "B35678/S5678", "solid diamonds with restless edges"),
    NamedRule("DotLife", "B3/S023", "Life in which a lone cell survives"),
    NamedRule("DryLife", "B37/S23", "close to Life, but large soups keep growing"),
    NamedRule("Gnarl", "B1/S1", "one cell grows into a lace of squares"),
    NamedRule("Long Life", "B345/S5", "oscillators of very long periods"),
    NamedRule("Morley", "B368/S245", "settles fast, with slow natural spaceships", ("Move",)),
    NamedRule("Pedestrian Life", "B38/S23", "close to Life, with other spaceships and puffers"),
    NamedRule("Serviettes", "B234/S", "a block unfolds into a patterned rug", ("Persian Rug",)),
    NamedRule("Stains", "B3678/S235678", "blots that spread and then stop"),
    NamedRule("Walled Cities", "B45678/S2345", "activity that stays inside straight walls"),
    NamedRule("Hex Life", "B2/S34H", "a lively rule for six neighbours"),
    NamedRule("Just Friends", "B2-a/S12", "two parents, as long as they do not touch"),
    NamedRule("tlife", "B3/S2-i34q", "Life with two shapes changed, and a T that flies"),
    NamedRule("Brian's Brain", "/2/3", "cells fire, rest and recover; nearly everything flies"),
    NamedRule("Star Wars", "345/2/4", "fleets of ships among fixed stations"),
    NamedRule("Fireworks", "2/13/21", "bursts with long fading trails"),
    NamedRule(
        "Bugs",
        "R5,C0,M1,S34..58,B34..45,NM",
        "round creatures that crawl, with 120 neighbours",
        ("Bosco", "Bosco's Rule"),
    ),
    NamedRule(
        "Majority", "R4,C0,M1,S41..81,B41..81,NM", "each cell follows the 9x9 vote, so blobs form"
    ),
    NamedRule(
        "two-species",
        "Species/0to1=2..3/1to1=4..5,7,9/1to2=6,8,10/2to2=7..11",
        "one species mutates into a second, and both persist",
    ),
    NamedRule("WireWorld", "WireWorld", "electrons run along wires, for building circuits"),
    NamedRule("LifeHistory", "LifeHistory", "Life that marks wherever a cell has lived"),
    NamedRule("rule 30", "rule 30", "on a line: one cell makes lasting chaos"),
    NamedRule("rule 90", "rule 90", "on a line: one cell draws Sierpinski's triangle"),
    NamedRule("rule 110", "rule 110", "on a line: particles that can compute anything"),
    NamedRule("rule 184", "rule 184", "on a line: cars in one lane of traffic"),
]


def spelling_of(name: str) -> str | None:
    """The named rule's spelling, whatever the name's case, spaces and hyphens."""
    return _SPELLINGS.get(key_of(name))


def rule_name(spelling: str) -> str | None:
    """The name of the rule with this canonical spelling, if it has one."""
    return next((rule.name for rule in NAMED_RULES if rule.spelling == spelling), None)


def key_of(name: str) -> str:
    """The name in the form used for comparing: lower case, without spaces, hyphens or the like."""
    return name.lower().replace("&", "and").translate(_WITHOUT_SEPARATORS)


def nearest_name(name: str, others: Iterable[str] = ()) -> str | None:
    """The built-in name, or the name in `others`, that `name` is probably a typo for; or None."""
    from difflib import get_close_matches

    known = {key_of(each): each for each in (*others, *(rule.name for rule in NAMED_RULES))}
    matches = get_close_matches(key_of(name)[:50], known, n=1, cutoff=0.75)
    return known[matches[0]] if matches else None


_SPELLINGS = {
    key_of(name): rule.spelling for rule in NAMED_RULES for name in (rule.name, *rule.aliases)
}
