"""Real files, against the results that Golly gave for them."""

import csv
import json
import warnings
import zipfile

import numpy as np
import pytest
from support import at_origin

import lifegame as lg

LARGEST_DENSE_AREA = 2 * 10**9


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def measures(world):
    return world.population, *world.bounds.size


@pytest.mark.slow
def test_lifewiki(corpus, tmp_path):
    with zipfile.ZipFile(corpus / "lifewiki.zip") as archive:
        archive.extractall(tmp_path)
    wrong, checked = [], 0
    for row in table(corpus / "lifewiki.tsv"):
        start, end = (
            tuple(
                int(row[f"{measure}_{generation}"]) for measure in ("population", "width", "height")
            )
            for generation in (0, 64)
        )
        pattern = lg.load(tmp_path / row["file"])
        right = measures(pattern) == start
        right &= (pattern.rule or lg.Rule("Life")) == lg.Pattern().replace(rule=row["rule"]).rule
        for engine in ["auto", "dense"] if pattern.bounds.area <= LARGEST_DENSE_AREA else ["auto"]:
            right &= measures(lg.World(pattern, engine=engine).advance(64)) == end
        wrong += [] if right else [row["file"]]
        checked += 1
    assert wrong == []
    assert checked == 4113


def checked_cases(path, engine, cases_for_engine):
    """How many of the cases the engine can run. It must get Golly's cells in each of them."""
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    checked = 0
    for case in cases[cases_for_engine]:
        try:
            world = lg.World(lg.parse(case["start"]), engine=engine).advance(case["generations"])
        except lg.EngineError:
            continue
        assert at_origin(world.snapshot()) == at_origin(lg.parse(case["end"])), case["start"]
        checked += 1
    return checked


# Dense takes every case. Compiling is most of the time, so the others share them out.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "share", "count"),
    [
        ("dense", np.s_[:], 208),
        ("reference", np.s_[::7], 30),
        ("tiled", np.s_[::2], 30),
        ("hashlife", np.s_[1::2], 30),
    ],
)
def test_random_rules(corpus, engine, share, count):
    assert checked_cases(corpus / "rules.jsonl", engine, share) == count


@pytest.mark.parametrize(
    ("engine", "share", "count"),
    [
        ("dense", np.s_[:], 203),
        pytest.param("reference", np.s_[:], 203, marks=pytest.mark.slow),
        pytest.param("tiled", np.s_[1::2], 61, marks=pytest.mark.slow),
        pytest.param("hashlife", np.s_[::2], 21, marks=pytest.mark.slow),
    ],
)
def test_the_families_of_current_golly_and_lifeviewer(corpus, engine, share, count):
    assert checked_cases(corpus / "more-rules.jsonl", engine, share) == count


def test_files_as_people_save_paste_or_break_them(corpus):
    rows = table(corpus / "inputs" / "expected.tsv")
    assert len(rows) == 31
    for row in rows:
        path = corpus / "inputs" / row["file"]
        if row["outcome"] == "refused":
            with pytest.raises(lg.LifeError, match=row["file"]):
                lg.load(path)
            continue
        world = lg.World(lg.load(path))
        expected = row["rule"], *(int(row[name]) for name in ("population", "width", "height"))
        assert (str(world.rule), *measures(world)) == expected, row["file"]


def test_files_as_students_programs_write_them(corpus):
    rows = table(corpus / "typed-inputs" / "expected.tsv")
    assert len(rows) == 24
    for row in rows:
        path = corpus / "typed-inputs" / row["file"]
        with warnings.catch_warnings(record=True, action="always") as notes:
            try:
                world = lg.World(lg.load(path))
                found = "noted" if notes else "reads", str(world.rule), str(world.population)
            except lg.FormatError as error:
                found = "refused" if row["file"] in str(error) else error
        outcome, cells = row["outcome"], (row["rule"], row["population"])
        right = {"refused": ["refused"], "either": ["refused", ("reads", *cells)]}
        assert found in right.get(outcome, [(outcome, *cells)]), row["file"]


def lifewiki_file(corpus, name):
    with zipfile.ZipFile(corpus / "lifewiki.zip") as archive:
        return lg.parse(archive.read(name))


def test_statistics(corpus):
    rows = table(corpus / "statistics.tsv")
    assert len(rows) == 60
    for row in rows:
        figures = lg.identify(lifewiki_file(corpus, row["file"])).statistics
        exact = figures.to_dict() | {"heat_min": figures.min_heat, "heat_max": figures.max_heat}
        exact |= {"box_width": figures.width, "box_height": figures.height}
        shown = {name.replace(" ", "_"): text for name, text in figures.in_words()}
        found = {name: "" if value is None else str(value) for name, value in exact.items()}
        found |= {name: shown.get(name, "") for name in ("volatility", "strict_volatility")}
        found["heat_mean"] = shown["heat"].partition(", ")[0].replace(",", "")
        compared = row.keys() - {"file", "kind", "temperature", "rotor_temperature"}
        assert {name: found[name] for name in compared} == {name: row[name] for name in compared}


def test_the_parts_of_a_metapixel(corpus):
    field = lifewiki_file(corpus, "otcametapixeloff.rle")
    assert [len(lg.find(field, lg.pattern(name))) for name in ("eater", "block")] == [340, 869]
