import re
import shutil
from pathlib import Path

HERE = Path(__file__).parent


def test_the_changelogs_recipe_opens_the_first_versions_pickles(tmp_path, monkeypatch):
    """The file holds worlds of each family of rules, and what version 0.1.0 made of them."""
    changelog = (HERE.parents[1] / "CHANGELOG.md").read_text("utf-8")
    (recipe,) = re.findall(r"```python\n(.*?)```", changelog, re.DOTALL)
    shutil.copy(HERE / "worlds-0.1.0.pickle", tmp_path / "old.pickle")
    monkeypatch.chdir(tmp_path)
    exec(recipe, names := {})
    assert len(names["stored"]) == 9
    for world, rule, board, generation, two_later in names["stored"]:
        assert (str(world.rule), str(world.board), world.generation) == (rule, board, generation)
        assert world.advance(2).to_numpy().tolist() == two_later
