"""The page as a notebook widget.

Colab drops whatever a background thread sends. So messages are sent only in answer to the page, or
from the user's own code as it changes the world, and a running page keeps asking for scenes.

While a cell runs, the kernel takes no requests. So a change that the user's code makes is sent as a
whole scene, unasked, and a loop over a world shows as an animation.
"""

import atexit
import time
from dataclasses import replace
from typing import Any

import anywidget
import traitlets

from lifegame.app.hosting.host import Host
from lifegame.app.session.scene import SceneBuilder
from lifegame.app.web.encoding import encoded_scene
from lifegame.app.web.protocol import PageProtocol
from lifegame.util.static import static_files
from lifegame.worlds.world import World

_MAX_VIEWS, _MAX_UNSEEN = 16, 4
_FRAME_SECONDS = 1 / 25
_WORK_PER_FRAME = 4
"""The program gets so many times as long as a frame took to make, before the next one."""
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
        self._next_frame_at = 0.0
        with host.session() as session:
            self._scenes = SceneBuilder(session)
            # Most notebooks are light, so assume that until the page says otherwise.
            session.appearance = replace(session.appearance, is_screen_dark=False)
        host.program_listeners.append(self._send_frame)
        self.on_msg(self._on_message)
        # Running a cell again leaves its old widget behind, with its threads still running.
        for old in [each for each in _widgets if not each._protocols][:-_MAX_UNSEEN]:
            old.close()
        _widgets.append(self)

    def __repr__(self) -> str:
        return "<The app, which shows here while the notebook runs>"

    def close(self) -> None:
        """End the app, and save its work."""
        if self in _widgets:
            _widgets.remove(self)
            self.host.close()
        super().close()

    def _send_frame(self) -> None:
        if (began := time.monotonic()) < self._next_frame_at:
            return  # The page has been nudged, and asks when the kernel is free.
        blocks: list[bytes] = []
        with self.host.session() as session:
            self.host.sync_world(session)
            scene = encoded_scene(self._scenes.scene(), blocks)
        for protocol in list(self._protocols.values()):
            protocol.send_cells_again()
        self.send({"scene": scene}, blocks)
        seconds = time.monotonic() - began
        self._next_frame_at = began + max(_FRAME_SECONDS, (1 + _WORK_PER_FRAME) * seconds)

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
