"""CSV files, in which users' text is never taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """The text of a CSV file. Pass any text of a user's through `as_text_field`."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue()


def as_text_field(text: str) -> str:
    """The text for a field of a CSV file. A spreadsheet shows it, and never computes it."""
    is_formula = text.lstrip()[:1] in tuple("=+-@") and not re.fullmatch("-[0-9]+", text)
    return f"'{text}" if is_formula else text
