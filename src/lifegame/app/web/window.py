"""A native window on the server's page.

The window has a process of its own. Its toolkit insists on the main thread, and ends the whole
process when a system library is missing; this way the app can go on in a browser instead. The two
talk in lines of JSON: first the address, then the name of each file that the user wants to save.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifegame.errors import LifeError

_CLOSING_SECONDS = 2
_SIZE, _SMALLEST = (1200, 800), (360, 480)


class Window:
    """An open window. `on_close` is called when it closes.

    The constructor raises a LifeError that says why, if no window can be opened.
    """

    def __init__(self, address: str, on_close: Callable[[], None]) -> None:
        self._asking = threading.Lock()
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
            if self._ask(address) is None:
                self.close()
                log.seek(0)
                lines = [line.strip() for line in log if line.strip()] or ["it ended at once"]
                raise LifeError(f"no window could be opened ({lines[-1][:200]})")

        def watch() -> None:
            self._process.wait()
            on_close()

        threading.Thread(target=watch, name="lifegame-window", daemon=True).start()

    def ask_path(self, name: str) -> Path | None:
        """Ask where to save a file, in the system's own dialog. None if the user cancels."""
        chosen = self._ask(name)
        return Path(chosen) if chosen else None

    def close(self) -> None:
        """Close the window. It is asked before it is killed, so that it removes temporary files."""
        assert self._process.stdin
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(_CLOSING_SECONDS)
        self._process.kill()
        with suppress(OSError), self._process:
            pass

    def _ask(self, question: str) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        with self._asking, suppress(OSError, ValueError):
            print(json.dumps(question), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())


def _path_to_save(window: Any, name: str) -> str:
    import webview

    chosen = window.create_file_dialog(webview.FileDialog.SAVE, str(Path.cwd()), save_filename=name)
    path: str = (chosen if isinstance(chosen, str) else chosen and chosen[0]) or ""
    # Of all the toolkits, only GTK's dialog does not ask before replacing a file.
    if path and Path(path).exists() and "gtk" in str(webview.renderer):
        return path if window.create_confirmation_dialog("Replace?", f"Replace {path}?") else ""
    return path


def _main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Toolkits print, and that must not be taken for an answer.
    import webview

    address = json.loads(sys.stdin.readline())
    window = webview.create_window(
        "lifegame", address, width=_SIZE[0], height=_SIZE[1], min_size=_SMALLEST, text_select=True
    )
    assert window

    def answer() -> None:
        window.events.shown.wait()
        if webview.renderer == "mshtml":  # Internet Explorer's engine, which cannot run the page.
            print("Windows lacks WebView2", file=sys.stderr, flush=True)
            os._exit(1)
        print("true", file=answers, flush=True)
        for line in sys.stdin:
            print(json.dumps(_path_to_save(window, json.loads(line))), file=answers, flush=True)
        window.destroy()  # The app has ended.

    threading.Thread(target=answer, daemon=True).start()
    webview.start()
    os._exit(0)


if __name__ == "__main__":
    _main()
