"""Every figure that the library states, proved on the cells."""

import pytest
from support import at_origin

import lifegame as lg
from lifegame import library

ENTRIES = library.entries()


def of_kind(*kinds):
    chosen = [entry for entry in ENTRIES if entry.kind in kinds]
    assert chosen
    return pytest.mark.parametrize("entry", chosen, ids=lambda entry: entry.name)


def after(pattern, generations):
    return lg.World(pattern).advance(generations).snapshot()


def first_return(start, area, moves, period):
    """The first generation at which the cells in the area are back, moved in proportion."""
    world = lg.World(start, engine="dense" if start.bounds.area < 10**5 else "tiled")
    for generation in range(1, period + 1):
        (dx, rest_x), (dy, rest_y) = (divmod(cells * generation, period) for cells in moves)
        world.advance()
        if (
            not (rest_x or rest_y)
            and (world.to_numpy(area.shift(dx, dy)) == start.to_numpy(area)).all()
        ):
            return generation
    return None


def test_the_kinds_are_those_that_are_proved_below():
    proved = (
        "still life,oscillator,spaceship,gun,puffer,methuselah,growth,breeder,replicator,showpiece"
        ",reflector,conduit"
    )
    assert {entry.kind for entry in ENTRIES} == set(proved.split(","))
    assert len(ENTRIES) > 100
    for entry in ENTRIES:
        has_period = entry.kind in ("oscillator", "spaceship", "gun", "puffer")
        assert bool(entry.period) == has_period or entry.kind == "reflector"
        assert bool(entry.delay) == (entry.kind == "conduit")
        assert bool(entry.moves) == (entry.kind in ("spaceship", "puffer"))
        assert bool(entry.lifespan) == (entry.kind == "methuselah")


@pytest.mark.parametrize("name", ["eater", "eater 2", "eater 3", "eater 5"])
def test_an_eater_swallows_its_glider(name):
    eater, fed = lg.pattern(name), lg.pattern(name, with_input=True)
    assert (fed - eater).apgcode == "xq4_153"
    assert after(fed, 300) == eater


@of_kind("reflector")
def test_a_reflector_turns_its_glider_and_mends(entry):
    reflector, fed = entry.pattern(), entry.pattern(with_input=True)
    later = after(fed, 1200)
    (arriving,), (leaving,) = lg.objects(fed - reflector), lg.objects(later - reflector)
    assert reflector <= later
    assert arriving.name == leaving.name == "glider"
    turn = sum(a * b for a, b in zip(arriving.displacement, leaving.displacement, strict=True))
    assert turn == (0 if "90 degrees" in entry.description else -2)


@of_kind("conduit")
def test_a_conduit_carries_its_herschel_and_mends(entry):
    conduit, fed, herschel = entry.pattern(), entry.pattern(with_input=True), lg.pattern("Herschel")
    (arriving,), (leaving,) = lg.find(fed, herschel), lg.find(after(fed, entry.delay), herschel)
    rest = after(after(fed, entry.delay) - leaving, 400)
    assert conduit <= rest
    assert {each.name for each in lg.objects(rest - conduit)} == {"glider"}
    turns = [arriving.rotate(degrees) for degrees in (0, 90, 180, 270)]
    is_flipped = not any(at_origin(each) == at_origin(leaving) for each in turns)
    assert is_flipped == ("flip" in entry.description)


def test_credit_is_the_author_and_few_patterns_have_an_input():
    assert lg.pattern("Snark").author == "Mike Playle, 2013"
    with pytest.raises(lg.LifeError, match="has no input"):
        lg.pattern("glider", with_input=True)


@of_kind("still life", "oscillator", "spaceship", "reflector", "conduit")
def test_period_and_speed(entry):
    start, period, moves = entry.pattern(), entry.period or 1, entry.moves or (0, 0)
    assert after(start, period) == start.shift(*moves)
    assert first_return(start, start.bounds, moves, period) == period


