"""Libraries that are installed only on request."""

from importlib import import_module
from typing import Any

from lifegame.errors import LifeError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        command = f'pip install ".[{extra}]"'
        raise LifeError(
            f"{purpose} needs the {extra} extra: run {command} in lifegame's checkout"
        ) from None
