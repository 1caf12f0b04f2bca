"""Importing the optional dependencies, which are installed as pip extras."""

from importlib import import_module
from typing import Any

from lifegame.errors import LifeError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """Import an optional module, or raise a LifeError that says which extra `purpose` needs."""
    try:
        return import_module(module)
    except ImportError:
        in_checkout = f"""pip install ".[{extra}]" in lifegame's checkout"""
        by_address = f'pip install "lifegame[{extra}] @ git+URL" with its repository\'s address'
        cure = f"run {in_checkout}, or {by_address}"
        raise LifeError(f"{purpose} needs the {extra} extra: {cure}") from None
