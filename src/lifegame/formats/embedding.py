"""Embedding a rule file in a pattern file, so that the pattern opens without a separate file.

In RLE the rule follows the '!', where other programs either find it or ignore it. A macrocell can
have nothing after its nodes, so there each line of the rule is a comment that starts with `#@`.
"""

import re

from lifegame.util import lazy

_START = lazy.regex(r"^[^\S\n]*@RULE\b", re.MULTILINE)
_RLE_HEADER = lazy.regex(r"^(?:#CXRLE|[^\S\n]*+x *+= *+[0-9]++ *+, *+y *+=)", re.MULTILINE)
_COMMENTED = lazy.regex(r"^#@ ?(.*)$", re.MULTILINE)


def split(text: str) -> tuple[str, str]:
    """Split a file into the pattern's text and the rule's, which is "" if there is none.

    Both are padded with blank lines, so that each line keeps its number.
    """
    if "@RULE" not in text:
        return text, ""
    if start := _START.search(text):
        is_first = not _RLE_HEADER.search(text, 0, start.start())
        after = _RLE_HEADER.search(text, start.start()) if is_first else None
        first, last = start.start(), after.start() if after else len(text)
        rule = text[first:last]
        pattern = text[:first] + "\n" * rule.count("\n") + text[last:]
        return pattern, "\n" * text.count("\n", 0, first) + rule
    if not re.search(r"^#@ ?@RULE\b", text, re.MULTILINE):
        return text, ""
    rule = "\n".join(
        line[2:].removeprefix(" ") if line.startswith("#@") else "" for line in text.split("\n")
    )
    return _COMMENTED.sub("", text), rule


def commented(rule: str) -> str:
    """The text of a rule file as comment lines for a macrocell."""
    return "".join(f"#@ {line}".rstrip() + "\n" for line in rule.splitlines())
