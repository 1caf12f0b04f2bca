"""The package's public names, for the few methods that are shorthand for one of them."""

import sys
from typing import Any


def public(name: str) -> Any:
    """What a user gets as `lifegame.<name>`. It is imported if this is its first use."""
    return getattr(sys.modules["lifegame"], name)