@of_kind("gun")
def test_a_gun_repeats_where_it_stands_and_adds_gliders(entry):
    warm = after(entry.pattern(), 3 * entry.period)
    assert first_return(warm, entry.pattern().bounds, (0, 0), entry.period) == entry.period
    assert after(warm, entry.period).population - warm.population in (5, 10)


@pytest.mark.slow
@of_kind("puffer")
def test_a_puffers_front_repeats_as_it_moves(entry):
    turns, (dx, dy) = 8400 // entry.period, entry.moves
    warm = after(entry.pattern(), turns * entry.period)
    front = lg.Rect(turns * dx - 600, turns * dy - 600, 1200, 1200)
    assert warm.crop(*front)
    assert first_return(warm, front, entry.moves, entry.period) == entry.period
    assert after(warm, entry.period).population > warm.population


@of_kind("methuselah")
def test_lifespan(entry):
    def measures(pattern):
        """In ash with gliders, both of these repeat."""
        return pattern.population, (pattern ^ after(pattern, 60)).population

    world = lg.World(entry.pattern()).advance(entry.lifespan - 2)
    last, *settled = world.generations(5)
    assert measures(last) != measures(after(last, 1200))
    assert all(measures(each) == measures(after(each, 1200)) for each in settled)


@pytest.mark.slow
@of_kind("growth", "breeder")
def test_twice_the_time_gives_twice_or_four_times_the_cells(entry):
    ratio = after(entry.pattern(), 2**20).population / after(entry.pattern(), 2**19).population
    assert ratio == pytest.approx(2 if entry.kind == "growth" else 4, rel=0.05)


@of_kind("showpiece")
def test_a_showpiece_spreads(entry):
    start = entry.pattern()
    assert after(start, 255).population > 8 * start.population


def test_what_the_descriptions_promise():
    replicator, smile = lg.pattern("replicator"), lg.pattern("Fredkin's smile")
    assert after(replicator, 12) == replicator.shift(-2, -2) | replicator.shift(2, 2)
    assert after(smile, 8).population == 9 * smile.population
    assert not after(lg.pattern("diehard"), 130)
    assert after(lg.pattern("two-species seed"), 100).to_numpy().max() == 2


def test_lookup_ignores_case_spaces_and_hyphens():
    assert lg.pattern("GOSPER-glider_gun").name == "Gosper glider gun"
    assert lg.pattern("koks galaxy") == lg.pattern("Kok\u2019s Galaxy")
    names = [name for entry in ENTRIES for name in (entry.name, *entry.aliases)]
    assert len({library.key_of(name) for name in names}) == len(names)
    with pytest.raises(lg.LifeError, match="did you mean 'pulsar'"):
        lg.pattern("pulser")


def test_speeds_are_written_as_players_write_them():
    speeds = [
        library.speed(*each)
        for each in [((1, -1), 4), ((-2, 0), 4), ((0, 2), 7), ((1, 0), 1), ((1, 2), 6)]
    ]
    assert speeds == [
        "c/4 diagonal",
        "c/2 orthogonal",
        "2c/7 orthogonal",
        "c orthogonal",
        "(2,1)c/6",
    ]


@pytest.mark.slow
@of_kind("still life", "oscillator", "spaceship")
def test_an_object_is_known_by_its_name_in_any_phase(entry):
    found = lg.identify(after(entry.pattern(), 2).shift(-40, 7))
    assert (found.kind, found.period) == (entry.kind, entry.period or 1)
    assert library.common_names(str(found.rule))[found.apgcode or min(found.objects)] == entry.name


@pytest.mark.slow
def test_every_named_code_is_canonical():
    for code, name in library.common_names("B3/S23").items():
        found = lg.identify(lg.parse(code))
        assert (found.apgcode, found.name) == (code, name)


def test_every_name_finds_its_whole_entry():
    for entry in library.entries():
        assert {library.find(name) for name in (entry.name, *entry.aliases)} == {entry}
