import csv
import json
import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image
from session_driver import until

import lifegame as lg
from lifegame.search import batches
from lifegame.search.census import shape_table, worker
from lifegame.search.census.running import settings_of
from lifegame.search.symmetries import SYMMETRIES

CATAGOLUE = {
    "xs4_33": 30.887,
    "xp2_7": 28.685,
    "xs6_696": 16.368,
    "xq4_153": 8.791,
    "xs7_2596": 4.829,
    "xs5_253": 4.457,
    "xs6_356": 3.076,
    "xs4_252": 0.972,
    "xs8_6996": 0.946,
    "xs7_25ac": 0.313,
}
SOUPS = 6000
VERSION_1 = """{"format":"lifegame census", "version":1, "rule":"B3/S23", "rule_file":"", "seed":4,
"size":16, "symmetry":"C1", "generations":30000, "soups":2,
"objects":{"xp2_7":[12,0], "xq4_153":[3,0], "xs4_33":[19,0], "xs5_253":[5,0],
"xs6_356":[2,0], "xs6_696":[4,0], "xs7_2596":[1,0]}, "longest":[[0,1260],[1,300]],
"unsettled":{}}"""


@pytest.fixture(scope="module")
def alone():
    return lg.census(SOUPS, 7, workers=1)


@pytest.mark.slow
def test_the_shares_are_catagolues():
    objects = lg.census(100_000, seed=2).objects
    total = sum(objects.values())
    assert total / 100_000 == pytest.approx(21.8, abs=0.3)
    for code, percent in CATAGOLUE.items():
        share = percent / 100
        error = (2.3 * share * (1 - share) / total) ** 0.5  # Objects come in families.
        assert objects[code] / total == pytest.approx(share, abs=4 * error), code


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "Life"},
        {"rule": "Life", "symmetry": "D8_1", "size": 8},
        {"rule": "Life", "size": 40, "symmetry": "C1"},
        {"rule": "Morley"},
        {"rule": "tlife"},
        {"rule": "Day & Night"},
        {"rule": "B2/S34H"},
        {"rule": "B2-a/S12", "size": 9},
        {"rule": "B0123478/S01234678"},
        {"rule": "B017/S1", "size": 6},
        {"rule": "rule 251", "size": 4},
    ],
    ids=str,
)
def test_the_fast_count_is_that_of_identifying_each_soup(settings):
    result = lg.census(4 if settings.get("size") == 40 else 20, 3, workers=1, **settings)
    found = {
        n: lg.identify(result.soup(n)) for n in range(result.soups) if n not in result.unsettled
    }
    assert len(found) > result.soups // 2
    assert result.objects == sum((Counter(each.objects) for each in found.values()), Counter())
    lifespans = sorted((each.lifespan for each in found.values()), reverse=True)
    assert list(result.longest.values()) == lifespans[:10]
    assert all(find.apgcode in found[find.soup].objects for find in result.finds)


def test_soups_are_the_same_for_ever_and_have_their_symmetry():
    assert lg.dumps(settings_of(None, 1, 4, "C1", 1).soup(5)).endswith("obo$2bo$o2bo$bo!\n")
    turns = {"C2": np.flip, "C4": np.rot90, "D2_+": np.flipud, "D2_x": np.transpose}
    turns |= {
        "D4": np.flip,
        "D4_+": np.fliplr,
        "D4_x": np.transpose,
        "D8": np.rot90,
        "D8_": np.fliplr,
    }
    for name in SYMMETRIES:
        (soup,) = settings_of(None, 1, 16, name.lower(), 1).arrays(range(1))
        for prefix, turn in turns.items():
            assert not name.startswith(prefix) or np.array_equal(turn(soup), soup), name
        assert 0.3 < soup.mean() < 0.7


@pytest.mark.slow
def test_soups_that_do_not_settle_are_listed():
    settings = settings_of(None, 1, 16, "C1", 30_000)
    assert (
        "a puffer of period 288"
        in worker.tally_of_soups(settings, range(58_920, 58_923)).unsettled[58_921]
    )
    hasty = lg.census(30, 1, generations=200, workers=1)
    late = {n for n in range(30) if lg.identify(hasty.soup(n)).lifespan > 200}
    assert (hasty.soups, hasty.unsettled.keys()) == (30, late)


@pytest.mark.parametrize("rule", ["Seeds", "Maze", "Replicator", "DryLife"])
def test_an_explosive_rule_is_reported(rule):
    with pytest.raises(lg.RuleError, match="is explosive"):
        lg.census(10**9, 1, rule)


@pytest.mark.slow
def test_forgetting_the_shapes_changes_nothing(alone, monkeypatch):
    monkeypatch.setattr(shape_table, "_MAX_SHAPES", 400)
    vars(worker._kept).clear()
    assert lg.census(SOUPS, 7, workers=1) == alone


