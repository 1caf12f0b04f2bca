"""Opening the app wherever the user is: in a notebook, a window or a browser tab."""

import os
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from typing import Literal, get_args

from numpy.typing import ArrayLike

from lifegame.app.hosting.host import Host
from lifegame.app.session.downloads import Download
from lifegame.app.web.server import Server
from lifegame.app.web.window import Window
from lifegame.errors import LifeError, quoted
from lifegame.patterns import Pattern
from lifegame.util.extras import import_extra
from lifegame.util.interrupts import termination_as_interrupt
from lifegame.worlds.world import World

Place = Literal["auto", "notebook", "window", "browser", "address"]
_PLACES = get_args(Place)


def show(subject: World | Pattern | ArrayLike | None = None, *, where: Place = "auto") -> None:
    """Open the app, to draw, run and explore a world.

    `subject` is a World, a Pattern or an array of states; without it, the app opens on a welcome
    pattern. A World is shared: the app shows what the program does to it, and the program sees what
    is drawn or run in the app.

    `where` is one of:

        "auto"      a widget in a notebook; elsewhere a window if possible, or else a browser tab
        "notebook"  a widget, which needs the `notebook` extra
        "window"    a window, which needs the `window` extra
        "browser"   a browser tab
        "address"   nothing is opened, and the page's address is only printed

    In a notebook the call returns at once. Elsewhere it returns when the app ends.
    """
    place = chosen_place(where)
    world = subject if isinstance(subject, World) or subject is None else World(subject)
    if place == "notebook" and world:
        from lifegame.app.web.widget import widget_of

        if widget := widget_of(world):
            _display(widget)
            return
    launch(Host(world, is_shared=world is subject), place)


def chosen_place(where: Place) -> Place:
    """Check `where`, and turn "auto" into "notebook" if this is running in one.

    It raises a LifeError if the place needs an extra that is not installed.
    """
    if where not in _PLACES:
        raise LifeError(f"unknown place {quoted(where)}: use one of {', '.join(_PLACES)}")
    if where == "notebook" or (where == "auto" and _is_in_notebook()):
        import_extra("anywidget", "notebook", "the app in a notebook")
        return "notebook"
    if where == "window" and not find_spec("webview"):
        import_extra("webview", "window", "a window")
    return where


def launch(host: Host, place: Place, port: int = 0) -> None:
    """Open a front end on the host, and close the host when the app ends.

    In a notebook it returns at once. Elsewhere it serves the page on `port`, or with 0 on a free
    one, and returns when the app ends.
    """
    if place == "notebook":
        from lifegame.app.web.widget import Widget, widget_of

        if host.shared_world and (earlier := widget_of(host.shared_world)):
            earlier.close()  # Two apps would each go on stepping the one world.
        _display(Widget(host))
        return
    with (
        termination_as_interrupt(),
        suppress(KeyboardInterrupt),
        host,
        Server(host, port) as server,
        ExitStack() as stack,
    ):
        print(f"lifegame is at {server.address} (Ctrl-C ends it)", flush=True)
        window = _window(server, host, place)
        if window:
            stack.callback(window.close)
        elif place != "address" and (_has_screen() or "BROWSER" in os.environ):
            # A browser that was not yet running may not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(server.ticket(),), daemon=True).start()
        # On Windows, Ctrl-C cannot interrupt an endless wait.
        while not host.ended.wait(0.5 if os.name == "nt" else None):
            pass


def _display(widget: object) -> None:
    from IPython.display import display

    display(widget)  # type: ignore[no-untyped-call]


def _window(server: Server, host: Host, place: Place) -> Window | None:
    """Open a window, or return None if the page is not to have one."""
    if not (place == "window" or (place == "auto" and find_spec("webview") and _has_screen())):
        return None

    def deliver(download: Download) -> None:
        if path := window.ask_path(download.name):
            host.save_download(download, path)

    server.deliver = deliver
    try:
        window = Window(server.address, host.ended.set)
    except LifeError as error:
        server.deliver = None
        if place == "window":
            raise
        print(f"lifegame: {error}, so it opens in a browser", file=sys.stderr)
        return None
    return window


def _has_screen() -> bool:
    """Whether there is a display. Without one, `webbrowser` would start a text browser."""
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display or sys.platform in ("win32", "darwin")


def _is_in_notebook() -> bool:
    """Whether a widget can be shown. Spyder's console has a kernel too, but no widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and "spyder" not in type(shell).__module__
