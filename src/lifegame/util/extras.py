"""Importing the optional dependencies, which are installed as pip extras."""

from importlib import import_module
from typing import Any

from lifegame.errors import LifeError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """Import an optional module, or raise a LifeError that says which extra `purpose` needs."""
    try:
        return import_module(module)
    except ImportError:
        command = f'pip install ".[{extra}]"'
        raise LifeError(
            f"{purpose} needs the {extra} extra: run {command} in lifegame's checkout"
        ) from None
