"""The protocol between one page and a host, over a WebSocket or a notebook's channel alike.

The page sends a request, which holds its size and any commands, and gets one reply, which holds
their results and the scene. It has one request under way at a time, so it is never sent more than
it can draw. The only message that it gets without asking is a *nudge*, which says that there is a
newer scene to ask for. `messages.py` has the fields of each message.
"""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from lifegame.app.hosting.host import Host
from lifegame.app.session import commands
from lifegame.app.session.downloads import Download
from lifegame.app.session.scene import Layer, SceneBuilder
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.app.web.encoding import encoded_scene
from lifegame.app.web.host_commands import HOST_COMMANDS
from lifegame.app.web.messages import (
    Command,
    Refusal,
    Reply,
    Request,
    Result,
)
from lifegame.errors import LifeError
from lifegame.util.memory import OUT_OF_MEMORY

_POLL_SECONDS = 0.25


class PageProtocol:
    """The server's end of one page's connection.

    `send_nudge` sends the page a nudge. `deliver` is given each file that the user saves; without
    it, those go to the page as downloads.
    """

    def __init__(
        self,
        host: Host,
        send_nudge: Callable[[], None],
        deliver: Callable[[Download], None] | None = None,
    ) -> None:
        self._host, self._send_nudge, self._is_nudged = host, send_nudge, True
        self._downloads: list[Download] = []
        self._deliver = deliver or self._downloads.append
        self._sent_cells: Layer | None = None
        with host.session() as session:
            self._scenes = SceneBuilder(session)
            session.finder = session.finder._replace(hint="open its .rule file, first or with it")
        host.program_listeners.append(self.nudge)

    def nudge(self) -> None:
        """Tell the page that there is a newer scene, unless it was told since its last request."""
        if not self._is_nudged:
            self._is_nudged = True
            self._send_nudge()

    def answer(self, message: Any, data: bytes) -> tuple[Reply | Refusal, list[bytes]]:
        """Carry out a request. Returns the reply, and the blocks of bytes that it refers to."""
        try:
            request = Request.model_validate(message)
        except ValidationError as error:
            fault = error.errors()[0]
            return {"refused": f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}"}, []
        self._is_nudged = True
        with self._host.session() as session:
            session.set_screen(**request.model_dump(exclude={"commands"}))
            self._host.sync_world(session)
            results = [self._result(session, command, data) for command in request.commands]
            # Other pages are nudged about these commands, and this one only about later changes.
            self._host.runner.notify_listeners()
            self._is_nudged = False
            is_synced, scene = self._host.sync_world(session), self._scenes.scene()
            wait = _seconds_to_wait(session) if is_synced else _POLL_SECONDS
        blocks: list[bytes] = []
        encoded = encoded_scene(scene, blocks, has_cells=scene.cells is not self._sent_cells)
        self._sent_cells = scene.cells
        reply: Reply = {"results": results, "next_in": wait, "download": None, **encoded}
        if self._downloads:
            name, content, note = self._downloads.pop(0)
            reply["download"] = {"name": name, "note": note, "block": len(blocks)}
            blocks.append(content)
        if self._downloads:  # A reply takes only one.
            reply["next_in"] = 0
        return reply, blocks

    def send_cells_again(self) -> None:
        """Note that the page has been sent other cells in some other way."""
        self._sent_cells = None

    def close(self) -> None:
        """Forget the page, and end its stroke, which would otherwise keep the world paused."""
        self._host.program_listeners.remove(self.nudge)
        with self._host.session() as session:
            commands.do(session, "leave")

    def _result(self, session: Session, command: Command, data: bytes) -> Result:
        arguments = dict(command.model_extra or {})
        if command.has_data:
            arguments["data"] = data
        try:
            if command.do in HOST_COMMANDS:
                value = commands.call_checked(HOST_COMMANDS[command.do], self._host, arguments)
            else:
                value = commands.do(session, command.do, **arguments)
        except LifeError as error:
            return {"error": str(error)}
        except MemoryError:
            return {"error": OUT_OF_MEMORY}
        if isinstance(value, Task):
            self._host.start(value, self._on_task_result)
            return {"value": None}
        return {"value": value}

    def _on_task_result(self, result: object) -> None:
        if isinstance(result, Download):
            self._deliver(result)


def _seconds_to_wait(session: Session) -> float | None:
    """When a page that nudges do not reach should ask again. None is never."""
    player = session.player
    if player.is_busy:
        due = player.pace.seconds_until_due() if player.is_running else 0
        return due + 0.002 if due else 0.015
    is_working = session.tasks or (session.mode == "age" and session.current.view.past is None)
    return _POLL_SECONDS if is_working else None
