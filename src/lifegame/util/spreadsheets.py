"""Keeping users' text from being taken for a formula."""

import re


def as_text_field(text: str) -> str:
    """The text for a field of a CSV file. A spreadsheet shows it, and never computes it."""
    is_formula = text.lstrip()[:1] in tuple("=+-@") and not re.fullmatch("-[0-9]+", text)
    return f"'{text}" if is_formula else text
