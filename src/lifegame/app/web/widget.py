"""The page as a notebook widget.

Colab drops whatever a background thread sends. So messages are sent only in answer to the page, or
from the user's own code as it changes the world, and a running page keeps asking for scenes.
"""

import atexit
from typing import Any

import anywidget
import traitlets

from lifegame.app.hosting.host import Host
from lifegame.app.web.protocol import PageProtocol
from lifegame.app.web.server import static_files
from lifegame.worlds.world import World

_MAX_VIEWS, _MAX_UNSEEN = 16, 4
_widgets: list["Widget"] = []
_STATIC = static_files()


def widget_of(world: World) -> "Widget | None":
    """The widget that already shares this world, if any. Reusing it keeps its undo history."""
    return next((each for each in _widgets if each.host.shared_world is world), None)


class Widget(anywidget.AnyWidget):
    """One host's widget. A notebook can show it in several places, each a *view*."""

    _esm = _STATIC["widget.js"]
    _files = traitlets.Dict(_STATIC).tag(sync=True)

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self._protocols: dict[str, PageProtocol] = {}
        self.on_msg(self._on_message)
        # Running a cell again leaves its old widget behind, with its threads still running.
        for old in [each for each in _widgets if not each._protocols][:-_MAX_UNSEEN]:
            old.close()
        _widgets.append(self)

    def close(self) -> None:
        """End the app, and save its work."""
        if self in _widgets:
            _widgets.remove(self)
            self.host.close()
        super().close()

    def _on_message(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        view = str(message.get("view"))
        if "request" not in message:
            self._forget(view)
        elif self in _widgets:
            if view not in self._protocols:
                if len(self._protocols) >= _MAX_VIEWS:  # A closed tab never says that it has gone.
                    self._forget(next(iter(self._protocols)))
                self._protocols[view] = PageProtocol(self.host, lambda: self.send({"view": view}))
            reply, blocks = self._protocols[view].answer(message["request"], b"".join(buffers))
            self.send({"view": view, "reply": reply}, blocks)

    def _forget(self, view: str) -> None:
        if protocol := self._protocols.pop(view, None):
            protocol.close()
        if not self._protocols:
            with self.host.session() as session:
                session.player.stop()


@atexit.register
def _save_all() -> None:
    for widget in _widgets:
        widget.host.close()
