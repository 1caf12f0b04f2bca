"""Looking up the built-in names of rules."""

from collections.abc import Iterable, Mapping

from lifegame.rules.named_rules import FAMOUS, FURTHER, OLD_NAMES

_WITHOUT_SEPARATORS = str.maketrans("", "", " \t-_'\u2019")


NAMED_RULES = [*FAMOUS, *FURTHER]


def spelling_of(name: str) -> str | None:
    """The named rule's spelling, whatever the name's case, spaces and hyphens."""
    return _SPELLINGS.get(key_of(name))


def rule_name(spelling: str) -> str | None:
    """The name of the rule with this canonical spelling, if it has one."""
    return next((rule.name for rule in NAMED_RULES if rule.spelling == spelling), None)


def may_be_plain_title(text: str) -> bool:
    """Whether a name, such as "Sand" or "Maze history", is as likely a pattern's as a rule's."""
    key = key_of(text)
    if "life" in key or any(symbol.isdigit() for symbol in key):
        return False
    further = (key_of(name) for rule in FURTHER for name in (rule.name, *rule.aliases))
    return key in further or key.endswith(("history", "super", "investigator"))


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
} | {key_of(name): spelling for name, spelling in OLD_NAMES.items()}


def old_states_of(name: str) -> Mapping[int, int]:
    """The states that files with this name of a rule number differently, and their numbers now."""
    return {2: 9, 4: 14, 6: 4} if key_of(name) in ("extendedlife", "extendedtlife") else {}
