"""One page's talk with a host, whatever carries it.

The page sends a request, which holds its size and any commands, and gets one reply, which holds
their results and the scene. It has one request under way at a time, so it is never sent more than
it can draw. The only thing that it is sent unasked is a nudge: there is a newer scene to ask for.
"""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lifegame.app.hosting import restoring
from lifegame.app.hosting.host import Host
from lifegame.app.session import commands
from lifegame.app.session.commands import MAX_SCREEN_SIDE
from lifegame.app.session.downloads import Download
from lifegame.app.session.scene import Layer, Scene, SceneBuilder
from lifegame.app.session.session import Session
from lifegame.app.session.tasks import Task
from lifegame.app.web import catalog
from lifegame.errors import LifeError
from lifegame.util.memory import OUT_OF_MEMORY

_POLL_SECONDS = 0.25
_Side = Annotated[int, Field(ge=1, le=MAX_SCREEN_SIDE)]


class Command(BaseModel):
    model_config = ConfigDict(extra="allow")
    do: str
    has_data: bool = False
    """The request's bytes are this command's `data`."""


class Request(BaseModel):
    width: _Side
    height: _Side
    density: Annotated[float, Field(gt=0, le=16)]
    is_dark: bool
    margins: tuple[_Side, _Side] = (0, 0)
    commands: Annotated[list[Command], Field(max_length=256)]


class PageProtocol:
    """`deliver` takes what the user saves. Without it, that goes to the page."""

    def __init__(
        self,
        host: Host,
        nudge: Callable[[], None],
        deliver: Callable[[Download], None] | None = None,
    ) -> None:
        self._host, self._nudge, self._is_nudged = host, nudge, True
        self._downloads: list[Download] = []
        self._deliver = deliver or self._downloads.append
        self._sent: Layer | None = None
        with host.session() as session:
            self._scenes = SceneBuilder(session)
            session.finder = session.finder._replace(hint="open its .rule file, first or with it")
        host.program_listeners.append(self.nudge)

    def nudge(self) -> None:
        if not self._is_nudged:
            self._is_nudged = True
            self._nudge()

    def answer(self, message: Any, data: bytes) -> tuple[dict[str, Any], list[bytes]]:
        """The reply, and the blocks of bytes that it refers to by their index."""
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
            # Others hear of the commands now; this page need hear only of what comes after.
            self._host.runner.tell()
            self._is_nudged = False
            is_shared, scene = self._host.sync_world(session), self._scenes.scene()
            wait = _seconds_to_wait(session) if is_shared else _POLL_SECONDS
        blocks: list[bytes] = []
        reply = {"results": results, "next_in": wait, **self._encoded(scene, blocks)}
        if self._downloads:
            name, content, note = self._downloads.pop(0)
            reply["download"] = {"name": name, "note": note, "block": len(blocks)}
            blocks.append(content)
        return reply, blocks

    def close(self) -> None:
        """A page that goes in the middle of a stroke must not leave time standing still."""
        self._host.program_listeners.remove(self.nudge)
        with self._host.session() as session:
            commands.do(session, "leave")

    def _result(self, session: Session, command: Command, data: bytes) -> dict[str, Any]:
        arguments = {**(command.model_extra or {}), **({"data": data} if command.has_data else {})}
        try:
            value = self._do(session, command.do, arguments)
        except LifeError as error:
            return {"error": str(error)}
        except MemoryError:
            return {"error": OUT_OF_MEMORY}
        if isinstance(value, Task):
            self._host.start(value, self._take)
            return {"value": None}
        return {"value": value}

    def _take(self, result: object) -> None:
        if isinstance(result, Download):
            self._deliver(result)

    def _do(self, session: Session, name: str, arguments: dict[str, Any]) -> Any:
        match name:
            case "choices":
                return catalog.choices()
            case "patterns":
                return catalog.patterns()
            case "earlier_work":
                try:
                    return catalog.earlier_work(**arguments)
                except ValidationError:
                    raise LifeError("earlier_work takes a first and a count") from None
            case "restore":
                for each in restoring.earlier_work():
                    if each.key == arguments.get("key"):
                        return restoring.restore(each, session)
                raise LifeError("that work is no longer there")
            case "quit":
                return self._host.ended.set()
        return commands.do(session, name, **arguments)

    def _encoded(self, scene: Scene, blocks: list[bytes]) -> dict[str, Any]:
        def layer(each: Layer) -> dict[str, Any]:
            blocks.append(each.codes.tobytes())
            (rows, columns), palette = each.codes.shape, each.palette.tobytes().hex()
            shape = {"rows": rows, "columns": columns, "corner": each.corner}
            return {**shape, "palette": palette, "block": len(blocks) - 1}

        viewport, scheme, is_new = scene.viewport, scene.scheme, scene.cells is not self._sent
        self._sent = scene.cells
        colours = {
            name: getattr(scheme, name).tobytes().hex() for name in ("ground", "ink", "lines")
        }
        lattice = {
            "square": viewport.square,
            "dot": viewport.dot,
            "lean": float(viewport.lean),
            "row_height": float(viewport.row_height),
            "origin": viewport.pixel_of(viewport.area.x, viewport.area.y),
            "is_far": bool(viewport.zoom),
        }
        return {
            "size": (viewport.width, viewport.height),
            "lattice": lattice,
            "colours": colours,
            "board": scene.board,
            "cells": layer(scene.cells) if is_new else None,
            "stamp": scene.stamp and layer(scene.stamp),
            "marks": [mark._asdict() for mark in scene.marks],
            "labels": scene.labels,
            "status": scene.status,
        }


def _seconds_to_wait(session: Session) -> float | None:
    """When to ask again, for a page that nudges do not reach. None is never."""
    player = session.player
    if player.is_busy:
        due = player.pace.seconds_until_due() if player.is_running else 0
        return due + 0.002 if due else 0.015
    return _POLL_SECONDS if session.task else None
