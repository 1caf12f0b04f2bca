"""Triangular and Margolus rules, and those with marks, in a session."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from session_driver import SessionDriver
from support import GLIDER, at_origin, seeds

import lifegame as lg
from lifegame.app.session.why import explain_cell
from lifegame.app.terminal.glyphs import lines_of

SOUP = lg.Pattern.random(7, 6, seed=4).shift(1, 2)


def later(pattern, generations=5):
    return lg.World(pattern).advance(generations).snapshot()


@pytest.mark.parametrize("rule", ["BBM", "Critters", "B45/S345L"])
@pytest.mark.parametrize("cell", [(10, 5), (11, 5), (10, 6), (11, 6)])
def test_moved_or_pasted_cells_evolve_as_they_did(rule, cell):
    driver, expected = SessionDriver(SOUP, rule=rule), at_origin(later(SOUP.replace(rule=rule)))
    driver.select_all()
    driver.stroke((3, 3), cell)
    assert driver.cells != SOUP
    assert at_origin(later(driver.cells)) == expected
    driver.cut()
    driver.paste()
    driver.stroke((cell[1], cell[0]))
    assert at_origin(later(driver.cells)) == expected


def test_a_paste_at_another_generation_follows_the_blocks():
    driver = SessionDriver(SOUP, rule="BBM")
    driver.select_all()
    driver.cut()
    driver.step()
    driver.paste()
    driver.stroke((10, 10))
    assert driver.world.generation == 1
    assert at_origin(later(driver.cells)) == at_origin(later(SOUP.replace(rule="BBM")))


def test_a_paste_that_is_out_of_step_says_so():
    driver = SessionDriver(SOUP, rule="Life|Seeds")
    driver.select_all()
    driver.copy()
    driver.step()
    driver.paste()
    assert "out of step" in driver.status["toast"]["text"]


@pytest.mark.parametrize("rule", ["BBM", "B45/S345L"])
@pytest.mark.parametrize("way", ["horizontal", "vertical"])
@pytest.mark.parametrize("is_selected", [False, True])
def test_flipped_cells_evolve_into_the_flipped_result(rule, way, is_selected):
    driver = SessionDriver(SOUP, rule=rule)
    if is_selected:
        driver.select_all()
    driver.turn(way=way)
    expected = np.flip(later(SOUP.replace(rule=rule)).to_numpy(), int(way == "horizontal"))
    assert np.array_equal(later(driver.cells).to_numpy(), expected)
    driver.turn(way=way)
    assert driver.cells == SOUP


def test_triangles_refuse_a_quarter_turn():
    driver = SessionDriver(SOUP, rule="B45/S34L")
    with pytest.raises(lg.LifeError, match="cannot turn by 90"):
        driver.turn(way="right")
    assert driver.cells == SOUP


@pytest.mark.parametrize("board", ["torus:20x20", "torus:22x22", "box:30x32"])
def test_another_board_keeps_the_parity(board):
    driver = SessionDriver(SOUP, rule="BBM")
    driver.board(text=board)
    assert at_origin(later(driver.cells, 3)) == at_origin(later(SOUP.replace(rule="BBM"), 3))
    with pytest.raises(lg.BoardError, match="use torus:20x20 or torus:22x20"):
        driver.board(text="torus:21x20")


@given(seeds, st.sampled_from([2, 4, 5.5]))
def test_a_click_lands_in_the_triangle_that_is_drawn_there(seed, level):
    rng, driver = np.random.default_rng(seed), SessionDriver(rule="B45/S34L")
    viewport = driver.session.viewport.around((10**20 + seed, seed), level)
    point = rng.uniform(100, 500, 2)
    corners = np.array(viewport.outline(lg.Rect(*viewport.cell_at(tuple(point)), 1, 1)))
    shares = np.linalg.solve(np.vstack([corners.T, [1, 1, 1]]), [*point, 1])
    assert shares.min() > -1e-6


def test_why_shows_a_triangles_own_neighbours_and_a_cells_own_block():
    world = lg.World(lg.Pattern.from_cells([(0, 0), (1, 1)]), "B1/SLE")
    assert set(explain_cell(world, (1, 0)).neighbours) == {(0, 0), (2, 0), (1, 1)}
    assert explain_cell(world, (1, 0)).tally == "2 live neighbours"
    assert set(explain_cell(world, (2, 0)).neighbours) == {(1, 0), (3, 0), (2, -1)}
    world = lg.World(lg.Pattern.from_cells([(0, 0)]), "BBM").advance()
    found = explain_cell(world, (2, 1))
    assert set(found.neighbours) == {(1, 1), (1, 2), (2, 2)}
    assert found.clause == "Its block, row by row, goes from ■□/□□ to □□/□■."


def test_the_terminal_tints_the_blocks_of_the_next_step():
    driver, seen = SessionDriver(rule="BBM"), []
    for _ in range(3):
        seen.append(lines_of(driver.scenes.scene()))
        driver.step()
    assert seen[0] == seen[2] != seen[1]


def test_the_rule_panel_goes_to_and_from_the_plain_rule():
    driver = SessionDriver(GLIDER)
    driver.rule(text="LifeSuper")
    driver.go_to(generation="8")
    assert driver.world.population > 5
    assert driver.status["state_names"][6] == "wall"
    driver.rule(text="Life")
    assert driver.cells == GLIDER.shift(2, 2)
    assert "marks" in driver.status["toast"]["text"]


def test_a_trail_alone_has_died():
    driver = SessionDriver([[1, 1]], rule="LifeHistory")
    driver.run()
    driver.wait(3)
    assert "died" in driver.status["notice"]


def test_running_backwards_passes_the_start_and_comes_back():
    start = SOUP.replace(rule="Critters", board="torus:12x10")
    driver = SessionDriver(start)
    driver.go_to(generation="5")
    driver.run_backwards()
    driver.wait(3)
    assert driver.status["is_backwards"]
    driver.run_backwards()
    earlier = driver.world.generation
    assert earlier < 0
    assert later(driver.cells, -earlier) == SOUP
    driver.back()
    driver.go_to(generation="0")
    assert driver.cells == SOUP
    driver.go_to(generation="-1000")
    assert later(driver.cells, 1000) == SOUP
    driver.reset()
    assert (driver.cells, driver.world.generation, driver.status["can_reset"]) == (SOUP, 0, False)


def test_an_edit_changes_the_past_that_a_backward_run_finds():
    driver = SessionDriver(SOUP, rule="BBM")
    driver.go_to(generation="9")
    driver.stroke((4, 4))
    edited = driver.cells
    driver.run_backwards()
    driver.wait(3)
    driver.stop()
    driver.go_to(generation="0")
    assert driver.cells != SOUP
    assert later(driver.cells, 9) == edited
    driver.reset()
    driver.reset()
    assert driver.cells == SOUP
    driver.go_to(generation="3")
    driver.back()
    assert driver.cells == later(SOUP.replace(rule="BBM"), 2)


def test_other_rules_say_why_they_cannot_run_backwards():
    driver = SessionDriver(SOUP, rule="Sand")
    assert not driver.status["is_reversible"]
    with pytest.raises(lg.LifeError, match="each block once"):
        driver.run_backwards()


def test_running_backwards_is_no_edit_and_keeps_those_that_it_does_not_reach():
    driver = SessionDriver(SOUP, rule="Critters")
    driver.go_to(generation="4")
    driver.stroke((4, 4))
    edited = driver.cells
    driver.go_to(generation="300")
    driver.run_backwards()
    driver.wait(1)
    driver.stop()
    assert 4 < driver.world.generation < 300
    assert driver.cells == later(edited, driver.world.generation - 4)
    driver.reset()
    assert (driver.world.generation, driver.cells) == (4, edited)


def test_a_stamp_that_falls_out_of_step_is_not_placed():
    driver = SessionDriver(SOUP, rule="Critters")
    driver.select_all()
    driver.cut()
    driver.paste()
    driver.step()
    with pytest.raises(lg.LifeError, match="out of step"):
        driver.stroke((10, 10))
    driver.step()
    driver.stroke((10, 10))
    assert driver.cells.population == SOUP.population
