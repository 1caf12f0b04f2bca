"""Conway's Game of Life and other cellular automata.

>>> import lifegame as lg
>>> lg.World(lg.parse(".OO\\nOO.\\n.O.")).advance(1103).population
116

`Pattern` holds cells, `World` steps them, and `evolve` steps NumPy arrays. `load`, `parse` and
`pattern` read patterns; `identify` and `census` analyse them; `record` and `show` display them.
"""

from functools import cache
from typing import Any

from lifegame.util import notebook


def __getattr__(name: str) -> Any:
    """A public name. Each is imported when it is first used, so a command loads what it needs."""
    if name == "__version__":
        from importlib.metadata import version

        return version("lifegame")
    public_name, _, names = _stub()
    globals()[name] = value = names if name == "__all__" else public_name(name)
    return value


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]


@cache
def _stub() -> Any:
    """The public names, which are listed in `__init__.pyi`, and a function that imports one."""
    import lazy_loader

    return lazy_loader.attach_stub(__name__, __file__)


@notebook.set_picture_maker
def _notebook_picture(subject: Any) -> bytes | None:
    from lifegame.export.recording import notebook_picture

    return notebook_picture(subject)
