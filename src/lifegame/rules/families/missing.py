"""The families that other programs run and lifegame lacks, so that each is refused by its name."""

import re

from lifegame.errors import RuleError

_CONDITIONS = r"(?:[0-8][0-8aceijknqrtwyz-]*+)?"
_BIRTH_SURVIVAL = rf"(?:b{_CONDITIONS}[/_]?s{_CONDITIONS}|{_CONDITIONS}/{_CONDITIONS})"
_STAGES = r"[0-9]+(?:-[0-9]+)+"
_SPELLINGS = {
    "von Neumann's rule of 29 states (JvN29)": r"jvn-?29",
    "Nobili's rule of 32 states (Nobili32)": r"nobili-?32",
    "Hutton's rule of 32 states (Hutton32)": r"hutton-?32",
    "3-D rules": r"3d[0-9.,]*/[0-9.,]*[a-z]?|bbw?|busyboxes",
    "extended Generations rules": (
        rf"{_BIRTH_SURVIVAL}(?:/[cgd]?|[gd]){_STAGES}|x?g{_STAGES}/?{_BIRTH_SURVIVAL}"
        rf"|r[0-9]+,.*,g{_STAGES}.*"
    ),
    "deficient rules": (
        rf"{_BIRTH_SURVIVAL}[/_]?d(?:eficient|p|[01])?|x?d[01p]?/?{_BIRTH_SURVIVAL}|r[0-9]+,d[01],.*"
    ),
    "partitioned (PCA) rules": r"[0-9]pca[0-9],[0-9,]+|pca_?[0-9]+",
    "BSFKL rules": r"b[0-8]*/?s[0-8]*/?f[0-8]*/?k[0-8]*/?l[0-8]*",
}


def refuse(text: str) -> None:
    """Raise RuleError, naming the family, if the text is a rule of one that lifegame lacks."""
    plain = "".join(text.lower().split())
    for family, spelling in _SPELLINGS.items():
        if re.fullmatch(spelling, plain):
            raise RuleError(f"lifegame does not run {family}, unless you give a .rule file for it")
