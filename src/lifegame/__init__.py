"""Conway's Game of Life and other cellular automata.

>>> import lifegame as lg
>>> lg.World(lg.parse(".OO\\nOO.\\n.O.")).advance(1103).population
116

`Pattern` holds cells, `World` steps them, and `evolve` steps NumPy arrays. `load`, `parse` and
`pattern` read patterns; `identify` and `census` analyse them; `record` and `show` display them.
"""

from typing import Any

import lazy_loader

from lifegame.util import notebook

# The public names are listed in `__init__.pyi`. Each is imported when it is first used, so that a
# command loads only what it needs.
_public_name, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("lifegame")
    globals()[name] = value = _public_name(name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


@notebook.set_picture_maker
def _notebook_picture(subject: Any) -> bytes | None:
    from lifegame.export.recording import notebook_picture

    return notebook_picture(subject)
