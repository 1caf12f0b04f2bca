"""The page and its WebSocket, served on the loopback address to whoever has the token.

The token is the first part of every path, so the page's own relative addresses carry it and no
cookie is needed: a cookie would go to every other port of this machine too.
"""

import asyncio
import json
import secrets
import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from lifegame.app.hosting.host import Host
from lifegame.app.session.downloads import Download
from lifegame.app.web.protocol import PageProtocol
from lifegame.errors import LifeError
from lifegame.util.static import static_files

MAX_MESSAGE_BYTES = (1 << 27) + (1 << 20)
MAX_HEADER_BYTES = 1 << 20
_POLICY_VIOLATION = 1008
# The system's own table is not used, since on Windows it can label scripts as plain text.
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


class Server:
    """Serves one host's page. It runs in a thread of its own inside a `with` block."""

    def __init__(self, host: Host, port: int = 0) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise LifeError(f"cannot use the port {port}: {error}") from None
        # Without this, a small frame waits 40 ms for the nudge before it to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._host, self._files = host, static_files()
        self._port: int = self._socket.getsockname()[1]
        self._token, self._tickets = secrets.token_urlsafe(24), set[str]()
        self.deliver: Callable[[Download], None] | None = None
        """If it is set, it takes the files that the user saves, in place of the page."""
        self._routes = Starlette(
            routes=[
                WebSocketRoute("/{token}/socket", self._serve_socket),
                Route("/{token}/", self._file),
                Route("/{token}/{name}", self._file),
            ]
        )
        settings = uvicorn.Config(
            self._guard,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            log_level="critical",
            proxy_headers=False,
            ws="websockets-sansio",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=None,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), name="lifegame-server", daemon=True
        )

    @property
    def address(self) -> str:
        """The page's address, with the token."""
        return f"http://127.0.0.1:{self._port}/{self._token}/"

    def ticket(self) -> str:
        """An address that works only once, for a browser's command line, which others can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://127.0.0.1:{self._port}/{ticket}/"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()

    async def _guard(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, given = Headers(scope=scope), f"{scope['path']}/".split("/")[1]
        # Checking the Host header keeps out a site that points its own name at this machine.
        is_ours = headers.get("host") in (f"127.0.0.1:{self._port}", f"localhost:{self._port}")
        own_origin = f"http://{headers.get('host')}"
        is_ours &= (
            headers.get("origin", own_origin if scope["type"] == "http" else "") == own_origin
        )
        if is_ours and secrets.compare_digest(given.encode(), self._token.encode()):
            await self._routes(scope, receive, send)
        elif scope["type"] != "http":
            await WebSocket(scope, receive, send).close(_POLICY_VIOLATION)
        elif is_ours and given in self._tickets:
            self._tickets.remove(given)
            await RedirectResponse(self.address)(scope, receive, send)
        else:
            refusal = PlainTextResponse("Open the whole address that lifegame printed.", 403)
            await refusal(scope, receive, send)

    async def _file(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._files:
            return PlainTextResponse("There is no such file.", 404)
        sources = f"default-src 'self'; img-src 'self' data:; connect-src 'self' ws://{request.url.netloc}"
        headers = {
            "Content-Security-Policy": f"{sources}; frame-ancestors 'none'; base-uri 'none'",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
        return Response(self._files[name], 200, headers, _MEDIA_TYPES[name.rpartition(".")[2]])

    async def _serve_socket(self, websocket: WebSocket) -> None:
        await websocket.accept()
        loop, is_stale = asyncio.get_running_loop(), asyncio.Event()

        def nudge() -> None:
            loop.call_soon_threadsafe(is_stale.set)

        async def pass_on_nudges() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                while await is_stale.wait():
                    is_stale.clear()
                    await websocket.send_text("nudge")

        protocol = PageProtocol(self._host, nudge, self.deliver)
        stop_listening = self._host.runner.listen(protocol.nudge)
        nudging = asyncio.create_task(pass_on_nudges())
        try:
            with suppress(WebSocketDisconnect):
                while request := _unpacked((await websocket.receive()).get("bytes")):
                    await websocket.send_bytes(packed(*protocol.answer(*request)))
                with suppress(RuntimeError):  # The page has gone already.
                    await websocket.close(_POLICY_VIOLATION)
        finally:
            nudging.cancel()
            stop_listening()
            protocol.close()


def packed(header: Mapping[str, object], blocks: list[bytes]) -> bytes:
    """One binary message: the JSON's length in four bytes, the JSON, and then the blocks.

    The JSON's `sizes` gives the length of each block.
    """
    text = json.dumps({**header, "sizes": list(map(len, blocks))}, separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(4, "little"), text, *blocks])


def _unpacked(message: bytes | None) -> tuple[Any, bytes] | None:
    """A request's JSON and its one block of bytes, or None if the message is malformed."""
    if not message or (length := int.from_bytes(message[:4], "little")) > MAX_HEADER_BYTES:
        return None
    try:
        return json.loads(message[4 : 4 + length]), message[4 + length :]
    except (ValueError, RecursionError):
        return None
