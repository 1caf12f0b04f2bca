"""The sections of a rule file, such as @TABLE and @COLORS."""

import re

Lines = list[tuple[int, str]]
"""The lines of a section, each after its number in the file."""


def sections_of(text: str) -> dict[str, Lines]:
    """Each section's numbered lines, without comments. Of two with one name, the first is kept."""
    sections: dict[str, Lines] = {}
    lines: Lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if "@" in line and (title := re.match(r"\s*(@[A-Z]+)", line)):
            lines = []
            sections.setdefault(title[1], lines)
        elif line := line.partition("#")[0].strip():
            lines.append((number, line))
    return sections