@pytest.mark.slow
def test_workers_agree_even_when_one_is_killed(alone, monkeypatch):
    monkeypatch.setattr(batches, "_WORTH_A_POOL_SECONDS", 0)
    killed = []

    def kill_one(done):
        if done > 300 and not killed:
            children = [each.as_dict(["cmdline", "pid"]) for each in psutil.Process().children()]
            workers = [psutil.Process(c["pid"]) for c in children if "popen_loky" in str(c)]
            killed.append(workers[0].kill())

    assert lg.census(SOUPS, 7, workers=3, progress=kill_one) == alone
    assert killed


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_agrees_even_when_a_worker_is_killed(alone, command):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        victims = [psutil.Process(min(client.run(os.getpid).values()))]

        def kill_one(done):
            if done > 300 and victims:
                victims.pop().kill()

        assert lg.census(SOUPS, 7, scheduler=client, progress=kill_one) == alone
        assert not victims
        out = command(
            "census",
            "--soups",
            SOUPS,
            "--seed",
            7,
            "--json",
            "--scheduler",
            cluster.scheduler_address,
        )[1]
        assert json.loads(out) == alone.to_dict()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_a_scheduler_with_no_workers_says_that_it_waits(caplog):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=0, **settings) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor() as pool,
    ):
        waiting = pool.submit(lg.census, 40, 7, scheduler=client)
        until(lambda: "has no workers" in caplog.text)
        cluster.scale(1)
        assert waiting.result(60) == lg.census(40, 7)
    assert caplog.text.count("has no workers") == 1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_an_unreachable_scheduler(command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, err = command(
            "census", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert (status, "cannot reach the scheduler" in err) == (1, True)


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it sends signals")
def test_a_census_goes_on_after_ctrl_c_and_after_a_kill(data_folder):
    arguments = [sys.executable, "-m", "lifegame", "census", "--soups=70000", "--seed=7", "--json"]

    def counted():
        return max(
            (json.loads(p.read_text())["soups"] for p in data_folder.parent.glob("census/*.json")),
            default=0,
        )

    for ending in (signal.SIGINT, signal.SIGKILL):
        before, settings = (
            counted(),
            {"stderr": subprocess.PIPE, "text": True, "start_new_session": True},
        )
        with subprocess.Popen([*arguments, "--workers=1"], **settings) as process:
            until(lambda: counted() > before)  # noqa: B023
            os.killpg(process.pid, ending)
            assert "Traceback" not in process.communicate()[1]
    assert 0 < counted() < 70_000
    resumed = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "going on from" in resumed.stderr
    assert json.loads(resumed.stdout) == lg.census(70_000, 7).to_dict()
    assert counted() == 0


def test_a_checkpoint_grows_and_refuses_another_census(alone, tmp_path):
    path = tmp_path / "search.json"
    lg.census(500, 7, checkpoint=path)
    kept = path.read_bytes()
    for changes, message in [
        ({"seed": 8}, "another seed 7, not 8"),
        ({"rule": "HighLife"}, "another rule B3/S23"),
        ({"symmetry": "C2_4"}, "another symmetry"),
        ({"soups": 499}, "500 soups already"),
    ]:
        with pytest.raises(lg.LifeError, match=message):
            lg.census(**{"soups": 600, "seed": 7, "checkpoint": path} | changes)
    assert path.read_bytes() == kept
    assert lg.census(SOUPS, checkpoint=path, workers=1) == alone
    for content, message in [
        (kept[:-9], "damaged"),
        (kept.replace(b'"version":1', b'"version":2'), "later version"),
        (b"my notes", "not a census"),
    ]:
        path.write_bytes(content)
        with pytest.raises(lg.FormatError, match=message):
            lg.census(600, 7, checkpoint=path)
        assert path.read_bytes() == content


def test_a_checkpoint_of_version_1_opens(tmp_path):
    (path := tmp_path / "old.json").write_text(VERSION_1)
    assert lg.census(30, checkpoint=path) == lg.census(30, seed=4)


def test_a_checkpoint_opens_under_another_spelling_of_its_rule(tmp_path):
    (path := tmp_path / "old.json").write_text(VERSION_1.replace("B3/S23", "23/3"))
    assert "23/3" in path.read_text()
    assert lg.census(30, checkpoint=path) == lg.census(30, seed=4)


def test_the_table_the_files_and_a_soup(command):
    outputs = [word for name in ("a.csv", "a.json", "a.png") for word in ("-o", name)]
    status, out, _ = command("census", "--soups", 300, "--seed", 1, *outputs)
    facts = json.loads(Path("a.json").read_text())
    assert (status, facts["soups"]) == (0, 300)
    assert "block" in out.splitlines()[4]
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    assert {row["apgcode"]: int(row["count"]) for row in rows} == facts["objects"]
    rarest = rows[-1]
    soup = command("census", "--seed", 1, "--soup", rarest["soup"])[1]
    for source in (soup, rarest["soup_rle"]):
        assert rarest["apgcode"] in json.loads(command("identify", source, "--json")[1])["objects"]
    with Image.open("a.png") as sheet:
        assert sheet.width > 1000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--rule WireWorld", "two states or those of Generations"),
        ("--rule Bugs", "a rule of range 1"),
        ("--soups 0", "at least 1"),
        ("--soups 1e99", "past the limit"),
        ("--size 9999", "past the limit"),
        ("--symmetry D9", "unknown symmetry"),
        ("--workers 100000", "too many"),
        ("--soup 3", "--seed"),
        ("-o a.txt", ".json, .csv, .png"),
        ("-o a.json --checkpoint a.json", "both"),
        ("--checkpoint no/such.json", "no folder"),
    ],
)
def test_bad_input(command, arguments, message):
    status, out, err = command("census", *arguments.split())
    assert (status, out, message in err) == (1, "", True)
