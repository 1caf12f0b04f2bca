import os

import pytest
from support import GLIDER

import lifegame as lg
from lifegame.formats import run_writer


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "glider.cells"  # The name does not decide.
    path.write_bytes("#O Ren\u00e9\r\nx = 3, y = 3\r\nbo$2bo$3o!".encode(encoding))
    pattern = lg.load(path)
    assert pattern == GLIDER
    assert pattern.author == ("Ren\ufffd" if encoding == "latin-1" else "Ren\u00e9")


def test_errors_name_the_file_and_line(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 3, y = 1\no?o!")
    with pytest.raises(lg.FormatError, match=r"bad\.rle, line 2: "):
        lg.load(tmp_path / "bad.rle")
    for path in (tmp_path / "absent.rle", tmp_path):
        with pytest.raises(lg.FileError, match="cannot read"):
            lg.load(path)


def test_an_interrupted_save_leaves_the_older_file_and_no_other(tmp_path, monkeypatch):
    def interrupted(*_):
        yield "bo$"
        raise KeyboardInterrupt

    path = tmp_path / "out.rle"
    path.write_text("older")
    monkeypatch.setattr(run_writer, "encode", interrupted)
    with pytest.raises(KeyboardInterrupt):
        lg.save(GLIDER, path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.rle", "older")]


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_saving_goes_through_a_link_and_keeps_the_mode(tmp_path):
    real, link = tmp_path / "real.rle", tmp_path / "link.rle"
    real.touch(0o600)
    link.symlink_to(real)
    lg.save(GLIDER, link)
    assert link.is_symlink()
    assert (lg.load(real), real.stat().st_mode & 0o777) == (GLIDER, 0o600)


@pytest.mark.skipif(os.name == "nt", reason="owners and groups are POSIX's")
def test_saving_keeps_the_owner_and_the_group(tmp_path):
    (path := tmp_path / "theirs.rle").touch()
    is_root, own = os.geteuid() == 0, path.stat()
    owner, group = (
        (1234, 5678) if is_root else (own.st_uid, max(os.getgroups(), default=own.st_gid))
    )
    os.chown(path, owner, group)
    lg.save(GLIDER, path)
    assert (lg.load(path), path.stat().st_uid, path.stat().st_gid) == (GLIDER, owner, group)


def test_a_dropped_rule_or_board_is_mentioned(tmp_path):
    with pytest.warns(lg.LifeWarning, match="the rule B36/S23 or the board torus:5x5"):
        lg.save(GLIDER.replace(rule="B36/S23:T5,5"), tmp_path / "glider.cells")


@pytest.mark.parametrize(("name", "message"), [("a.doc", r"\.rle"), ("no/a.rle", "no folder")])
def test_wrong_destinations(tmp_path, name, message):
    with pytest.raises(lg.LifeError, match=message):
        lg.save(GLIDER, tmp_path / name)


def test_a_rename_that_is_refused_for_a_moment_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")], type(tmp_path).replace

    def grudging(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(type(tmp_path), "replace", grudging)
    lg.save(lg.pattern("glider"), tmp_path / "a.rle")
    assert (refusals, lg.load(tmp_path / "a.rle").population) == ([], 5)


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.rle.gz"])
@pytest.mark.parametrize("order", ["synchronous", "in-place", "random"])
def test_a_saved_world_goes_on_in_its_own_order(tmp_path, name, order):
    soup = lg.Pattern.random(20, 15, seed=1).replace(comments="mine")
    world = lg.World(soup, board="torus", order=order).advance(3)
    lg.save(world.snapshot(), tmp_path / name)
    back = lg.load(tmp_path / name)
    assert (back.order, back.comments) == (order, ("mine",))
    assert lg.World(back).advance(9).snapshot() == world.advance(9).snapshot()


def test_an_order_can_be_replaced_and_goes_with_a_finite_board(tmp_path):
    pattern = GLIDER.replace(board="box:9x9", order="random", seed=7)
    assert lg.World(pattern, order="random").snapshot().seed == 7
    assert lg.World(pattern, seed=8).snapshot().seed == 8
    assert lg.World(pattern, order="synchronous").order == "synchronous"
    assert lg.World(pattern | GLIDER.shift(4, 4), board="torus:12x12").order == "random"
    assert lg.World(pattern, board="plane").order == "synchronous"
    with pytest.warns(lg.LifeWarning, match="the random order"):
        lg.save(pattern, tmp_path / "glider.csv")
