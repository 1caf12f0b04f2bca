import pytest

from lifegame.formats.viewer_script import ViewerScript, script_in, without_script


@pytest.mark.parametrize(
    ("comments", "expected"),
    [
        (
            ["[[ WIDTH 560 GPS 30 ZOOM 12 AUTOSTART ]]"],
            {"cell_size": 12, "steps_per_second": 30, "starts_running": True},
        ),
        (
            ["[[ z -4 x -2.5", "Y 7 ]] and", "[[ step 8 autofit ]]"],
            {"cell_size": 0.25, "x": -2.5, "y": 7, "step": 8, "follows": True},
        ),
        (["[[ ZOOM 4 T 100 ZOOM 16 X 9 ]]"], {"cell_size": 4}),
        (['[[ "ZOOM 9 T" GPS 2 AUTOFIT OFF ]]'], {"steps_per_second": 2}),
        (["[[ ZOOM 0 GPS -1 STEP 0 X nan Y 1e400 ]]"], {}),
        (["See [[Glider]] and ZOOM 4", "[[ ZOOM 4"], {}),
    ],
)
def test_a_script_gives_the_opening_view_and_speed(comments, expected):
    assert script_in(comments) == ViewerScript(**expected)


def test_people_are_not_shown_the_script():
    assert without_script(["A gun. [[Link]]", "[[ ZOOM 4", "GPS 2 ]]"]) == "A gun. [[Link]]"
