"""Pattern files. Each format has one module, which turns its content into a Pattern and back."""

from lifegame.formats.reading import choose_rule, load, parse
from lifegame.formats.writing import check_destination, dumps, save

__all__ = ["check_destination", "choose_rule", "dumps", "load", "parse", "save"]
