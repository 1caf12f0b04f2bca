"""The page as a notebook widget.

Colab passes on nothing that a background thread sends. So all that is sent is sent in answer to
the page, or from the user's own code as it changes the world; a running page keeps asking.
"""

import atexit
from typing import Any

import anywidget
import traitlets

from lifegame.app.conversation import Conversation
from lifegame.app.server import static_files
from lifegame.hosting.host import Host

_MAX_VIEWS = 16


class Widget(anywidget.AnyWidget):
    _esm = static_files()["widget.js"]
    _files = traitlets.Dict(static_files()).tag(sync=True)

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host: Host | None = host
        self._conversations: dict[str, Conversation] = {}
        self.on_msg(self._on_message)
        atexit.register(self._close_host)

    def close(self) -> None:
        self._close_host()
        super().close()

    def _close_host(self) -> None:
        host, self._host = self._host, None
        if host:
            atexit.unregister(self._close_host)
            host.close()

    def _on_message(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        view = str(message.get("view"))
        if "request" not in message:
            self._forget(view)
        elif self._host:
            if view not in self._conversations:
                if len(self._conversations) >= _MAX_VIEWS:  # A closed tab says no goodbye.
                    self._forget(next(iter(self._conversations)))
                self._conversations[view] = Conversation(
                    self._host, lambda: self.send({"view": view})
                )
            reply, blocks = self._conversations[view].answer(message["request"], b"".join(buffers))
            self.send({"view": view, "reply": reply}, blocks)

    def _forget(self, view: str) -> None:
        if conversation := self._conversations.pop(view, None):
            conversation.close()
        if self._host and not self._conversations:
            with self._host.session() as session:
                session.player.stop()
