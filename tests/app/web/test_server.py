"""The server's guards, tried on a server that each test starts on the loopback address."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from support import GLIDER
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import lifegame as lg
from lifegame.app.hosting.host import Host
from lifegame.app.web import server as server_module
from lifegame.app.web.server import Server, packed

SCREEN = {"width": 300, "height": 200, "density": 1, "is_dark": True, "commands": []}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(server_module, "MAX_MESSAGE_BYTES", 2_000_000)
    with Host(lg.World(GLIDER)) as host, Server(host) as server:
        yield server


def get(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def socket_of(server, path=None, **settings):
    _, netloc, own, *_ = urlsplit(server.address)
    settings = {"origin": f"http://{netloc}", "proxy": None} | settings
    return connect(f"ws://{netloc}{path or own}socket", **settings)


def ask(socket, **request):
    socket.send(packed(SCREEN | request, []))
    while isinstance(reply := socket.recv(), str):
        pass
    return json.loads(reply[4 : 4 + int.from_bytes(reply[:4], "little")])


def test_it_listens_on_loopback_only(server):
    port = urlsplit(server.address).port
    listening = [each for each in psutil.Process().net_connections() if each.laddr.port == port]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_every_file_needs_the_token_our_host_and_our_origin(server):
    own = urlsplit(server.address).path
    assert len(own) > 30
    assert get(server, own).status == get(server, f"{own}app.js").status == 200
    assert "default-src 'self'" in get(server, own).getheader("content-security-policy")
    for path in ("/", "/app.js", f"{own[:-2]}/", "/%C3%A9/"):
        assert get(server, path).status == 403
    assert get(server, own, Host="elsewhere.invalid").status == 403
    assert get(server, own, Origin="http://elsewhere.invalid").status == 403
    for name in ("../server.py", "..%2Fserver.py", "types.d.ts"):
        assert get(server, own + name).status == 404


def test_a_ticket_works_once(server):
    path = urlsplit(server.ticket()).path
    assert get(server, path).getheader("location") == server.address
    assert get(server, path).status == 403


@pytest.mark.parametrize(
    "settings", [{"path": "/guess/"}, {"origin": None}, {"origin": "http://127.0.0.1:1"}]
)
def test_the_socket_needs_the_token_and_our_origin(server, settings):
    with pytest.raises(InvalidStatus, match="403"), socket_of(server, **settings):
        pass


@pytest.mark.parametrize(
    "request_",
    [{"width": 10**6}, {"height": 0}, {"density": -1}, {"commands": [{"do": "step"}] * 999}],
)
def test_a_request_past_a_limit_is_refused(server, request_):
    with socket_of(server) as socket:
        assert next(iter(request_)) in ask(socket, **request_)["refused"]
        assert ask(socket)["status"]["generation"] == "0"


def test_the_largest_screen_gets_a_bounded_picture(server):
    with socket_of(server, max_size=None) as socket:
        far = [{"do": "zoom", "levels": -9}, {"do": "appearance", "mode": "age"}]
        assert ask(socket, width=16384, height=16384, commands=far)["lattice"]["square"] == 4


@pytest.mark.parametrize(
    "message", ["text", b"", b"\x03\0\0\0{{{", b"\xff" * 9, bytes(2_000_001)], ids=len
)
def test_nonsense_ends_only_its_own_connection(server, message):
    def talk():
        with socket_of(server) as socket:
            socket.send(message)
            socket.recv()

    with pytest.raises(ConnectionClosed):
        talk()
    with socket_of(server) as socket:
        assert ask(socket)["status"]["population"] == "5"


def test_earlier_work_is_chosen_from_the_list_and_never_by_path(server, tmp_path):
    lg.save(lg.pattern("pulsar"), tmp_path / "private.rle")
    with socket_of(server) as socket:
        reply = ask(socket, commands=[{"do": "restore", "key": str(tmp_path / "private.rle")}])
    assert reply["results"] == [{"error": "that work is no longer there"}]


def test_two_pages_share_one_world(server):
    with socket_of(server) as first, socket_of(server) as second:
        ask(first)
        ask(second, commands=[{"do": "clear"}])
        assert first.recv() == "nudge"
        assert ask(first)["status"]["population"] == "0"
